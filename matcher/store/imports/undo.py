"""Take back the last import, but none of the work that has been done since."""

import json
import sqlite3
from collections import Counter
from dataclasses import dataclass

from matcher.errors import MatcherError
from matcher.intake.identity import Identity
from matcher.intake.linking.conflicts import unused_id
from matcher.store.changes import Change, Row, apply, read_journal
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.imports.splitting import split_off
from matcher.store.imports.writing import LAST_IMPORT
from matcher.store.merges import Merges
from matcher.store.naming import named
from matcher.store.privacy.removal import delete_candidates, delete_jobs, removing
from matcher.store.privacy.tombstones import load_traits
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
        for key, new_id in undo.to_split.items():
            split_off(connection, key, new_id, undo.added_rows(key))
        delete_candidates(connection, list(summary.removed_candidates))
        delete_jobs(connection, list(summary.removed_jobs))
        for change in undo.changes():
            apply(connection, change.reversed())
        connection.execute("DELETE FROM journal")
        write_setting(connection, LAST_IMPORT, "")
    return summary


class _Undo:
    """The journal, and the `people` and `jobs` that it added and that later work depends on."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        if not (last := read_setting(connection, LAST_IMPORT, "")):
            raise MatcherError("There is no import to undo; only the last one can be, and only once.")
        self.last = LastImport(**json.loads(last))
        self._journal = list(read_journal(connection))
        query = """SELECT job_id, candidate_id FROM reviews
            WHERE (decision != '' OR note != '') AND max(decided_at, noted_at) >= ?"""
        self._reviewed = {(job_id, key) for job_id, key in connection.execute(query, [self.last.at])}
        query = """SELECT job_id FROM jobs WHERE edited != ''
            UNION SELECT job_id FROM desks WHERE requirements IS NOT NULL"""
        edited = {row[0] for row in connection.execute(query)}
        self.jobs = self.added("jobs") & (edited | {job_id for job_id, _ in self._reviewed})
        merges = Merges(connection)
        by_import = {(change.candidate_id, _merged_into(change)) for change in self._journal}
        worked_on = {key for _, key in self._reviewed} | self._given_files(connection)
        worked_on.update(*(pointer for pointer in merges.into.items() if pointer not in by_import))
        # A record that the import merged into a person who stays is part of that person.
        self.people = self.added("candidates") & set(merges.records_of(worked_on & self.added("candidates")))
        traits = (load_traits(connection, key) for key in self.people)
        self._taken_back = set[str]().union(*(each.fingerprints() for each in traits if each))
        self._names = dict(connection.execute("SELECT candidate_id, name FROM candidates"))
        self._titles = dict(connection.execute("SELECT job_id, title FROM jobs"))
        replaced = sorted(worked_on.intersection(self._replaced()))
        self.to_split = {key: unused_id(key, self._names) for key in replaced if self.added_rows(key)}
        """The records that the import gave to somebody else who has been reviewed since, each with a new ID."""

    def added_rows(self, key: str) -> list[Change]:
        """Return what the import added to a record, if that includes an application which has been reviewed since."""
        added = [change for change in self._journal if change.candidate_id == key and not change.before]
        reviewed = [change for change in added if change.table == "applications" and self._stays(change)]
        return reviewed and [*reviewed, *(change for change in added if change.table != "applications")]

    def added(self, table: str) -> set[str]:
        """Return the IDs of the jobs or the candidates that the import added."""
        return {next(iter(each.key.values())) for each in self._journal if each.table == table and not each.before}

    def changes(self) -> list[Change]:
        """Return the changes to take back."""
        return [change for change in self._journal if not self._stays(change)]

    def summary(self) -> Undoing:
        """Count them."""
        changes = self.changes()
        removed = Counter(change.table for change in changes if change.table in _RECORDS and not change.before)
        added = {(key, None) for key in self.added("candidates")} | {(None, key) for key in self.added("jobs")}
        edits = [change for change in changes if change.before or change.table != "applications"]
        reverted = {(change.candidate_id, change.job_id) for change in edits} - added - {(None, None)}
        people = {key: self._names[key] for key in sorted(self.added("candidates") - self.people)}
        jobs = {key: self._titles[key] for key in sorted(self.added("jobs") - self.jobs)}
        kept = sorted([*self.people, *self.to_split.values()])
        return Undoing(removed, len(reverted), kept, sorted(self.jobs), people, jobs)

    def _replaced(self) -> list[str]:
        def identity(row: Row) -> Identity:
            return Identity.of(row.get("name", ""), row.get("email", ""))

        edits = [(each.candidate_id, each.before, each.after) for each in self._journal if each.table == "candidates"]
        return [key for key, old, new in edits if key and old and new and identity(old).conflicts_with(identity(new))]

    def _stays(self, change: Change) -> bool:
        if change.table == "erased" and change.key["fingerprint"] in self._taken_back:
            return True
        if change.table == "applications":
            return not change.before and (change.job_id, change.candidate_id) in self._reviewed
        return bool(self.people & {change.candidate_id, _merged_into(change)}) or change.job_id in self.jobs

    def _given_files(self, connection: sqlite3.Connection) -> set[str]:
        imported = {(change.candidate_id, change.key["digest"]) for change in self._journal if change.table == "files"}
        files = connection.execute("SELECT owner, digest FROM files WHERE kind = 'candidates'")
        return {owner for owner, digest in files if (owner, digest) not in imported}


def _merged_into(change: Change) -> str | None:
    return (change.after or {}).get("merged_into")
