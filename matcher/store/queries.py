"""Small helpers that all queries share."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from matcher.errors import MatcherError

LISTED = "(SELECT value FROM json_each(?))"
"""Takes one `listed` parameter, however many values there are."""


def listed(values: Iterable[object]) -> str:
    """Pack values for `LISTED`."""
    return json.dumps(list(values))


def frame(connection: sqlite3.Connection, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    """Return a query's rows with their values as they are."""
    cursor = connection.cursor()
    cursor.row_factory = None
    rows = cursor.execute(query, parameters).fetchall()
    return pd.DataFrame(rows, columns=[column[0] for column in cursor.description], dtype=object)


def upsert(connection: sqlite3.Connection, table: str, row: dict[str, Any]) -> None:
    """Insert a row, or change these columns of the one that has its key."""
    columns, values = ", ".join(row), ", ".join(f":{column}" for column in row)
    statement = f"INSERT INTO {table} ({columns}) VALUES ({values}) ON CONFLICT DO UPDATE SET ({columns}) = ({values})"
    connection.execute(statement, row)


def check_job(connection: sqlite3.Connection, job_id: str) -> None:
    """Refuse a job that is not there, as when another tab has deleted it."""
    if not connection.execute("SELECT 1 FROM jobs WHERE job_id = ?", [job_id]).fetchone():
        raise MatcherError(f"There is no job with the ID '{job_id}'.")
