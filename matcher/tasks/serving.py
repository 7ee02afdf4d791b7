"""The worker's side of long work: take tasks in turn and report on them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from filelock import Timeout

from matcher.errors import MatcherError, report_failure
from matcher.progress import Reporter, Stopped
from matcher.store.activity import worker_lock
from matcher.store.database import Database
from matcher.store.tasks import Task, claim_next, end_task, record_progress

HANDOVER_SECONDS = 10


def serve(database: Database, kind: str, work: Callable[..., object]) -> None:
    """Call `work` with each waiting task's arguments and a `progress`, unless another worker is doing so."""
    with suppress(Timeout), database.locks.named(worker_lock(kind), timeout=HANDOVER_SECONDS):
        while task := claim_next(database, kind):
            try:
                work(**task.arguments, progress=Reporter(partial(_record, database, task)))
            except (Stopped, KeyboardInterrupt) as interruption:
                end_task(database, task.task_id, "stopped")
                if isinstance(interruption, KeyboardInterrupt):
                    return
            except MatcherError as error:
                end_task(database, task.task_id, "failed", str(error))
            except OSError as error:
                message = f"{error.filename or 'A file'} cannot be used: {error.strerror}."
                end_task(database, task.task_id, "failed", message)
            except Exception as error:
                report_failure(error)
                message = f"An unexpected {type(error).__name__} ended the work; the terminal has the details."
                end_task(database, task.task_id, "failed", message)
            else:
                end_task(database, task.task_id, "done")


def _record(database: Database, task: Task, fraction: float, message: str) -> None:
    if record_progress(database, task.task_id, fraction, message):
        raise Stopped
