"""Keep SQLite's temporary files inside the workspace.

VACUUM writes a whole copy of the database to one, and large sorts and statement journals write parts of it.
"""

import sqlite3
from pathlib import Path
from threading import Lock

_choosing = Lock()


def keep_scratch_in(connection: sqlite3.Connection, folder: Path) -> None:
    """Put temporary files in a folder or, if it cannot take them, in memory.

    SQLite has one such folder for the whole process, so each connection sets it again.
    The pragma is deprecated, but SQLITE_TMPDIR is read only once, and never on Windows.
    """
    quoted = str(folder).replace("'", "''")
    try:
        with _choosing:
            if not _is_in_use(connection, folder):
                connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
            usable = _is_in_use(connection, folder)
    except (sqlite3.OperationalError, UnicodeError):  # the folder is read-only, or its name is not UTF-8
        usable = False
    connection.execute(f"PRAGMA temp_store = {'FILE' if usable else 'MEMORY'}")


def _is_in_use(connection: sqlite3.Connection, folder: Path) -> bool:
    return [row[0] for row in connection.execute("PRAGMA temp_store_directory")] == [str(folder)]
