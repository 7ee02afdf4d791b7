"""Dialogs that never act on records other than those they were opened for."""

from collections.abc import Callable
from functools import wraps
from typing import Literal, ParamSpec

import streamlit as st

from matcher.ui.shell import plain_errors, refuse_if_stale

P = ParamSpec("P")
Width = Literal["small", "medium", "large"]


def dialog(title: str, width: Width = "small") -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Like `st.dialog`, but it shows errors plainly, and closes once records have been removed."""

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        @wraps(draw)
        def checked(*arguments: P.args, **named: P.kwargs) -> None:
            st.session_state["dialog-open"] = True
            with plain_errors():
                if refuse_if_stale():
                    st.rerun()
                draw(*arguments, **named)

        return st.dialog(title, width=width, on_dismiss="rerun")(checked)

    return decorate


def redraw_unless_in_dialog() -> None:
    """Draw the whole screen again. That would close a dialog, so then it waits for the dialog's end."""
    if not st.session_state.get("dialog-open"):
        st.rerun()


def confirmed(label: str) -> bool:
    """End a dialog with a button that does its work, and one that closes it."""
    with st.container(horizontal=True):
        is_confirmed = st.button(label, type="primary")
        if st.button("Cancel"):
            st.rerun()
    return is_confirmed
