"""Watch the work that runs in the background."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from matcher.store.tasks import Task
from matcher.ui.dialogs import redraw_unless_in_dialog
from matcher.ui.shell import open_workspace
from matcher.ui.text import inert

REFRESH_SECONDS = 1.5


def watch(kind: str, also: Callable[[], None] | None = None) -> Task | None:
    """Show a task's progress, or why it failed. `also` is drawn again with it, and the screen when it ends."""
    tasks = open_workspace().tasks
    task = tasks.current(kind)

    @st.fragment(run_every=REFRESH_SECONDS)
    def live() -> None:
        now = tasks.current(kind)
        if not (now and task and now.active and now.task_id == task.task_id):
            redraw_unless_in_dialog()
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(now.fraction, "Stopping" if now.stop_requested else now.message or "Starting")
            st.button("Stop", key=f"stop-{kind}", icon=":material/stop:", on_click=tasks.stop, args=[kind])
        if also:
            also()

    if task and task.active:
        live()
    elif task and task.state == "failed":
        st.error(inert(task.message), icon=":material/error:")
    return task


def await_work(kind: str, *requests: dict[str, Any], rerun_when: Callable[[], bool] = bool) -> None:
    """Start work that a screen is waiting for, and watch it until it ends or has done enough."""
    tasks = open_workspace().tasks
    tasks.ensure(kind, *requests)
    task = watch(kind, also=lambda: redraw_unless_in_dialog() if rerun_when() else None)
    if task and not task.active and st.button("Continue" if task.state == "stopped" else "Try again"):
        for arguments in requests:
            tasks.submit(kind, **arguments)
        st.rerun()
