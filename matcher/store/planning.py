"""Work out all that an import would change, without changing it."""

import sqlite3
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePosixPath

from matcher.intake.filenames import stem_of, uncounted
from matcher.intake.linking.batch import Batch
from matcher.intake.linking.conflicts import Conflict
from matcher.intake.records import application_record, job_record
from matcher.intake.resumes import Readings, Resume
from matcher.intake.sources import Problem
from matcher.intake.tables.stages import Stages
from matcher.store.candidate_changes import CandidateUpdate
from matcher.store.changes import Change, Row, changes_to, held_row
from matcher.store.merges import Merges
from matcher.store.queries import LISTED, listed
from matcher.store.settings import read_revision
from matcher.store.tombstones import load_fingerprints, tombstones_with

STATES = ("added", "updated", "unchanged", "merged", "needing attention")
ERASED = "left out as erased"
MAX_UPDATES_LISTED = 1000
_PARTS = {"resumes": "résumé", "consents": "consent", "files": "files"}
_COLUMNS = {"name": "name", "email": "email", "phone": "phone", "title": "title", "description": "advert"}
_COLUMNS |= {"outcome": "outcome", "applied_on": "date", "kept": "other columns", "demographics": "other columns"}


@dataclass(frozen=True)
class ImportReport:
    """What became, or would become, of each job, candidate and application. Each is counted under one state."""

    counts: dict[str, Counter[str]]
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    updates: list[tuple[str, str]] = field(default_factory=list)
    """The first of the held records that change, each with what changes."""
    conflicts: dict[Conflict, str | None] = field(default_factory=dict)
    """Each with its answer, if it has one."""
    outcomes: Counter[str] = field(default_factory=Counter)
    new: Counter[str] = field(default_factory=Counter)
    """How many records each table gains, whether or not they need attention."""

    def additions(self) -> str:
        """Say that in a sentence."""
        return f"New: {', '.join(f'{table} {self.new[table]:,}' for table in self.counts)}."

    def lines(self) -> list[str]:
        """Return one sentence for each kind of record in the import."""
        lines = []
        for table, count in self.counts.items():
            states = (state for state in (*STATES, ERASED) if count[state] or state in STATES[:3])
            if count.total():
                parts = ", ".join(f"{count[state]:,} {state}" for state in states)
                lines.append(f"{table.capitalize()}: {count.total():,} ({parts}).")
        return lines


def resumes_to_read(connection: sqlite3.Connection, batch: Batch) -> Iterator[tuple[Resume, str]]:
    """Yield the résumés that a plan will need, so that they can be read before the database is locked."""
    for key, applicant in batch.candidates.items():
        yield from CandidateUpdate(connection, key, applicant).to_read()


