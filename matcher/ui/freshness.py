"""Keep a tab from showing, or writing back, what has been removed or changed elsewhere."""

from typing import Any

import streamlit as st


def remembered() -> dict[str, Any]:
    """Return this tab's lists and results by name. Whatever may name a person belongs here."""
    held: dict[str, Any] = st.session_state.setdefault("remembered", {})
    return held


def forget(*names: str) -> None:
    """Let go of some of them."""
    for name in names:
        remembered().pop(name, None)


def removals_seen() -> int | None:
    """Return the workspace's count of removals when this screen was drawn."""
    seen: int | None = st.session_state.get("removals-seen")
    return seen


def is_stale(removals: int) -> bool:
    """Tell whether records have been removed since this screen was drawn."""
    return removals_seen() not in (None, removals)


def catch_up(removals: int) -> None:
    """Begin a screen, with nothing remembered from before the last removal."""
    st.session_state["was-stale"] = is_stale(removals)
    if was_stale():
        remembered().clear()
    st.session_state["removals-seen"] = removals


def was_stale() -> bool:
    """Tell whether this is the first screen since a removal."""
    return bool(st.session_state.get("was-stale"))


def key_following(name: str, stored: object) -> str:
    """Return the key for a widget that saves each change, and starts from the `stored` value.

    The key stays the same through the user's own changes, so that none is dropped. After a change
    from elsewhere it is a new one, so that the browser cannot send the old value back.
    """
    turn = st.session_state.get(f"{name}-turn", 0)
    if st.session_state.get(f"{name}-{turn}", stored) != stored:
        turn = st.session_state[f"{name}-turn"] = turn + 1
    return f"{name}-{turn}"
