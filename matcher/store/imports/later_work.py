"""Which of an import's changes the recruiter has built on since, and so must outlast its undoing."""

import sqlite3

from matcher.intake.identity import Identity
from matcher.store.changes import Change, Row
from matcher.store.merges import Merges
from matcher.store.privacy.tombstones import load_traits


class LaterWork:
    """The `people` and the `jobs` that an import added and that stay."""

    def __init__(self, connection: sqlite3.Connection, journal: list[Change], since: str) -> None:
        self._connection, self._journal = connection, journal
        query = """SELECT job_id, candidate_id FROM reviews
            WHERE (decision != '' OR note != '') AND max(decided_at, noted_at) >= ?"""
        self._reviewed = {(job_id, key) for job_id, key in connection.execute(query, [since])}
        self.jobs = added(journal, "jobs") & self._jobs_worked_on()
        merges, new_people = Merges(connection), added(journal, "candidates")
        # A record that the import merged into a person who stays is part of that person.
        self.people = new_people & set(merges.records_of(new_people & self._people_worked_on(merges)))
        self._taken_back: set[str] = set()
        for traits in filter(None, (load_traits(connection, key) for key in self.people)):
            self._taken_back |= traits.fingerprints()

    def needs(self, change: Change) -> bool:
        """Tell whether a change stays."""
        if change.table == "applications":
            return not change.before and (change.job_id, change.candidate_id) in self._reviewed
        if change.table == "erased" and change.key["fingerprint"] in self._taken_back:
            return True
        return change.job_id in self.jobs or bool(self.people & {change.candidate_id, _merged_into(change)})

    def strangers(self) -> dict[str, list[Change]]:
        """Return the records that the import gave to somebody else who has been reviewed since, with their rows."""
        reviewed = {key for _, key in self._reviewed}
        replaced = {change.candidate_id for change in self._journal if _replaces_person(change)}
        found = {}
        for key in sorted(reviewed & replaced):
            rows = [change for change in self._journal if change.candidate_id == key and not change.before]
            rows = [change for change in rows if change.table != "applications" or self.needs(change)]
            if any(change.table == "applications" for change in rows):
                found[key] = rows
        return found

    def _jobs_worked_on(self) -> set[str]:
        query = """SELECT job_id FROM jobs WHERE edited != ''
            UNION SELECT job_id FROM desks WHERE requirements IS NOT NULL"""
        return {row[0] for row in self._connection.execute(query)} | {job_id for job_id, _ in self._reviewed}

    def _people_worked_on(self, merges: Merges) -> set[str]:
        """Return those who were reviewed, merged by hand, or given a file."""
        people = {key for _, key in self._reviewed}
        by_import = {(change.candidate_id, _merged_into(change)) for change in self._journal}
        for pointer in merges.into.items() - by_import:
            people.update(pointer)
        imported = {(change.candidate_id, change.key["digest"]) for change in self._journal if change.table == "files"}
        files = self._connection.execute("SELECT owner, digest FROM files WHERE kind = 'candidates'")
        return people | {owner for owner, digest in files if (owner, digest) not in imported}


def added(journal: list[Change], table: str) -> set[str]:
    """Return the IDs of the jobs or the candidates that an import added."""
    return {key for change in journal if change.table == table and not change.before for key in change.key.values()}


def _merged_into(change: Change) -> str | None:
    return (change.after or {}).get("merged_into")


def _replaces_person(change: Change) -> bool:
    if change.table != "candidates" or not change.before or not change.after:
        return False
    return _identity(change.before).conflicts_with(_identity(change.after))


def _identity(row: Row) -> Identity:
    return Identity.of(row.get("name", ""), row.get("email", ""))
