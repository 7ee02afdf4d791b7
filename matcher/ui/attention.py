"""What needs attention after an import, and what can be done about it."""

import pandas as pd
import streamlit as st

from matcher.store.naming import name_with_id
from matcher.ui.giving import offer_owners
from matcher.ui.person import offer_files
from matcher.ui.shell import guarded, open_workspace
from matcher.ui.tables import people_table
from matcher.ui.text import inert

ROWS_UNSCROLLED = 7


def attention_list() -> None:
    """List all that needs attention, and under it what can be done about the chosen row."""
    workspace = open_workspace()
    rows = workspace.attention()
    if rows.empty:
        return
    st.subheader(f"Needing attention: {len(rows):,}", anchor=False)
    who = [
        f"Job {job_id}" if job_id else name_with_id(name, key)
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
            offer_files({digest: own for digest, own in person.files.items() if own == path})
            offer_owners(person, path)
    st.button(
        "I have seen these",
        on_click=guarded(workspace.dismiss_problems),
        help="People with no résumé stay listed.",
    )


def _choose(row: int) -> None:
    st.session_state["attention-row"] = row
