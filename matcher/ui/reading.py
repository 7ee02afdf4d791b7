"""A ranked list on the left, and the chosen person on the right."""

import pandas as pd
import streamlit as st

from matcher.outcomes import DECISIONS, MEANINGS
from matcher.store.reviews import MAX_NOTE_CHARACTERS
from matcher.ui.freshness import key_following, removals_seen
from matcher.ui.person import person_view
from matcher.ui.shell import guarded, plain_errors, redraw_if_stale
from matcher.ui.tables import people_table
from matcher.ui.text import inert
from matcher.ui.worklist import Worklist, names, show_in_address

HEIGHT = 510
PAGE = 15  # a table does not scroll to its chosen row, so a page is what fits on a small screen
MARKS = {"shortlist": "★ Shortlisted", "maybe": "? Maybe", "no": "✕ No", "": "Read"}
BUTTONS = {"shortlist": ("Shortlist", "S"), "maybe": ("Maybe", "M"), "no": ("No", "N")}


def listing(shortlist: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of a shortlist that people read."""
    return pd.DataFrame(
        {"Rank": shortlist["rank"].tolist(), "Candidate": names(shortlist), "Status": _standing(shortlist)}
    )


def _standing(shortlist: pd.DataFrame) -> list[str]:
    columns = (shortlist[name].tolist() for name in ("applied", "outcome", "past_finalist"))
    return [
        MEANINGS[outcome] if outcome else "Past finalist" if finalist else "Applied" if applied else "Did not apply"
        for applied, outcome, finalist in zip(*columns, strict=True)
    ]


@st.fragment
def read_through(work: Worklist) -> None:
    """Show the list and the person. Moving on or deciding draws only this again."""
    redraw_if_stale()
    left, right = st.columns([7, 13])
    with left:
        _list(work)
    with right, plain_errors():
        _person(work)
    show_in_address(work.current if work.desk.stored else "")


def _list(work: Worklist) -> None:
    first = work.row // PAGE * PAGE
    page = work.shown.iloc[first : first + PAGE]
    people, rows = page["candidate_id"].tolist(), listing(page)
    marks = [MARKS[work.reviews[key][0]] if key in work.reviews else "" for key in people]
    rows["Status"] = [mark or status for mark, status in zip(marks, rows["Status"].tolist(), strict=True)]
    if "hidden_by" in page:
        rows["Hidden by"] = page["hidden_by"].tolist()
    people_table(rows, people, work.row - first, lambda row: work.go_to(first + row), "content")
    if len(work.shown) > PAGE:
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.button("Earlier", on_click=guarded(work.go_to), args=[first - PAGE], disabled=not first, type="tertiary")
            st.text(f"{first + 1:,} to {first + len(page):,} of {len(work.shown):,}")
            last = first + PAGE >= len(work.shown)
            st.button("Later", on_click=guarded(work.go_to), args=[first + PAGE], disabled=last, type="tertiary")


def _person(work: Worklist) -> None:
    row, go_to = work.row, guarded(work.go_to)
    entry = work.shown.iloc[row : row + 1]
    decision, note = work.reviews.get(work.current, ("", ""))
    badges = f":gray-badge[{entry['band'].iloc[0]}]" + " :violet-badge[Past finalist]" * bool(
        entry["past_finalist"].iloc[0]
    )
    badges += f" :green-badge[{DECISIONS[decision]}]" if decision else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{entry['rank'].iloc[0]}\\. {inert(names(entry)[0])}** {badges}", width="stretch")
        st.button("Previous", on_click=go_to, args=[row - 1], disabled=row == 0, shortcut="K")
        st.button("Next", on_click=go_to, args=[row + 1], disabled=row == len(work.shown) - 1, shortcut="J")
    if work.desk.stored:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            for choice, (label, shortcut) in BUTTONS.items():
                # A key that was pressed before a removal must not reach the screen that follows it.
                key = f"decide-{choice}-{removals_seen()}"
                st.button(label, key, on_click=guarded(work.decide), args=[work.current, choice], shortcut=shortcut)
            st.button("Undo", on_click=guarded(work.take_back), disabled=not work.undo, shortcut="U")
            _note_field(work, work.current, note)
    person_view(work.current, HEIGHT - 150, work.finder, entry.iloc[0])


def _note_field(work: Worklist, candidate_id: str, note: str) -> None:
    subject = work.subject(candidate_id)
    key = key_following(f"note-{subject}", note)

    def save() -> None:
        with plain_errors():
            work.write_note(candidate_id, st.session_state[key], note, subject)

    st.text_input(
        "Note", note, MAX_NOTE_CHARACTERS, key, on_change=save, placeholder="Note", label_visibility="collapsed"
    )
