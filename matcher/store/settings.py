"""Single values that a workspace remembers."""

import sqlite3

from matcher.store.database import Database


def get_setting(database: Database, name: str, default: str) -> str:
    """Return a remembered value."""
    with database.transaction() as connection:
        row = connection.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return str(row["value"]) if row else default


def put_setting(database: Database, name: str, value: str) -> None:
    """Remember a value."""
    with database.transaction(write=True) as connection:
        connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])


def increment(connection: sqlite3.Connection, name: str) -> int:
    """Add one to a counter that starts at zero, and return it."""
    statement = "INSERT INTO settings VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value"
    return int(connection.execute(statement, [name]).fetchall()[0]["value"])
