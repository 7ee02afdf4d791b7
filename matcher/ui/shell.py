"""What every screen has around it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import streamlit as st

from matcher.errors import MatcherError, report_failure
from matcher.progress import Progress, Reporter
from matcher.review.markup import STYLE
from matcher.store.location import default_home
from matcher.ui.freshness import catch_up, is_stale, remembered
from matcher.ui.text import inert
from matcher.workspace import Workspace

T = TypeVar("T")

LOOPBACK = ("127.0.0.1", "localhost", "::1")
WATCH_SECONDS = 3
_STYLE = f"""<style>{STYLE}
[data-testid='stMainBlockContainer'] {{padding: 3.9rem 2rem 1rem}} h1 {{padding: .3rem 0 .6rem !important}}
</style>"""
_LINKS = {
    "import": ("pages/imports.py", "Go to Import", ":material/upload_file:"),
    "train": ("pages/train.py", "Go to Train", ":material/model_training:"),
    "compare": ("pages/compare.py", "Compare the results", ":material/balance:"),
    "shortlist": ("pages/shortlist.py", "Open a shortlist", ":material/format_list_numbered:"),
}


def open_workspace() -> Workspace:
    """Return the workspace, which all tabs share."""
    if not _is_private():
        raise MatcherError(
            "Matcher has no passwords, so it shows its data only while it listens on 127.0.0.1. "
            "To use it from another computer, start it as usual and open an SSH tunnel."
        )
    return _workspace_at(default_home())


def _is_private() -> bool:
    return st.get_option("server.address") in LOOPBACK and st.context.ip_address in (None, *LOOPBACK)


@st.cache_resource(show_spinner=False)
def _workspace_at(home: Path) -> Workspace:
    return Workspace(home)


@contextmanager
def framed() -> Iterator[None]:
    """Set the page up, and say below it where the data is."""
    # An emoji icon is drawn by the browser; a Material one would be fetched from the internet.
    st.set_page_config(page_title="Matcher", page_icon="📇", layout="wide")
    st.html(_STYLE)
    page, footer = st.container(), st.container()
    st.session_state["is-blind"] = True  # until the workspace says otherwise
    with suppress(MatcherError):  # the screen itself will report it
        if _is_private():
            footer.caption(f"Workspace: {inert(str(default_home()))}")
        st.session_state["is-blind"] = open_workspace().is_blind()
        catch_up(open_workspace().removals())
        with footer:
            _watch_removals()
    st.session_state["dialog-open"] = False
    _show_news()
    with page, plain_errors():
        yield


def _show_news() -> None:
    """Use toasts, which are seen however far the page is scrolled, and move no button."""
    if message := st.session_state.pop("announced", None):
        st.toast(inert(message), icon=":material/check:", duration="long")
    if st.session_state.pop("refused", False):
        refusal = "Records were removed or merged elsewhere, so that was not done. Check, and do it again."
        st.toast(refusal, icon=":material/warning:", duration="infinite")


@st.fragment(run_every=WATCH_SECONDS)
def _watch_removals() -> None:
    """Let an idle tab notice. This draws nothing, so it disturbs nothing."""
    with suppress(MatcherError):
        redraw_if_stale()


def redraw_if_stale() -> None:
    """Leave a fragment for the whole screen, if that shows what another tab has removed or hidden."""
    workspace = open_workspace()
    if is_stale(workspace.removals()) or workspace.is_blind() != st.session_state.get("is-blind"):
        st.rerun()


def refuse_if_stale() -> bool:
    """Tell whether an action comes from such a screen, whose IDs may now be other people's, and say so."""
    if is_refused := is_stale(open_workspace().removals()):
        st.session_state["refused"] = True
    return is_refused


def announce(message: str) -> None:
    """Say what has been done, once, on the next screen."""
    st.session_state["announced"] = message


def title(heading: str) -> None:
    """Open a screen, and mark it if its data is the sample company's."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(inert(heading), anchor=False, width="content")
        if open_workspace().is_demo():
            st.badge("Sample company: synthetic jobs and fictional people", icon=":material/science:", color="orange")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show a problem that the user can fix as its one sentence."""
    try:
        yield
    except MatcherError as error:
        st.error(inert(str(error)), icon=":material/error:")
    except OSError as error:
        st.error(inert(f"{error.filename or 'A file'} cannot be used: {error.strerror}."), icon=":material/error:")
    except Exception as error:  # Streamlit would log its message, which could quote a résumé
        report_failure(error)
        st.exception(RuntimeError(f"An unexpected {type(error).__name__} ended this; the terminal says where."))


def guarded(action: Callable[..., object]) -> Callable[..., None]:
    """Make a widget's callback of an action. Callbacks run before the screen, outside its `plain_errors`."""

    def callback(*arguments: object) -> None:
        with plain_errors():
            if not refuse_if_stale():
                action(*arguments)

    return callback


def open_shortlist(job_id: str, candidate_id: str = "", pool: str = "") -> NoReturn:
    """Go to a job, and perhaps to one person in it."""
    st.session_state["open-person"] = candidate_id
    st.session_state.pop(f"pool-{job_id}", None)
    st.switch_page("pages/shortlist.py", query_params={"job": job_id} | ({"pool": pool} if pool else {}))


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
    """Return a slow result, working it out again when the key has changed or records are removed."""
    held: tuple[Any, T] | None = remembered().get(name)
    with progress_bar() as progress:  # always, so that the elements after it keep their places
        if held is None or held[0] != key:
            held = remembered()[name] = key, compute(progress)
    return held[1]
