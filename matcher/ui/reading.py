"""A ranked list on the left, and the chosen person's résumé on the right."""

import pandas as pd
import streamlit as st

from matcher.outcomes import MEANINGS
from matcher.ranking.shortlists import PART
from matcher.ui.shell import open_workspace
from matcher.ui.text import PARTS, inert, ranker_label

HEIGHT = 440


def listing(shortlist: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of a shortlist that people read."""
    names = shortlist["name"].where(shortlist["name"] != "", shortlist["candidate_id"])
    outcomes = shortlist["outcome"].map(MEANINGS).where(shortlist["applied"], "Did not apply")
    return pd.DataFrame({"Rank": shortlist["rank"], "Candidate": names, "This job": outcomes})


def read_through(shortlist: pd.DataFrame) -> None:
    """Show a shortlist that can be clicked through."""
    # A table keeps its selection under its key, so a list of other people must get another key.
    key = f"list-{hash(tuple(shortlist['candidate_id']))}"
    rows = listing(shortlist).assign(Score=shortlist["score"].round(2))
    left, right = st.columns([2, 3])
    table = left.dataframe(
        rows, height=HEIGHT, hide_index=True, key=key, on_select="rerun", selection_mode="single-row-required"
    )
    with right:
        _person(shortlist, next(iter(table["selection"]["rows"]), 0), key)


def _person(shortlist: pd.DataFrame, row: int, key: str) -> None:
    def go_to(other: int) -> None:
        st.session_state[key] = {"selection": {"rows": [other]}}

    entry = shortlist.iloc[row]
    person = open_workspace().candidate(entry["candidate_id"])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{row + 1}\\. {inert(person.name or person.candidate_id)}", anchor=False, width="stretch")
        with st.popover("Why this score"):
            _explain(entry)
        st.button("Previous", on_click=go_to, args=[row - 1], disabled=row == 0, icon=":material/arrow_back:")
        last = row == len(shortlist) - 1
        st.button("Next", on_click=go_to, args=[row + 1], disabled=last, icon=":material/arrow_forward:")
    with st.container(height=HEIGHT - 62, key=f"resume-{key}-{row}"):  # a new key scrolls back to the top
        st.caption(f"ID {inert(person.candidate_id)}")
        st.text(person.resume)


def _explain(entry: "pd.Series[float]") -> None:
    parts = {str(name).removeprefix(PART): value for name, value in entry.items() if str(name).startswith(PART)}
    st.caption("The score is the sum of these parts. It orders people; it is not a chance of being hired.")
    table = {"Part": [PARTS.get(name) or ranker_label(name) for name in parts], "Adds": list(parts.values())}
    st.dataframe(table, hide_index=True, column_config={"Adds": st.column_config.NumberColumn(format="%+.2f")})
