"""Check tables and gather their rows into jobs, candidates and applications."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.dates import iso_dates
from matcher.intake.tables import Table
from matcher.outcomes import GAINS, PENDING

Fields = dict[str, str]
"""What the files say about one record. An empty cell says nothing, so it is left out."""

PREVIEW_ROWS, PREVIEW_CHARACTERS = 20, 300
JOB_COLUMNS = {"job_title": "title", "job_description": "description"}
CANDIDATE_COLUMNS = {"candidate_name": "name", "candidate_resume": "resume"}


@dataclass
class Batch:
    """Everything in one import, before it is cleaned and stored."""

    jobs: dict[str, Fields] = field(default_factory=dict)
    candidates: dict[str, Fields] = field(default_factory=dict)
    applications: dict[tuple[str, str], Fields] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    previews: list[tuple[str, pd.DataFrame]] = field(default_factory=list)
    """The name and the first rows of each table."""

    def outcome_counts(self) -> Counter[str]:
        """Count the applications by outcome."""
        return Counter(fields.get("outcome", PENDING) for fields in self.applications.values())


def gather(tables: Iterable[Table]) -> Batch:
    """Gather tables of any of the accepted layouts. A later table updates an earlier one."""
    batch = Batch()
    for table in tables:
        _check_layout(table)
        batch.previews.append((table.name, table.rows.head(PREVIEW_ROWS).map(lambda cell: cell[:PREVIEW_CHARACTERS])))
        if "job_id" in table.rows:
            _gather_records(table, "job_id", JOB_COLUMNS, batch.jobs, batch.notes)
        if "candidate_id" in table.rows:
            _gather_records(table, "candidate_id", CANDIDATE_COLUMNS, batch.candidates, batch.notes)
        if "job_id" in table.rows and "candidate_id" in table.rows:
            _gather_applications(table, batch)
        if table.ignored_columns:
            batch.notes.append(f"{table.name}: columns not used: {', '.join(table.ignored_columns)}.")
    return batch


def _check_layout(table: Table) -> None:
    columns = set(table.rows.columns)
    needs = {"job_id": {*JOB_COLUMNS, "label"}, "candidate_id": {"candidate_resume", "label"}}
    for key, dependants in needs.items():
        if key not in columns and (present := sorted(columns & dependants)):
            raise MatcherError(f"{table.name} has a {present[0]} column but no {key} column.")
    if "candidate_id" not in columns and not columns & JOB_COLUMNS.keys():
        raise MatcherError(f"{table.name} has a job_id column but no job_description or candidate_id column.")
    if "job_id" not in columns and not columns & CANDIDATE_COLUMNS.keys():
        raise MatcherError(f"{table.name} has a candidate_id column but no candidate_resume or job_id column.")
    if table.rows.empty:
        raise MatcherError(f"{table.name} has a header but no rows.")
    for key in sorted(columns & needs.keys()):
        for row, value in table.rows[key].items():
            if not value or not value.isprintable():
                fault = "holds a line break or a control character" if value else "is empty"
                raise MatcherError(f"{table.name}, row {row}: {key} {fault}.")


def _gather_records(
    table: Table, key: str, columns: dict[str, str], records: dict[str, Fields], notes: list[str]
) -> None:
    for record_id in table.rows[key]:
        records.setdefault(record_id, {})
    for column in (column for column in columns if column in table.rows):
        cells = table.rows.loc[table.rows[column] != "", [key, column]]
        versions = cells.drop_duplicates()
        if len(clashes := versions.loc[versions.duplicated(key), key].unique()):
            notes.append(
                f"{table.name}: {column} differs between rows with the same {key} "
                f"({len(clashes):,} in all, such as {clashes[0]}); the last row was used."
            )
        for record_id, value in cells.itertuples(index=False):
            records[record_id][columns[column]] = value


def _gather_applications(table: Table, batch: Batch) -> None:
    rows = table.rows.reindex(columns=["job_id", "candidate_id", "label", "applied_on"], fill_value="")
    rows["label"] = [_outcome(label, f"{table.name}, row {row}") for row, label in rows["label"].items()]
    rows["applied_on"] = iso_dates(rows["applied_on"], table.name)
    if repeats := rows.duplicated(["job_id", "candidate_id"]).sum():
        batch.notes.append(
            f"{table.name}: some rows repeat a job and a candidate ({repeats:,} in all); the furthest outcome was used."
        )
    furthest_last = rows.sort_values("label", key=lambda labels: labels.map(GAINS), na_position="first")
    for job_id, candidate_id, outcome, applied_on in furthest_last.itertuples(index=False):
        fields = {"outcome": outcome, "applied_on": applied_on}
        application = batch.applications.setdefault((job_id, candidate_id), {})
        application.update({name: value for name, value in fields.items() if value})


def _outcome(label: str, where: str) -> str:
    outcome = re.sub(r"[\s-]+", "_", label.lower())
    if outcome and outcome not in GAINS:
        raise MatcherError(f"{where}: the label '{label[:40]}' is not one of {', '.join(GAINS)} or empty.")
    return outcome
