"""Confirm an erasure, naming whom it removes."""

import streamlit as st

from matcher.store.naming import named
from matcher.store.privacy.erasure import Erasure
from matcher.ui.dialogs import confirmed, dialog
from matcher.ui.shell import announce, open_workspace
from matcher.ui.text import inert


def confirm_erasure(people: list[str], *, if_due: bool = False) -> None:
    """Erase some people; with `if_due`, only those who are still past the retention period."""
    _confirm(open_workspace().oversight.preview_erasure(*people), if_due)


@dialog("Erase for good?", "medium")
def _confirm(erasure: Erasure, if_due: bool) -> None:
    oversight = open_workspace().oversight
    st.text(f"This erases {erasure.describe()}.")
    st.write("Their résumés, files, notes and all that was worked out from them will go.")
    if erasure.staying:
        st.warning(f"These are likely duplicates of theirs, and will stay: {inert(named(erasure.staying))}")
    if confirmed("Yes, erase"):
        with st.spinner("Erasing"):
            if if_due:
                count = oversight.erase_due(erasure)
            else:
                oversight.erase(*erasure.people, confirmed=erasure)
                count = len(erasure.people)
            announce(f"Erased. People: {count:,}. Any run that learned from them is marked for retraining.")
        st.rerun()
