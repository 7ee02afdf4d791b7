"""Changes to single rows, which can be planned, shown, made and taken back."""

import json
import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

Row = dict[str, Any]

KEYS = {
    "jobs": ("job_id",),
    "candidates": ("candidate_id",),
    "resumes": ("candidate_id", "plain_digest"),
    "consents": ("candidate_id", "answer", "given_on"),
    "applications": ("job_id", "candidate_id"),
    "files": ("kind", "owner", "digest"),
    "problems": ("candidate_id", "path", "reason"),
    "erased": ("fingerprint", "erasure"),
    "settings": ("name",),
}
"""The tables that an import changes, each with the columns that name one row."""


class Change(NamedTuple):
    """A row that is added has no `before`, and one that is removed no `after`. An edit holds what differs."""

    table: str
    key: Row
    before: Row | None
    after: Row | None
    candidate_id: str | None = None
    job_id: str | None = None
    """With `candidate_id`, whose row it is. The journal forgets the change when they go."""

    def reversed(self) -> "Change":
        """Return the change that takes this one back."""
        return self._replace(before=self.after, after=self.before)


def held_row(connection: sqlite3.Connection, table: str, **key: object) -> Row:
    """Return the row that has a key, or an empty one."""
    return dict(connection.execute(f"SELECT * FROM {table} WHERE {_matching(key)}", key).fetchone() or {})


def changes_to(table: str, held: Row, row: Row | None, **owners: str | None) -> list[Change]:
    """Return the change, if any, that makes a held row into another, or with None removes it."""
    key = {name: (row or held)[name] for name in KEYS[table]}
    owners = {name: (row or held).get(name) or None for name in ("candidate_id", "job_id")} | owners
    if not held or row is None:
        return [Change(table, key, held or None, row, **owners)]
    after = {name: value for name, value in row.items() if value != held[name]}
    return [Change(table, key, {name: held[name] for name in after}, after, **owners)] if after else []


def apply(connection: sqlite3.Connection, change: Change) -> None:
    """Make a change. An edit is passed over if the row is no longer as it was."""
    table, key, before, after = change[:4]
    if after is None:
        connection.execute(f"DELETE FROM {table} WHERE {_matching(key)}", key)
    elif before is None:
        values = ", ".join(f":{name}" for name in after)
        connection.execute(f"INSERT INTO {table} ({', '.join(after)}) VALUES ({values}) ON CONFLICT DO NOTHING", after)
    else:
        assignments = ", ".join(f"{name} = :new_{name}" for name in after)
        new = {f"new_{name}": value for name, value in after.items()}
        connection.execute(f"UPDATE {table} SET {assignments} WHERE {_matching(key | before)}", key | before | new)


def add_to_journal(connection: sqlite3.Connection, change: Change) -> None:
    """Keep what it takes to reverse a change. For an added row that is only its key."""
    after = {} if change.before is None else change.after
    row = [change.table, *map(json.dumps, (change.key, change.before, after)), change.candidate_id, change.job_id]
    connection.execute("INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)


def read_journal(connection: sqlite3.Connection) -> Iterator[Change]:
    """Yield the last import's changes, the last one first."""
    for _, table, key, before, after, *owners in connection.execute("SELECT * FROM journal ORDER BY step DESC"):
        yield Change(table, json.loads(key), json.loads(before), json.loads(after), *owners)


def _matching(row: Row) -> str:
    return " AND ".join(f"{name} = :{name}" for name in row)
