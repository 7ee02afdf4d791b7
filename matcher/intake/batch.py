"""Gather the rows of an import into jobs, candidates and applications."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from matcher.errors import MatcherError
from matcher.intake.columns import DEMOGRAPHIC, JOB_ROLES, KEPT, PERSON_ROLES
from matcher.intake.delivery import Delivery, File, Spool, unusable_table
from matcher.intake.identities import Identities
from matcher.intake.known import Fields, Known
from matcher.intake.mappings import Mappings
from matcher.intake.sources import Problem
from matcher.intake.tables import NeedsAnswerError, Table, read_table
from matcher.outcomes import GAINS, PENDING

JOB_FIELDS = {"job_title": "title", "job_description": "description", "job_file": "file"}
PERSON_FIELDS = {"candidate_name": "name", "candidate_resume": "resume"}
PERSON_FIELDS |= {role: role for role in ("email", "resume_file", "consent")}


@dataclass
class Batch:
    """Everything in one import, before it is cleaned and stored."""

    mappings: Mappings = field(default_factory=Mappings)
    spool: Spool | None = None
    jobs: dict[str, Fields] = field(default_factory=dict)
    candidates: dict[str, Fields] = field(default_factory=dict)
    applications: dict[tuple[str, str], Fields] = field(default_factory=dict)
    files: list[tuple[str, str, File]] = field(default_factory=list)
    """Each file with its owner: 'jobs' or 'candidates', and an ID."""
    merges: dict[str, str] = field(default_factory=dict)
    """CVs that were imported on their own, and the rows that have now claimed them."""
    problems: list[tuple[Problem, str]] = field(default_factory=list)
    """Each with the ID of the candidate whom it concerns, if any."""
    tables: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def outcome_counts(self) -> Counter[str]:
        """Count the applications by outcome."""
        return Counter(fields.get("outcome", PENDING) for fields in self.applications.values())


def gather(delivery: Delivery, mappings: Mappings, known: Known, job_id: str | None = None) -> Batch:
    """Gather the tables. People whose table names no job apply for `job_id`, if that is given."""
    batch = Batch(mappings, delivery.spool, problems=[(problem, "") for problem in delivery.problems])
    tables = []
    for sheet in delivery.sheets:
        if not sheet.headers:
            batch.notes.append(f"{sheet.name} has no columns that Matcher knows, and was left out.")
            continue
        try:
            tables.append(read_table(sheet, mappings))
        except MatcherError as error:
            if isinstance(error, NeedsAnswerError) or not sheet.optional:
                raise
            batch.problems.append((unusable_table(sheet.name, error), ""))
    identities = Identities(known)
    # Tables of only jobs or only people come first, so that the rows of the others can refer to them.
    for table in sorted(tables, key=lambda table: _has(table, JOB_ROLES) and _has(table, PERSON_ROLES)):
        _gather_table(table, batch, identities, job_id)
    return batch


def _gather_table(table: Table, batch: Batch, identities: Identities, default_job: str | None) -> None:
    has_jobs, has_people = _has(table, JOB_ROLES), _has(table, PERSON_ROLES)
    if table.rows["outcome"].notna().any() and not (has_people and (has_jobs or default_job)):
        _refuse_or_note_outcomes(table, batch, has_people)
    applications: dict[tuple[str, str], Fields] = {}
    changed: set[str] = set()
    for number, row in zip(table.rows.index, table.rows.to_dict("records"), strict=True):
        cells = {str(role): cell for role, cell in row.items() if isinstance(cell, str)}
        where = f"{table.name}, row {number}"
        job, person = _fields(cells, JOB_FIELDS), _fields(cells, PERSON_FIELDS) | _prefixed(cells, DEMOGRAPHIC)
        job_id = identities.job(cells.get("job_id", ""), job, where) or default_job
        candidate_id = identities.candidate(cells.get("candidate_id", ""), person, where)
        if not (candidate_id if has_people else job_id) and not (job and not person and not cells.get("outcome")):
            raise MatcherError(f"{where} has no {'candidate_id, name or email' if has_people else 'job_id or title'}.")
        if has_jobs and not job_id and cells.get("outcome"):
            raise MatcherError(f"{where} has an outcome but no job_id or job title.")
        kept = _prefixed(cells, KEPT)
        if job_id:
            _update(batch.jobs, job_id, job | ({} if candidate_id else kept), changed)
        if candidate_id:
            origin = {"origin": "id" if cells.get("candidate_id") else "row"}
            _update(batch.candidates, candidate_id, origin | person | ({} if has_jobs and job_id else kept), changed)
        if job_id and candidate_id:
            arrived: Fields = {name: cells[name] for name in ("outcome", "reached") if name in cells}
            arrived |= _fields(cells, {"applied_on": "applied_on"}) | (kept if has_jobs else {})
            held = applications.get((job_id, candidate_id), {})
            applications[job_id, candidate_id] = arrived | held if _gain(held) > _gain(arrived) else held | arrived
    for key, fields in applications.items():
        batch.applications.setdefault(key, {}).update(fields)
    batch.tables.append(table.name)
    if changed:
        batch.notes.append(
            f"{table.name}: the text differs between rows with the same ID ({len(changed):,} in all, such as "
            f"{min(changed)}); the last row was used."
        )
    if 0 < len(applications) < len(table.rows):
        batch.notes.append(
            f"{table.name}: {len(table.rows):,} rows gave {len(applications):,} applications. Where rows repeat a "
            "job and a candidate, the furthest outcome was used."
        )


def _refuse_or_note_outcomes(table: Table, batch: Batch, has_people: bool) -> None:
    if table.rows["reached"].isna().all():  # labels were meant to be learned from; a status may be a general one
        lacking = "job_id" if has_people else "candidate_id"
        raise MatcherError(f"{table.name} has a label column but no {lacking} column.")
    batch.notes.append(f"{table.name} names no job, so its stages were not used; choose a job to import it for.")


def _has(table: Table, roles: set[str]) -> bool:
    return not roles.isdisjoint(table.rows.columns)


def _fields(cells: Fields, names: Mapping[str, str]) -> Fields:
    return {name: cells[role] for role, name in names.items() if cells.get(role)}


def _prefixed(cells: Fields, prefix: str) -> Fields:
    return {name: cell for name, cell in cells.items() if cell and name.startswith(prefix)}


def _gain(application: Fields) -> int:
    return GAINS.get(application.get("outcome", PENDING), -1)


def _update(records: dict[str, Fields], key: str, arrived: Fields, changed: set[str]) -> None:
    held = records.setdefault(key, {})
    if any(held.get(text, arrived[text]) != arrived[text] for text in arrived.keys() & {"description", "resume"}):
        changed.add(key)
    held.update(arrived | {"origin": "id"} if held.get("origin") == "id" else arrived)
