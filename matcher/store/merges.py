"""Merge records. A merge only points one record at another, so undoing it loses nothing.

Every pointer is checked and set in one transaction, and leads from one person's last record to another's. So no
sequence of merges can form a ring.
"""

import sqlite3
from collections.abc import Iterable

from matcher.errors import MatcherError
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.settings import REMOVALS, increment


class Merges:
    """Which records are one person, as a transaction sees it."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.into: dict[str, str] = dict(
            connection.execute("SELECT candidate_id, merged_into FROM candidates WHERE merged_into != ''")
        )

    def current_id(self, candidate_id: str) -> str:
        """Return the ID that a record's person goes by."""
        while candidate_id in self.into:
            candidate_id = self.into[candidate_id]
        return candidate_id

    def current_ids(self) -> dict[str, str]:
        """Return the ID that each merged-away ID goes by."""
        return {key: self.current_id(key) for key in self.into}

    def records_of(self, candidate_ids: Iterable[str]) -> list[str]:
        """Return all the records of some people, first those that they go by."""
        people = dict.fromkeys(map(self.current_id, candidate_ids))
        return [*people, *(key for key in sorted(self.into) if self.current_id(key) in people)]

    def existing(self, candidate_id: str) -> str:
        """Return the ID that a person goes by, or refuse one who is not there."""
        if not self._connection.execute("SELECT 1 FROM candidates WHERE candidate_id = ?", [candidate_id]).fetchone():
            raise MatcherError(f"There is no candidate with the ID '{candidate_id}'.")
        return self.current_id(candidate_id)

    def join(self, kept: str, other: str) -> tuple[str, str] | None:
        """Return the record to point and where to, or nothing if the two are one person already."""
        kept, other = self.current_id(kept), self.current_id(other)
        if kept == other:
            return None
        self.into[other] = kept
        return other, kept


def merge(database: Database, kept: str, other: str) -> None:
    """Treat two records as one person, who goes by the first ID."""
    with database.transaction(write=True) as connection:
        merges = Merges(connection)
        pointer = merges.join(merges.existing(kept), merges.existing(other))
        if not pointer:
            raise MatcherError("These two are one person already.")
        point(connection, *pointer)


def unmerge(database: Database, other: str) -> None:
    """Give a merged record back its own résumés, applications and decisions."""
    with database.transaction(write=True) as connection:
        if other not in Merges(connection).into:
            raise MatcherError(f"The candidate '{other}' has not been merged into another.")
        point(connection, other, "")
        # If an import merged them, a later merge of the same two is the recruiter's own.
        query = "DELETE FROM journal WHERE candidate_id = ? AND json_extract(after, '$.merged_into') != ''"
        connection.execute(query, [other])


def point(connection: sqlite3.Connection, other: str, kept: str) -> None:
    """Merge a record into one that it does not lead to, or with an empty ID into none."""
    connection.execute("UPDATE candidates SET merged_into = ? WHERE candidate_id = ?", [kept, other])
    increment(connection, "revision")
    increment(connection, REMOVALS)
    append_event(connection, "merge" if kept else "unmerge", people=[kept, other])
