"""The queue through which the app and its workers talk."""

import json
import sqlite3
import time
from dataclasses import dataclass
from typing import Any

from matcher.store.database import Database

_ACTIVE = "state IN ('queued', 'running')"


@dataclass(frozen=True)
class Task:
    """Long work. Its state is queued, running, done, stopped or failed."""

    task_id: int
    kind: str
    arguments: dict[str, Any]
    state: str
    stop_requested: bool
    fraction: float
    message: str
    queued_at: float

    @property
    def active(self) -> bool:
        """Whether the task has yet to end."""
        return self.state in ("queued", "running")


def enqueue(database: Database, kind: str, arguments: dict[str, Any]) -> bool:
    """Queue a task unless the same one is waiting already, and tell whether it was queued."""
    waiting = "SELECT 1 FROM tasks WHERE kind = ?1 AND arguments = ?2 AND state = 'queued'"
    statement = f"INSERT INTO tasks (kind, arguments, queued_at) SELECT ?1, ?2, ?3 WHERE NOT EXISTS ({waiting})"
    with database.transaction(write=True) as connection:
        return connection.execute(statement, [kind, json.dumps(arguments), time.time()]).rowcount > 0


def claim_next(database: Database, kind: str) -> Task | None:
    """Mark the oldest waiting task of a kind as running, and return it."""
    oldest = "SELECT min(task_id) FROM tasks WHERE kind = ? AND state = 'queued'"
    statement = f"UPDATE tasks SET state = 'running' WHERE task_id = ({oldest}) RETURNING *"
    with database.transaction(write=True) as connection:
        return _task(connection.execute(statement, [kind]).fetchall())


def current_task(database: Database, kind: str) -> Task | None:
    """Return the oldest active task of a kind, or else the one that ended last."""
    query = f"SELECT * FROM tasks WHERE kind = ? ORDER BY {_ACTIVE} DESC, iif({_ACTIVE}, 1, -1) * task_id LIMIT 1"
    with database.transaction() as connection:
        return _task(connection.execute(query, [kind]).fetchall())


def record_progress(database: Database, task_id: int, fraction: float, message: str) -> bool:
    """Record how far a task has come, and tell whether it has been asked to stop, or a restore has removed it."""
    statement = "UPDATE tasks SET fraction = ?, message = ? WHERE task_id = ? RETURNING stop_requested"
    with database.transaction(write=True) as connection:
        return all(row[0] for row in connection.execute(statement, [fraction, message, task_id]).fetchall())


def end_task(database: Database, task_id: int, state: str, message: str = "") -> None:
    """End a task that has not ended yet."""
    statement = f"UPDATE tasks SET state = ?, message = ? WHERE task_id = ? AND {_ACTIVE}"
    with database.transaction(write=True) as connection:
        connection.execute(statement, [state, message, task_id])


def request_stop(database: Database, kind: str) -> None:
    """Drop the waiting tasks of a kind, and ask the running one to stop."""
    changes = "stop_requested = 1, state = iif(state = 'queued', 'stopped', state)"
    with database.transaction(write=True) as connection:
        connection.execute(f"UPDATE tasks SET {changes} WHERE kind = ? AND {_ACTIVE}", [kind])


def _task(rows: list[sqlite3.Row]) -> Task | None:
    return Task(**dict(rows[0]) | {"arguments": json.loads(rows[0]["arguments"])}) if rows else None
