"""What the last import did, and the way to undo it."""

from collections.abc import Sequence
from datetime import datetime

import streamlit as st

from matcher.store.imports.undo import LastImport
from matcher.ui.dialogs import confirmed, dialog
from matcher.ui.shell import open_workspace
from matcher.ui.text import inert


def keep_result(lines: list[str], notes: Sequence[str] = ()) -> None:
    """Keep the result of an import, or of undoing one, until the records change again."""
    st.session_state["import-result"] = open_workspace().corpus.revision, lines, notes


def show_last_import() -> None:
    """Show that result, and offer to undo the last import."""
    workspace = open_workspace()
    revision, lines, notes = st.session_state.get("import-result", (None, [], []))
    if revision == workspace.corpus.revision:
        st.success(inert(" ".join(lines)), icon=":material/check:")
        for note in notes:
            st.warning(inert(note))
    if last := workspace.importer.last():
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Undo the last import", icon=":material/undo:"):
                _confirm_undo(last)
            st.caption(f"It was made on {_when(last)}.")


@dialog("Undo the last import?", "medium")
def _confirm_undo(last: LastImport) -> None:
    workspace = open_workspace()
    st.markdown(f"**The import of {_when(last)}**")
    st.text("\n".join(last.lines))
    st.markdown("**After undoing it**")
    st.text("\n".join(workspace.importer.preview_undo().lines()))
    st.caption("Your decisions and notes stay. The import before it cannot be undone.")
    if confirmed("Yes, undo it"):
        with st.spinner("Undoing"):
            keep_result(["The import was undone.", *workspace.undo_import(last.revision).lines()])
        st.rerun()


def _when(last: LastImport) -> str:
    return f"{datetime.fromisoformat(last.at).astimezone():%Y-%m-%d at %H:%M}"
