"""What work is under way, so that a restore or a move never takes the data from under it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from matcher.errors import MatcherError
from matcher.store.database import Database
from matcher.store.tasks import Task, current_task

START_SECONDS = 60
GATE = "gate"
"""The lock that work passes through as it starts, and that a restore or a move holds throughout."""
_TRAINING = "training"


def worker_lock(kind: str) -> str:
    """Return the name of the lock that a kind's worker holds for as long as it lives."""
    return f"worker-{kind}"


def is_abandoned(database: Database, task: Task) -> bool:
    """Tell whether a task's worker has died, or never came."""
    overdue = task.state == "queued" and time.time() - task.queued_at > START_SECONDS
    return (task.state == "running" or overdue) and not database.locks.is_held(worker_lock(task.kind))


def live_task_kinds(database: Database) -> list[str]:
    """Return the kinds of task that are running, or are about to."""
    with database.transaction() as connection:
        kinds = [row["kind"] for row in connection.execute("SELECT DISTINCT kind FROM tasks")]
    tasks = (current_task(database, kind) for kind in kinds)
    return [task.kind for task in tasks if task and task.active and not is_abandoned(database, task)]


@contextmanager
def training(database: Database) -> Iterator[None]:
    """Mark a training as under way, once any restore has ended. Several may be under way at once."""
    with ExitStack() as marks:
        with database.locks.named(GATE):
            marks.enter_context(database.locks.one_of(_TRAINING))
        yield


@contextmanager
def between_trainings(database: Database) -> Iterator[None]:
    """Refuse a restore while a training is queued or under way, and keep new ones waiting until it has ended."""
    with database.locks.named(GATE):
        if "train" in live_task_kinds(database) or database.locks.held(f"{_TRAINING}-*"):
            raise MatcherError("A training is under way; stop it before restoring a backup.")
        yield
