"""Open the workspace's SQLite file and keep its schema current."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from copy import copy
from pathlib import Path

from matcher.errors import MatcherError
from matcher.store.layout import DATABASE, LOCKS, MOVED, MOVING
from matcher.store.locks import Locks
from matcher.store.schema import MIGRATIONS
from matcher.store.scratch import keep_scratch_in

BUSY_SECONDS, HURRIED_SECONDS = 60, 0.2
_DAMAGED = "is damaged; move it to another folder, and then restore a backup"
_READ_ONLY = "cannot be written; check that it and its folder are yours, and not read-only"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is busy with other work; try again when that has ended",
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "cannot be written, as the disk is full; free some space and try again",
    sqlite3.SQLITE_IOERR: "cannot be read or written; check that the disk is not full, and try again",
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
}


class Database:
    """One SQLite file. Each transaction has its own connection, so threads and processes can share it."""

    def __init__(self, home: Path) -> None:
        self.path = home / DATABASE
        self._patience: float = BUSY_SECONDS
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self.locks = Locks(home / LOCKS)
        except OSError as error:
            raise MatcherError(f"The workspace {home} cannot be opened: {error.strerror}.") from error
        with suppress(OSError):  # a copy may have lost its permissions; some disks keep none
            if (mode := self.path.stat().st_mode) & 0o077:
                self.path.chmod(mode & 0o700)
        if self._version() < len(MIGRATIONS):
            self._migrate()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Yield a connection that sees one state of the data, and whose changes land all or none."""
        with self._connect() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if write:  # it may have waited for a move, whose copy would lack its changes
                self._refuse_if_gone(moving=self.path.with_name(MOVING).exists())
            yield connection

    @contextmanager
    def if_free(self) -> Iterator["Database"]:
        """Yield this database for writes to a cache, which are dropped rather than wait behind an import."""
        hurried = copy(self)
        hurried._patience = HURRIED_SECONDS
        try:
            yield hurried
        except MatcherError as error:
            if _code(error.__cause__) != sqlite3.SQLITE_BUSY:
                raise

    def compact(self) -> None:
        """Rewrite the file and empty its write-ahead log, both of which keep copies of deleted rows."""
        with self._connect() as connection:
            connection.execute("VACUUM")
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise MatcherError("Another program is reading the database; close it, and open Matcher again.")

    def overwrite_with(self, source: sqlite3.Connection) -> None:
        """Replace all the data in one step."""
        with self._connect() as connection:
            source.backup(connection)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self._refuse_if_gone()  # SQLite would make an empty one
        try:
            with closing(sqlite3.connect(self.path, timeout=self._patience, isolation_level=None)) as connection:
                connection.row_factory = sqlite3.Row
                connection.execute("PRAGMA foreign_keys = ON")
                keep_scratch_in(connection, self.path.parent)
                yield connection
        except sqlite3.DatabaseError as error:
            raise MatcherError(f"The database {self.path} {_cause(error)}.") from error

    def _refuse_if_gone(self, moving: bool = False) -> None:
        if moving or not self.path.exists():
            fate = "has been moved" if moving or self.path.with_name(MOVED).exists() else "has lost its database"
            raise MatcherError(f"The workspace {self.path.parent} {fate}, so nothing was done; open it again.")

    def _version(self) -> int:
        with self._connect() as connection:
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise MatcherError(f"{self.path} was written by a newer Matcher; upgrade Matcher to open it.")
        return version

    def _migrate(self) -> None:
        with self.locks.named("migration"):
            pending = MIGRATIONS[self._version() :]
            with self._connect() as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            with self.transaction(write=True) as connection:
                for step in pending:
                    for statement in step:
                        if isinstance(statement, str):
                            connection.execute(statement)
                        else:
                            statement(connection)
                connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _cause(error: sqlite3.DatabaseError) -> str:
    code = _code(error)
    if not code and isinstance(error, sqlite3.OperationalError):  # a cell that is not UTF-8, which the error quotes
        return _DAMAGED
    return _CAUSES.get(code, f"cannot be used: {error}")
