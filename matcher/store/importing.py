"""Write one import to the database, whole or not at all."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from matcher.intake.batch import Batch, Fields
from matcher.intake.records import candidate_record, job_record
from matcher.outcomes import PENDING
from matcher.progress import Progress
from matcher.store.database import Database
from matcher.store.settings import increment

Row = dict[str, Any]
KEYS = {"jobs": ["job_id"], "candidates": ["candidate_id"], "applications": ["job_id", "candidate_id"]}


@dataclass(frozen=True)
class ImportReport:
    """How many jobs, candidates and applications were added, updated and unchanged."""

    counts: dict[str, Counter[str]]
    notes: list[str]

    def lines(self) -> list[str]:
        """Return one sentence for each kind of record in the import."""
        return [
            f"{table.capitalize()}: {count['added']:,} added, {count['updated']:,} updated, "
            f"{count['unchanged']:,} unchanged."
            for table, count in self.counts.items()
            if count.total()
        ]


def store_batch(
    database: Database, batch: Batch, *, test_set: bool, progress: Progress, replace: bool = False
) -> ImportReport:
    """Merge a batch into the workspace, or put it in the place of all that is there."""

    def application_record(held: Row, arrived: Fields) -> Row:
        blank = {"outcome": PENDING, "applied_on": "", "is_test": 0}
        return blank | held | arrived | ({"is_test": 1} if test_set else {})

    sources: dict[str, tuple[Mapping[Any, Fields], Callable[[Row, Fields], Row]]] = {
        "jobs": ({(key,): fields for key, fields in batch.jobs.items()}, job_record),
        "candidates": ({(key,): fields for key, fields in batch.candidates.items()}, candidate_record),
        "applications": (batch.applications, application_record),
    }
    counts: dict[str, Counter[str]] = {table: Counter() for table in sources}
    changed: list[tuple[str, Row]] = []
    # Cleaning is slow, so it holds off other imports only; the database is locked just for the write.
    with database.locks.named("import"):
        with database.transaction() as connection:
            for table, (records, merge) in sources.items():
                for done, (key, arrived) in enumerate(records.items()):
                    if done % 100 == 0:
                        progress(f"Reading {table}", done, len(records))
                    held = {} if replace else _held(connection, table, key)
                    row = held
                    if arrived or not held or table == "applications":
                        row = dict(zip(KEYS[table], key, strict=True)) | merge(held, arrived)
                    counts[table]["unchanged" if row == held else "updated" if held else "added"] += 1
                    if row != held:
                        changed.append((table, row))
        _write(database, changed, replace)
    return ImportReport(counts, batch.notes)


def _held(connection: sqlite3.Connection, table: str, key: tuple[str, ...]) -> Row:
    condition = " AND ".join(f"{column} = ?" for column in KEYS[table])
    return dict(connection.execute(f"SELECT * FROM {table} WHERE {condition}", key).fetchone() or {})


def _write(database: Database, changed: list[tuple[str, Row]], replace: bool) -> None:
    if not changed:
        return
    with database.transaction(write=True) as connection:
        for table in KEYS if replace else ():
            connection.execute(f"DELETE FROM {table}")
        for table, row in changed:
            columns, values = ", ".join(row), ", ".join(f":{column}" for column in row)
            connection.execute(
                f"INSERT INTO {table} ({columns}) VALUES ({values}) ON CONFLICT DO UPDATE SET ({columns}) = ({values})",
                row,
            )
        increment(connection, "revision")
