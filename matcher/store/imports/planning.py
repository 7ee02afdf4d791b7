"""Work out all that an import would change, without changing it."""

import sqlite3
from collections import Counter, deque
from collections.abc import Iterator
from datetime import date

from matcher.intake.linking.batch import Batch
from matcher.intake.records import application_record, job_record
from matcher.intake.resumes import Readings, Resume
from matcher.intake.tables.stages import Stages
from matcher.store.changes import Change, Row, changes_to, held_row
from matcher.store.imports.candidate_changes import CandidateUpdate
from matcher.store.imports.problem_changes import problem_changes
from matcher.store.imports.report import ERASED, ImportReport
from matcher.store.merges import Merges
from matcher.store.naming import named
from matcher.store.privacy.tombstones import load_fingerprints, path_fingerprint, tombstones_with
from matcher.store.queries import LISTED, listed
from matcher.store.settings import read_revision


def resumes_to_read(connection: sqlite3.Connection, batch: Batch) -> Iterator[tuple[Resume, str]]:
    """Yield the résumés that a plan will need, so that they can be read before the database is locked."""
    for key, applicant in batch.candidates.items():
        yield from CandidateUpdate(connection, key, applicant).to_read()


class Plan:
    """The `changes` that a batch makes to the workspace as one transaction sees it, and their `report`."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        batch: Batch,
        readings: Readings,
        stages: Stages,
        test_set: bool = False,
        restore_erased: bool = False,
    ) -> None:
        self._connection, self._batch = connection, batch
        self._revision = read_revision(connection) + 1
        self._fingerprints = load_fingerprints(connection)
        self.changes: deque[Change] = deque()
        self.shortcuts: list[Change] = []
        """Changes that only spare the next import some reading."""
        self.report = ImportReport(
            counts={table: Counter() for table in ("jobs", "candidates", "applications")},
            notes=list(batch.notes),
            conflicts=batch.conflicts.met,
            outcomes=batch.outcome_counts(),
        )
        updates = self._read_candidates(readings, restore_erased)
        self._erased = batch.candidates.keys() - updates.keys()
        self._plan_jobs()
        self._plan_candidates(updates)
        self._plan_applications(stages, test_set)
        self._plan_problems()
        if left_out := len(self._erased) + batch.erased_files:
            self.report.counts["candidates"][ERASED] = left_out
            self.report.notes.append("People who were erased earlier were left out. They come back only if you ask.")

    def _read_candidates(self, readings: Readings, restore_erased: bool) -> dict[str, CandidateUpdate]:
        """Return the update of everyone who is not left out as erased."""
        updates = {}
        for key, applicant in self._batch.candidates.items():
            update = CandidateUpdate(self._connection, key, applicant)
            update.read(readings, self._fingerprints)
            if restore_erased or not update.erased_as:
                updates[key] = update
        return updates

    def _plan_jobs(self) -> None:
        for job_id, arrived in self._batch.jobs.items():
            held = held_row(self._connection, "jobs", job_id=job_id)
            row = {"job_id": job_id} | job_record(held, arrived)
            label = f"{row['title']} (job {job_id})"
            state = "" if row["text"] else "needing attention"
            self._add("jobs", label, changes_to("jobs", held, row), not held, state)
        adverts = {(job_id, file.digest): file.path for job_id, file in self._batch.adverts}
        for (job_id, digest), path in adverts.items():
            row = {"kind": "jobs", "owner": job_id, "digest": digest}
            if not held_row(self._connection, "files", **row):
                row |= {"path": path, "sent_on": date.today().isoformat()}
                self.changes += changes_to("files", {}, row, job_id=job_id)

    def _plan_candidates(self, updates: dict[str, CandidateUpdate]) -> None:
        merges = Merges(self._connection)
        merging = self._merge_changes(merges)
        with_text = [key for key, update in updates.items() if update.has_text()]
        with_text += self._with_text_among(list(merges.into))
        untroubled = set(map(merges.current_id, with_text)) - {key for _, key in self._batch.problems}
        applications = self._batch.applications.items()
        applying = {key for (_, key), application in applications if "received_on" in application}
        for key, update in updates.items():
            changes = update.changes(self._revision, is_applying=key in applying)
            for tombstone in tombstones_with(self._connection, update.erased_as):
                changes += changes_to("erased", dict(tombstone), None, candidate_id=key)
            state = "merged" if key in merges.into else "" if key in untroubled else "needing attention"
            label = named({key: update.held.get("name", "")})
            self._add("candidates", label, changes, not update.held, state)
        self.changes += merging

    def _merge_changes(self, merges: Merges) -> list[Change]:
        changes = []
        for loose, row in self._batch.merges.items():
            if self._erased.isdisjoint([row, loose]) and (pointer := merges.join(row, loose)):
                held = {"candidate_id": pointer[0], "merged_into": ""}
                changes += changes_to("candidates", held, held | {"merged_into": pointer[1]})
        return changes

    def _with_text_among(self, records: list[str]) -> list[str]:
        query = f"SELECT candidate_id FROM resumes WHERE language != '' AND candidate_id IN {LISTED}"
        return [row[0] for row in self._connection.execute(query, [listed(records)])]

    def _plan_applications(self, stages: Stages, test_set: bool) -> None:
        for (job_id, candidate_id), arrived in self._batch.applications.items():
            if candidate_id in self._erased:
                self.report.counts["applications"][ERASED] += 1
                continue
            key = {"job_id": job_id, "candidate_id": candidate_id}
            held = held_row(self._connection, "applications", **key)
            row: Row = {"revision": self._revision} | key | application_record(held, arrived, stages)
            row["is_test"] = test_set or held.get("is_test", False)
            person = named({candidate_id: self._batch.candidates[candidate_id].fields.get("name", "")})
            self._add("applications", f"{person} for job {job_id}", changes_to("applications", held, row), not held)

    def _plan_problems(self) -> None:
        problems = [
            (problem, key)
            for problem, key in self._batch.problems
            if key not in self._erased and (key or path_fingerprint(problem.path) not in self._fingerprints)
        ]
        self.report.problems.extend(problem for problem, _ in problems)
        added = [change.after for change in self.changes if change.table == "resumes" and not change.before]
        with_new_resume = {row["candidate_id"] for row in added if row and not row["is_attachment"]}
        self.changes += problem_changes(self._connection, problems, self._batch.paths, with_new_resume)

    def _add(self, table: str, label: str, changes: list[Change], is_new: bool, state: str = "") -> None:
        news = [change for change in changes if not _is_shortcut(change)]
        self.changes += news
        self.shortcuts += filter(_is_shortcut, changes)
        self.report.count(table, label, news, is_new, state)


def _is_shortcut(change: Change) -> bool:
    return (change.after or {}).keys() == {"source"}
