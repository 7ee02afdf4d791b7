"""The app's side of long work: ask for it, watch it, stop it."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import matcher
from matcher.store.activity import GATE, is_abandoned
from matcher.store.database import Database
from matcher.store.tasks import Task, current_task, end_task, enqueue, request_stop

# By default torch's threads spin while they wait for each other, which is very slow beside a busy browser.
SHARE_CORES = {"OMP_WAIT_POLICY": "PASSIVE"}
WORKER_DIED = "The background process ended before its work did. What it had saved is kept; start it again."


class Tasks:
    """One queue and one worker for each kind of task, so that a map never waits for a training."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def submit(self, kind: str, **arguments: Any) -> None:
        """Queue a task, and see that a worker will take it."""
        with self._database.locks.named(GATE):  # a restore empties the queue
            self.current(kind)  # clears away what a dead worker left
            if enqueue(self._database, kind, arguments):
                self._start_worker(kind)

    def ensure(self, kind: str, *requests: dict[str, Any]) -> None:
        """Submit what a screen needs, unless such work is under way, or last failed or was stopped by the user."""
        last = self.current(kind)
        if not last or not (last.active or (last.state != "done" and last.arguments in requests)):
            for arguments in requests:
                self.submit(kind, **arguments)

    def current(self, kind: str) -> Task | None:
        """Return the task of a kind that is under way, or else the one that ended last."""
        while (task := current_task(self._database, kind)) and is_abandoned(self._database, task):
            end_task(self._database, task.task_id, "failed", WORKER_DIED)
        return task

    def stop(self, kind: str) -> None:
        """Stop the tasks of a kind, keeping what they have done."""
        request_stop(self._database, kind)

    def _start_worker(self, kind: str) -> None:
        # A spare worker soon gives up, so starting one each time is safe, and leaves no race with one ending.
        search_path = [str(Path(matcher.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
        subprocess.Popen(
            [sys.executable, "-P", "-m", "matcher.worker", str(self._database.path.parent), kind],
            env={**SHARE_CORES, **os.environ, "PYTHONPATH": os.pathsep.join(filter(None, search_path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
