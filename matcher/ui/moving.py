"""Offer to move a workspace out of a synced or network folder."""

import streamlit as st

from matcher.errors import MatcherError
from matcher.ui.shell import open_workspace, plain_errors
from matcher.ui.text import inert


def offer_move() -> None:
    """Show the offer above any screen, until it is taken or put off."""
    slot = st.container()  # always, so that the screen below keeps its place
    try:
        workspace = open_workspace()
    except MatcherError:  # the screen itself will report it
        return
    place = workspace.reason_to_move()
    if not place and st.session_state.pop("move-asked", False):
        slot.success(
            f"The workspace is now in {inert(str(workspace.home))}. "
            "Earlier copies may remain in the old folder's recycle bin or version history; delete them there.",
            icon=":material/check:",
        )
    if not place or st.session_state.get("move-put-off"):
        return
    with slot.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f":orange[:material/warning:] **Your workspace is in {place}.** "
                "Applicants' data leaves this computer, and the database can be damaged there.",
                width="stretch",
            )
            wanted = st.button("Move it to this computer", type="primary")
            st.button("Not now", on_click=st.session_state.update, args=[{"move-put-off": True}])
        if wanted:
            st.session_state["move-asked"] = True  # first, as a second click ends this script
            with plain_errors(), st.spinner("Moving the workspace"):
                workspace.move()
                st.rerun()
