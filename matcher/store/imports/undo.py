"""Take back the last import, but none of the work that has been done since."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass

from matcher.errors import MatcherError
from matcher.intake.linking.conflicts import unused_id
from matcher.store.changes import apply, read_journal
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.imports.later_work import LaterWork, added
from matcher.store.imports.splitting import split_off
from matcher.store.imports.writing import LAST_IMPORT
from matcher.store.naming import named
from matcher.store.privacy.removal import delete_candidates, delete_jobs, removing
from matcher.store.settings import get_setting, read_setting, write_setting

_RECORDS = ("jobs", "candidates", "applications")


@dataclass(frozen=True)
class LastImport:
    """The import that can be undone: the revision that it made, its time, and its report's lines."""

    revision: int
    at: str
    lines: list[str]


@dataclass(frozen=True)
class Undoing:
    """How many added records go, how many updated ones go back, and who and what stays for the work done since."""

    removed: Counter[str]
    reverted: int
    kept_candidates: list[str]
    kept_jobs: list[str]
    removed_candidates: dict[str, str]
    """Each ID with its name."""
    removed_jobs: dict[str, str]

    def lines(self) -> list[str]:
        """Say so in a sentence or two."""
        removed = ", ".join(f"{table} {self.removed[table]:,}" for table in _RECORDS)
        lines = [f"Removed: {removed}. Put back as they were: {self.reverted:,}."]
        records = {
            "Jobs removed": self.removed_jobs,
            "Candidates removed": self.removed_candidates,
            "Jobs kept for your decisions, notes or edits": dict.fromkeys(self.kept_jobs, ""),
            "Candidates kept for your decisions, notes or merges": dict.fromkeys(self.kept_candidates, ""),
        }
        lines += [f"{label}: {named(own)}." for label, own in records.items() if own]
        return lines


def last_import(database: Database) -> LastImport | None:
    """Return the import that can be undone, if there is one."""
    found = get_setting(database, LAST_IMPORT, "")
    return LastImport(**json.loads(found)) if found else None


def preview_undo(database: Database) -> Undoing:
    """Say what undoing would do."""
    with database.transaction() as connection:
        return _Undo(connection).summary()


def undo_import(database: Database, revision: int | None = None) -> Undoing:
    """Undo the last import; with `revision`, only if it is still that one."""
    with removing(database) as connection:
        undo = _Undo(connection)
        if revision not in (None, undo.last.revision):
            raise MatcherError("Another import has been made since; nothing was undone.")
        summary = undo.summary()
        append_event(connection, "import undone", removed=summary.removed)
        for key, rows in undo.strangers.items():
            split_off(connection, key, undo.new_id(key), rows)
        delete_candidates(connection, list(summary.removed_candidates))
        delete_jobs(connection, list(summary.removed_jobs))
        for change in undo.changes:
            apply(connection, change.reversed())
        connection.execute("DELETE FROM journal")
        write_setting(connection, LAST_IMPORT, "")
    return summary


class _Undo:
    """The `changes` to take back, and the `strangers` to part from the records that they were given."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        if not (last := read_setting(connection, LAST_IMPORT, "")):
            raise MatcherError("There is no import to undo; only the last one can be, and only once.")
        self.last = LastImport(**json.loads(last))
        journal = list(read_journal(connection))
        self._later = LaterWork(connection, journal, since=self.last.at)
        self.changes = [change for change in journal if not self._later.needs(change)]
        self.strangers = self._later.strangers()
        self._names = dict(connection.execute("SELECT candidate_id, name FROM candidates"))
        self._titles = dict(connection.execute("SELECT job_id, title FROM jobs"))

    def new_id(self, key: str) -> str:
        """Return the ID that a stranger gets."""
        return unused_id(key, self._names)

    def summary(self) -> Undoing:
        """Count and name them."""
        people = {key: self._names[key] for key in sorted(added(self.changes, "candidates"))}
        jobs = {key: self._titles[key] for key in sorted(added(self.changes, "jobs"))}
        removed, reverted = Counter[str](), set()
        for change in self.changes:
            if change.table in _RECORDS and not change.before:
                removed[change.table] += 1
            elif change.candidate_id not in people and change.job_id not in jobs:
                reverted.add((change.candidate_id, change.job_id))
        kept = sorted([*self._later.people, *map(self.new_id, self.strangers)])
        return Undoing(removed, len(reverted - {(None, None)}), kept, sorted(self._later.jobs), people, jobs)