class Plan:
    """The `changes` that a batch makes to the workspace as one transaction sees it, and the `report` on them."""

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
        self._erased: set[str] = set()
        self.changes: deque[Change] = deque()
        self.shortcuts: list[Change] = []
        """Changes that only spare the next import some reading."""
        counts: dict[str, Counter[str]] = {name: Counter() for name in ("jobs", "candidates", "applications")}
        self.report = ImportReport(
            counts, notes=list(batch.notes), conflicts=batch.conflicts.met, outcomes=batch.outcome_counts()
        )
        self._plan_jobs()
        self._plan_candidates(readings, restore_erased)
        self._plan_applications(stages, test_set)
        self._plan_problems()
        if batch.erased_files:
            counts["candidates"][ERASED] += batch.erased_files
        if counts["candidates"][ERASED]:
            self.report.notes.append("People who were erased earlier were left out. They come back only if you ask.")

    def _count(self, table: str, label: str, is_held: bool, changes: list[Change], state: str = "") -> None:
        self.shortcuts += filter(_is_shortcut, changes)
        changes = [change for change in changes if not _is_shortcut(change)]
        self.changes += changes
        self.report.counts[table][state or ("added" if not is_held else "updated" if changes else "unchanged")] += 1
        self.report.new[table] += not is_held
        if is_held and changes and len(self.report.updates) < MAX_UPDATES_LISTED:
            self.report.updates.append((label, _summary(changes)))

    def _plan_jobs(self) -> None:
        for job_id, arrived in self._batch.jobs.items():
            held = held_row(self._connection, "jobs", job_id=job_id)
            row = {"job_id": job_id} | job_record(held, arrived)
            state = "" if row["text"] else "needing attention"
            self._count("jobs", f"{row['title']} (job {job_id})", bool(held), changes_to("jobs", held, row), state)
        for (job_id, digest), file in {(job_id, file.digest): file for job_id, file in self._batch.adverts}.items():
            row = {"kind": "jobs", "owner": job_id, "digest": digest}
            if not held_row(self._connection, "files", **row):
                row |= {"path": file.path, "sent_on": date.today().isoformat()}
                self.changes += changes_to("files", {}, row, job_id=job_id)

    def _plan_candidates(self, readings: Readings, restore_erased: bool) -> None:
        batch, merges = self._batch, Merges(self._connection)
        fingerprints = load_fingerprints(self._connection)
        applying = {key for (_, key), application in batch.applications.items() if "received_on" in application}
        planned = {}
        for key, applicant in batch.candidates.items():
            update = CandidateUpdate(self._connection, key, applicant)
            traits = update.read(readings)
            erased_as = traits.matches(fingerprints) if fingerprints and not update.held else set()
            if erased_as and not restore_erased:
                self._erased.add(key)
                self.report.counts["candidates"][ERASED] += 1
                continue
            changes = update.changes(self._revision, key in applying)
            for tombstone in tombstones_with(self._connection, erased_as) if erased_as else []:
                changes += changes_to("erased", dict(tombstone), None, candidate_id=key)
            planned[key] = update.held.get("name"), changes, update.has_text()
        joined = [
            merges.join(row, loose) for loose, row in batch.merges.items() if self._erased.isdisjoint([row, loose])
        ]
        with_text = self._people_with_text(merges, [key for key, (*_, has_text) in planned.items() if has_text])
        troubled = {key for _, key in batch.problems}
        for key, (name, changes, _) in planned.items():
            needs_attention = key in troubled or key not in with_text
            state = "merged" if key in merges.into else "needing attention" * needs_attention
            self._count("candidates", f"{name} ({key})".strip(), name is not None, changes, state)
        for other, kept in filter(None, joined):
            held = {"candidate_id": other, "merged_into": ""}
            self.changes += changes_to("candidates", held, held | {"merged_into": kept})

    def _people_with_text(self, merges: Merges, arriving: list[str]) -> set[str]:
        query = f"SELECT candidate_id FROM resumes WHERE language != '' AND candidate_id IN {LISTED}"
        merged_away = [row[0] for row in self._connection.execute(query, [listed(merges.into)])]
        return set(map(merges.current_id, [*arriving, *merged_away]))

    def _plan_applications(self, stages: Stages, test_set: bool) -> None:
        for (job_id, candidate_id), arrived in self._batch.applications.items():
            if candidate_id in self._erased:
                self.report.counts["applications"][ERASED] += 1
                continue
            key = {"job_id": job_id, "candidate_id": candidate_id}
            held = held_row(self._connection, "applications", **key)
            row: Row = {"revision": self._revision} | key | application_record(held, arrived, stages)
            row["is_test"] = test_set or held.get("is_test", False)
            name = self._batch.candidates[candidate_id].fields.get("name", "")
            label = f"{name} ({candidate_id}) for job {job_id}".strip()
            self._count("applications", label, bool(held), changes_to("applications", held, row))

    def _plan_problems(self) -> None:
        """A new résumé settles its person's problems, and a new try at a file's name settles that file's."""
        arrived = {}
        for problem, key in self._batch.problems:
            if key not in self._erased:
                self.report.problems.append(problem)
                arrived[key, problem.path, problem.reason] = problem.fix
        added = [change.after for change in self.changes if change.table == "resumes" and not change.before]
        with_new_resume = {row["candidate_id"] for row in added if row and not row["is_attachment"]}
        tried = {_bare_name(part) for path in self._batch.paths for part in path.split("/")}
        for held in map(dict, self._connection.execute("SELECT * FROM problems").fetchall()):
            owner, path = held["candidate_id"], held["path"]
            if arrived.pop((owner, path, held["reason"]), None) is None and not held["dismissed"]:
                is_settled = owner in with_new_resume if owner else _bare_name(PurePosixPath(path).name) in tried
                self.changes += changes_to("problems", held, None) if is_settled else []
        for (key, path, reason), fix in arrived.items():
            self.changes += changes_to(
                "problems", {}, {"candidate_id": key, "path": path, "reason": reason, "fix": fix}
            )


def _is_shortcut(change: Change) -> bool:
    return (change.after or {}).keys() == {"source"}


def _bare_name(name: str) -> str:
    """Return what stays of a name when the file is downloaded again, saved in another format or unpacked."""
    return uncounted(stem_of(name)).strip().casefold()


def _summary(changes: list[Change]) -> str:
    parts = []
    for change in changes:
        if change.table in _PARTS:
            parts.append(_PARTS[change.table])
        else:
            parts += [_COLUMNS[name] for name in change.after or {} if name in _COLUMNS]
    return ", ".join(dict.fromkeys(parts)) or "details"
