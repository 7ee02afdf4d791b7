"""Processes that share an import's work, and end with it.

Unlike multiprocessing, loky neither forks a threaded server nor runs the user's script again.
"""

import os
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

IDLE_SECONDS, WATCH_SECONDS = 5, 0.2
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def shared_pool() -> Any:
    """Return the reusable executor, which has a process for each core while there is work."""
    from loky import get_reusable_executor

    return get_reusable_executor(timeout=IDLE_SECONDS, **_worker_options())


def lone_worker() -> Any:
    """Return a new executor of one process, which can be killed without harm to other work."""
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, **_worker_options())


def _worker_options() -> dict[str, Any]:
    return {"initializer": _end_with, "initargs": (os.getpid(),), "env": ONE_THREAD}


def _end_with(parent_id: int) -> None:
    """Make this process end when its parent does, even a parent that is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            # A killed process stays listed, as a zombie, until whoever started it asks how it ended.
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
