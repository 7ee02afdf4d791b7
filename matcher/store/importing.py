"""Write one import to the database, whole or not at all."""

import sqlite3
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from matcher.intake.batch import Batch
from matcher.intake.documents import Document
from matcher.intake.records import application_record, candidate_records, job_record
from matcher.intake.sources import Problem
from matcher.intake.stages import Stages
from matcher.progress import Progress
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.known import read_through_merges
from matcher.store.queries import LISTED, listed, upsert
from matcher.store.settings import increment
from matcher.store.tombstones import Tombstones

Row = dict[str, Any]
STATES = ("added", "updated", "unchanged", "merged", "needing attention")
ERASED = "left out as erased"


@dataclass(frozen=True)
class ImportReport:
    """What became of each job, candidate and application. Each is counted under exactly one state."""

    counts: dict[str, Counter[str]]
    problems: list[Problem]
    notes: list[str]

    def lines(self) -> list[str]:
        """Return one sentence for each kind of record in the import."""
        lines = []
        for table, count in self.counts.items():
            states = (state for state in (*STATES, ERASED) if count[state] or state in STATES[:3])
            if count.total():
                parts = ", ".join(f"{count[state]:,} {state}" for state in states)
                lines.append(f"{table.capitalize()}: {count.total():,} ({parts}).")
        return lines


