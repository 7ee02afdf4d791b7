"""What every screen has around it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import streamlit as st

from matcher.errors import MatcherError
from matcher.progress import Progress, Reporter
from matcher.store.location import default_home
from matcher.ui.text import inert
from matcher.workspace import Workspace

T = TypeVar("T")

_STYLE = "<style>[data-testid='stMainBlockContainer'] {padding: 4.5rem 2.5rem 2rem}</style>"
_LINKS = {
    "import": ("pages/imports.py", "Go to Import", ":material/upload_file:"),
    "train": ("pages/train.py", "Go to Train", ":material/model_training:"),
    "compare": ("pages/compare.py", "Compare the results", ":material/balance:"),
    "shortlist": ("pages/shortlist.py", "Open a shortlist", ":material/format_list_numbered:"),
}


def open_workspace() -> Workspace:
    """Return the workspace, which all tabs share."""
    return _workspace_at(default_home())


@st.cache_resource(show_spinner=False)
def _workspace_at(home: Path) -> Workspace:
    return Workspace(home)


@contextmanager
def framed() -> Iterator[None]:
    """Set the page up, and say below it where the data is."""
    # An emoji icon is drawn by the browser; a Material one would be fetched from the internet.
    st.set_page_config(page_title="Matcher", page_icon="📇", layout="wide")
    st.html(_STYLE)
    with plain_errors():
        page, footer = st.container(), st.container()
        workspace = open_workspace()
        footer.caption(f"Workspace: {inert(str(workspace.home))}")
        with page:
            yield


def title(heading: str) -> None:
    """Open a screen, and mark it if its data is the sample company's."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(heading, anchor=False, width="content")
        if open_workspace().is_demo():
            st.badge("Sample company: synthetic jobs and fictional people", icon=":material/science:", color="orange")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show a problem that the user can fix as its one sentence."""
    try:
        yield
    except MatcherError as error:
        st.error(inert(str(error)), icon=":material/error:")


def link_to(screen: str) -> None:
    """Offer the next step."""
    page, label, icon = _LINKS[screen]
    st.page_link(page, label=label, icon=icon)


def offer_sample() -> None:
    """Offer to fill an empty workspace with the sample company."""
    if st.button("Load the sample company", icon=":material/science:"):
        with progress_bar() as progress:
            open_workspace().load_demo(progress)
        st.rerun()


def nothing_yet(message: str, screen: str) -> NoReturn:
    """End an empty screen by saying what to do next."""
    st.info(message, icon=":material/info:")
    link_to(screen)
    st.stop()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show the progress of work that runs in this tab."""
    slot = st.empty()
    try:
        yield Reporter(slot.progress)
    finally:
        slot.empty()


def remember(name: str, key: object, compute: Callable[[Progress], T]) -> T:
    """Return a slow result, working it out again only when the key has changed."""
    held: tuple[Any, T] | None = st.session_state.get(name)
    with progress_bar() as progress:  # always, so that the elements after it keep their places
        if held is None or held[0] != key:
            held = st.session_state[name] = key, compute(progress)
    return held[1]
