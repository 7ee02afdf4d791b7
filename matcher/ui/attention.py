"""What needs attention after an import, and giving a file to the person whose it is."""

import pandas as pd
import streamlit as st

from matcher.store.people import Candidate
from matcher.ui.merging import duplicates_of
from matcher.ui.person import offer_files
from matcher.ui.pickers import search_people
from matcher.ui.shell import announce, guarded, open_workspace
from matcher.ui.tables import people_table
from matcher.ui.text import inert, named

LIKELY_OWNERS, ROWS_UNSCROLLED, OPENING_CHARACTERS = 4, 7, 300


def attention_list() -> None:
    """List all that needs attention, and under it what can be done about the chosen row."""
    workspace = open_workspace()
    rows = workspace.attention()
    if rows.empty:
        return
    st.subheader(f"Needing attention: {len(rows):,}", anchor=False)
    who = [
        f"Job {job_id}" if job_id else named(name, key)
        for job_id, key, name in rows[["job_id", "candidate_id", "name"]].to_numpy()
    ]
    shown = pd.DataFrame({"Who": who, "File": rows["path"], "Why": rows["reason"]})
    row = min(st.session_state.get("attention-row", 0), len(rows) - 1)
    people_table(shown, who, row, _choose, "content" if len(rows) <= ROWS_UNSCROLLED else 250)
    holder, path, reason, fix = rows[["candidate_id", "path", "reason", "fix"]].iloc[row]
    with st.container(border=True):
        st.markdown(f"**{inert(' · '.join(filter(None, [who[row], path])))}**")
        st.text(f"{reason} {fix}")
        person = workspace.people.get(holder) if holder else None
        if person and path in person.files.values():
            _offer_owners(person, path)
    st.button(
        "I have seen these",
        on_click=guarded(workspace.dismiss_problems),
        help="People with no résumé stay listed.",
    )


def _choose(row: int) -> None:
    st.session_state["attention-row"] = row


def _offer_owners(holder: Candidate, path: str) -> None:
    clues = f"{path} {holder.name} {holder.resume[:OPENING_CHARACTERS]}"
    owners = {other: name for other, name, _ in duplicates_of(holder.candidate_id)[:LIKELY_OWNERS]}
    owners |= open_workspace().people.lacking_a_cv(clues, LIKELY_OWNERS)
    key = f"{hash((holder.candidate_id, path))}"
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_files({digest: own for digest, own in holder.files.items() if own == path})
        owners = search_people("Search for its owner", f"owner-{key}") or owners
    owners.pop(holder.candidate_id, None)
    with st.container(horizontal=True):
        for owner, name in owners.items():
            st.button(
                f"Give it to {inert(named(name, owner))}",
                f"give-{key}-{owner}",
                on_click=guarded(_give),
                args=[holder.candidate_id, path, owner, name],
            )


def _give(holder: str, path: str, owner: str, name: str) -> None:
    open_workspace().people.give_file(holder, path, owner)
    announce(f"{path} now belongs to {named(name, owner)}.")