@dataclass
class Import:
    """One batch on its way in. The jobs and candidates that it is `replacing` go in the same step."""

    database: Database
    batch: Batch
    test_set: bool = False
    restore_erased: bool = False
    replacing: dict[str, set[str]] = field(default_factory=dict)

    def store(self, progress: Progress) -> ImportReport:
        """Work out every row, which is slow, and only then lock the database to write those that changed."""
        self._counts: dict[str, Counter[str]] = {name: Counter() for name in ("jobs", "candidates", "applications")}
        self._erased: set[str] = set()
        with self.database.transaction() as connection:
            changed = deque([*self._jobs(connection), *self._candidates(connection, progress)])
            changed += self._applications(connection)
        progress("Saving", 0, 1)
        problems = [(problem, key) for problem, key in self.batch.problems if key not in self._erased]
        with self.database.transaction(write=True) as connection:
            self._write_problems(connection, problems, changed)
            self._write(connection, changed)
            self._write_files(connection)
            append_event(connection, "import", counts=self._counts)
        if self._erased:
            self.batch.notes.append("People who were erased earlier were left out. They come back only if you ask.")
        return ImportReport(self._counts, [problem for problem, _ in problems], self.batch.notes)

    def _jobs(self, connection: sqlite3.Connection) -> Iterator[tuple[str, Row]]:
        for job_id, arrived in self.batch.jobs.items():
            held = self._held(connection, "jobs", job_id=job_id)
            row = {"job_id": job_id} | job_record(held, arrived)
            yield from self._tally("jobs", held, row, "" if row["text"] else "needing attention")

    def _candidates(self, connection: sqlite3.Connection, progress: Progress) -> Iterator[tuple[str, Row]]:
        batch, tombstones = self.batch, Tombstones(connection)
        troubled = {key for _, key in batch.problems}
        read_elsewhere = read_through_merges(connection)
        read_elsewhere |= {row for loose, row in batch.merges.items() if self._has_text(connection, loose)}
        digests: dict[str, list[str]] = {}
        for kind, owner, file in batch.files:
            digests.setdefault(owner if kind == "candidates" else "", []).append(file.digest)
        pairs = ((self._held(connection, "candidates", candidate_id=key), new) for key, new in batch.candidates.items())
        records = candidate_records(pairs, len(batch.candidates))
        for done, (key, (held, record)) in enumerate(zip(batch.candidates, records, strict=True)):
            progress("Reading résumés", done, len(batch.candidates))
            row = {"candidate_id": key} | record
            if not held and not self.restore_erased and tombstones.cover(row, digests.get(key, [])):
                self._erased.add(key)
                self._counts["candidates"][ERASED] += 1
            elif row.get("merged_into") or key in batch.merges:
                yield from self._tally("candidates", held, row, "merged")
            else:
                is_unread = not row["text"] and key not in read_elsewhere
                yield from self._tally("candidates", held, row, "needing attention" * (is_unread or key in troubled))

    def _has_text(self, connection: sqlite3.Connection, key: str) -> bool:
        return bool(self._held(connection, "candidates", candidate_id=key).get("text"))

    def _applications(self, connection: sqlite3.Connection) -> Iterator[tuple[str, Row]]:
        stages = Stages(self.batch.mappings.stages)
        for (job_id, candidate_id), arrived in self.batch.applications.items():
            if candidate_id in self._erased:
                self._counts["applications"][ERASED] += 1
                continue
            key = {"job_id": job_id, "candidate_id": candidate_id}
            held = self._held(connection, "applications", **key)
            row: Row = key | application_record(held, arrived, stages)
            yield from self._tally("applications", held, row | {"is_test": self.test_set or held.get("is_test", 0)})

    def _held(self, connection: sqlite3.Connection, table: str, **key: str) -> Row:
        query = f"SELECT * FROM {table} WHERE {' AND '.join(f'{column} = :{column}' for column in key)}"
        return dict(connection.execute(query, key).fetchone() or {})

    def _tally(self, table: str, held: Row, row: Row, state: str = "") -> Iterator[tuple[str, Row]]:
        same = row | {"source": ""} == held | {"source": ""}  # the same text in other markup is no news
        self._counts[table][state or ("unchanged" if same else "updated" if held else "added")] += 1
        if not same:
            yield table, row

    def _write(self, connection: sqlite3.Connection, changed: deque[tuple[str, Row]]) -> None:
        if not changed and not self.batch.merges:
            return
        for table, keys in self.replacing.items():
            connection.execute(f"DELETE FROM {table} WHERE {table.removesuffix('s')}_id IN {LISTED}", [listed(keys)])
        if replaced := self.replacing.get("candidates"):
            query = f"UPDATE candidates SET merged_into = '' WHERE merged_into IN {LISTED}"
            connection.execute(query, [listed(replaced)])
        revision = increment(connection, "revision")
        while changed:  # let go of each row, as writing a text leaves a second copy of it in memory
            table, row = changed.popleft()
            upsert(connection, table, {"revision": revision} | row if table == "applications" else row)
        merges = [(kept, other) for other, kept in self.batch.merges.items() if kept not in self._erased]
        connection.executemany("UPDATE candidates SET merged_into = ? WHERE candidate_id = ?", merges)

    def _write_files(self, connection: sqlite3.Connection) -> None:
        batch = self.batch
        files = [entry for entry in batch.files if entry[0] == "jobs" or entry[1] not in self._erased]
        for kind, owner, file in files:
            if batch.spool and (content := batch.spool.get(file.digest)) is not None:
                read = file.content if isinstance(file.content, Document) else Document("")
                original = [file.digest, read.scanned, read.hidden, read.text, content]
                connection.execute("INSERT OR IGNORE INTO originals VALUES (?, ?, ?, ?, ?)", original)
                connection.execute(
                    "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", [kind, owner, file.path, file.digest]
                )

    def _write_problems(
        self, connection: sqlite3.Connection, problems: list[tuple[Problem, str]], changed: Iterable[tuple[str, Row]]
    ) -> None:
        """A new résumé for a person, or a new try at a path, settles what was wrong before."""
        batch, settled = self.batch, f"candidate_id IN {LISTED} OR (candidate_id = '' AND path IN {LISTED})"
        updated = (row["candidate_id"] for table, row in changed if table == "candidates")
        people = [key for key in updated if batch.candidates[key].keys() & {"document", "resume"}]
        paths = [*batch.tables, *(file.path for _, _, file in batch.files)]
        connection.execute(f"DELETE FROM problems WHERE NOT dismissed AND ({settled})", [listed(people), listed(paths)])
        rows = [(key, problem.path, problem.reason, problem.fix) for problem, key in problems]
        connection.executemany("INSERT OR IGNORE INTO problems VALUES (?, ?, ?, ?, 0)", rows)
