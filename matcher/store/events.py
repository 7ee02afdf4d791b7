"""The log of what was done. It can only grow, and it holds IDs, never names or text."""

import json
import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime

import pandas as pd

from matcher.store.database import Database
from matcher.store.queries import LISTED, frame, listed

LOGGED_PEOPLE = 20
"""How many of a ranking's first people are logged."""


def now() -> str:
    """Return the time as it is stored."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def append_event(
    connection: sqlite3.Connection, kind: str, job_id: str = "", people: Iterable[str] = (), **details: object
) -> None:
    """Log an event in the transaction that carries it out. People are kept in the order given."""
    ids = listed(people)
    connection.execute(
        f"INSERT OR IGNORE INTO numbers (candidate_id) SELECT candidate_id FROM candidates "
        f"WHERE candidate_id IN {LISTED}",
        [ids],
    )
    query = "SELECT number FROM json_each(?) JOIN numbers ON candidate_id = value ORDER BY key"
    numbers = listed(row[0] for row in connection.execute(query, [ids]))
    row = [now(), kind, job_id, numbers, json.dumps(details, ensure_ascii=False)]
    connection.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", row)


def log_event(database: Database, kind: str, job_id: str = "", people: Iterable[str] = (), **details: object) -> None:
    """Log an event that changes nothing else."""
    with database.transaction(write=True) as connection:
        append_event(connection, kind, job_id, people, **details)


def hide_ids(connection: sqlite3.Connection, candidate_ids: Iterable[str]) -> None:
    """Take some IDs out of the log. Their entries stay, under a number."""
    query = f"UPDATE numbers SET candidate_id = NULL WHERE candidate_id IN {LISTED}"
    connection.execute(query, [listed(candidate_ids)])


def continue_log(earlier: sqlite3.Connection, later: sqlite3.Connection) -> bool:
    """Add the later events to an earlier copy of the same log, and tell whether it was the same."""
    query = "SELECT event_id, at, kind, people, details FROM events"
    last = earlier.execute(f"{query} ORDER BY event_id DESC LIMIT 1").fetchone()
    if not last or last != later.execute(f"{query} WHERE event_id = ?", [last[0]]).fetchone():
        return False
    events = later.execute("SELECT * FROM events WHERE event_id > ?", [last[0]])
    earlier.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", events)
    earlier.execute("DELETE FROM numbers")
    earlier.executemany("INSERT INTO numbers VALUES (?, ?)", later.execute("SELECT * FROM numbers"))
    return True


def load_events(database: Database, about: list[str] | None = None, latest: int = -1) -> pd.DataFrame:
    """Return the log, newest first: all of it, or the events `about` some candidate IDs, without other people."""
    with database.transaction() as connection:
        query = "SELECT number, coalesce(candidate_id, 'erased-' || number) FROM numbers"
        ids = dict(
            connection.execute(
                query + (f" WHERE candidate_id IN {LISTED}" if about else ""), [listed(about)] if about else []
            )
        )
        mentions = f"WHERE EXISTS (SELECT 1 FROM json_each(people) WHERE value IN {LISTED})" if about else ""
        query = f"SELECT * FROM events {mentions} ORDER BY event_id DESC LIMIT {latest:d}"
        events = frame(connection, query, [listed(ids)] if about else [])
    people = [[ids[number] for number in json.loads(numbers) if number in ids] for numbers in events.pop("people")]
    return events.assign(candidate_ids=[json.dumps(each, ensure_ascii=False) for each in people])
