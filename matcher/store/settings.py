"""Single values that a workspace remembers."""

import sqlite3

from matcher.store.database import Database

REMOVALS = "removals"
"""The counter that grows whenever an open screen may show what is gone: a record, a merge or a filter."""


def get_setting(database: Database, name: str, default: str) -> str:
    """Return a remembered value."""
    with database.transaction() as connection:
        return read_setting(connection, name, default)


def put_setting(database: Database, name: str, value: str) -> None:
    """Remember a value."""
    with database.transaction(write=True) as connection:
        write_setting(connection, name, value)


def read_setting(connection: sqlite3.Connection, name: str, default: str) -> str:
    """Return a remembered value, as a transaction sees it."""
    row = connection.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return str(row["value"]) if row else default


def write_setting(connection: sqlite3.Connection, name: str, value: str) -> None:
    """Remember a value, as part of a transaction."""
    connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])


def read_revision(connection: sqlite3.Connection) -> int:
    """Return a number that grows with every change to the records."""
    return int(read_setting(connection, "revision", "0"))


def increment(connection: sqlite3.Connection, name: str) -> int:
    """Add one to a counter that starts at zero, and return it."""
    statement = "INSERT INTO settings VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value"
    return int(connection.execute(statement, [name]).fetchall()[0]["value"])
