"""Gather the rows of an import's tables into jobs, candidates and applications."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from matcher.errors import MatcherError
from matcher.intake.batch import Batch
from matcher.intake.columns import DEMOGRAPHIC, JOB_ROLES, KEPT, PERSON_ROLES
from matcher.intake.delivery import Delivery, unusable_table
from matcher.intake.identities import Identities
from matcher.intake.known import Fields, Known
from matcher.intake.mappings import Mappings
from matcher.intake.tables import Table

JOB_FIELDS = {"job_title": "title", "job_description": "description", "job_file": "file"}
PERSON_FIELDS = {"candidate_name": "name", "candidate_resume": "resume"}
PERSON_FIELDS |= {role: role for role in ("email", "resume_file", "consent")}


@dataclass(frozen=True)
class _Entry:
    """What one row says. An ID is empty where the row names no job, or nobody."""

    job_id: str
    job: Fields
    candidate_id: str
    person: Fields
    application: Fields


def gather(delivery: Delivery, mappings: Mappings, known: Known, job_id: str | None = None) -> Batch:
    """Gather the tables, each whole or not at all. People whose row names no job apply for `job_id`, if given."""
    contents = delivery.contents(mappings)
    batch = Batch(contents.mappings, delivery.spool, notes=contents.notes)
    batch.problems += [(problem, "") for problem in contents.problems]
    identities = Identities(known)
    for table in sorted(contents.tables, key=_turn):
        try:
            batch.notes += _notes_on_outcomes(table, job_id)
            entries = list(_entries(table, identities, job_id or ""))
        except MatcherError as error:
            if not table.optional:
                raise
            batch.problems.append((unusable_table(table.name, error), ""))
        else:
            _add(batch, table.name, entries)
    return batch


def _turn(table: Table) -> tuple[bool, bool]:
    """Put first the tables that the rows of others refer to: those of only jobs or only people, and those with IDs."""
    roles = set(table.rows.columns)
    return bool(roles & JOB_ROLES and roles & PERSON_ROLES), roles.isdisjoint({"job_id", "candidate_id"})


def _notes_on_outcomes(table: Table, default_job: str | None) -> list[str]:
    """Refuse labels that belong to no application. A status may be a general one, so it only gets a note."""
    has_applications = table.has(PERSON_ROLES) and (table.has(JOB_ROLES) or default_job)
    if table.rows["outcome"].isna().all():
        kept = ", ".join(name.removeprefix(KEPT) for name in table.rows.columns if name.startswith(KEPT))[:200]
        note = f"{table.name} gave no outcomes. If one of its other columns holds stages, map it: {kept}."
        return [note] if has_applications and kept else []
    if has_applications:
        return []
    if table.rows["reached"].isna().all():
        lacking = "job_id" if table.has(PERSON_ROLES) else "candidate_id"
        raise MatcherError(f"{table.name} has a label column but no {lacking} column.")
    return [f"{table.name} names no job, so its stages were not used; choose a job to import it for."]


def _entries(table: Table, identities: Identities, default_job: str) -> Iterator[_Entry]:
    has_jobs, has_people = table.has(JOB_ROLES), table.has(PERSON_ROLES)
    for number, row in zip(table.rows.index, table.rows.to_dict("records"), strict=True):
        cells = {str(role): cell for role, cell in row.items() if isinstance(cell, str)}
        where = f"{table.name}, row {number}"
        job, person, application = _split(cells)
        job_id = identities.job(cells.get("job_id", ""), job, where) or (default_job if has_people else "")
        candidate_id = identities.candidate(cells.get("candidate_id", ""), person, where)

        is_vacancy = job and not person and not cells.get("outcome")  # a job for which nobody has applied yet
        if has_people and not candidate_id and not is_vacancy:
            raise MatcherError(f"{where} has no candidate_id, name or email.")
        if has_jobs and not job_id and (not has_people or cells.get("outcome")):
            raise MatcherError(f"{where} has no job_id or job title.")

        described_by_other_columns = job if not candidate_id else application if has_jobs and job_id else person
        described_by_other_columns.update(_prefixed(cells, KEPT))
        person["origin"] = "id" if cells.get("candidate_id") else "row"
        if "consent" in cells:
            person["asked_consent"] = "yes"
        yield _Entry(job_id, job, candidate_id, person, application)


def _split(cells: Fields) -> tuple[Fields, Fields, Fields]:
    """Return what a row says of the job, of the person, and of the application."""
    outcome = {name: cells[name] for name in ("outcome", "reached") if name in cells}  # empty means pending here
    return (
        _fields(cells, JOB_FIELDS),
        _fields(cells, PERSON_FIELDS) | _prefixed(cells, DEMOGRAPHIC),
        _fields(cells, {"applied_on": "applied_on"}) | outcome,
    )


def _add(batch: Batch, name: str, entries: list[_Entry]) -> None:
    rewritten, repeats = set(), 0
    for entry in entries:
        if entry.job_id:
            if _rewrites(batch.jobs.get(entry.job_id, {}), entry.job, "description"):
                rewritten.add(entry.job_id)
            batch.add_job(entry.job_id, entry.job)
        if entry.candidate_id:
            if _rewrites(batch.candidates.get(entry.candidate_id, {}), entry.person, "resume"):
                rewritten.add(entry.candidate_id)
            batch.add_candidate(entry.candidate_id, entry.person)
        if entry.job_id and entry.candidate_id:
            repeats += (entry.job_id, entry.candidate_id) in batch.applications
            batch.add_application(entry.job_id, entry.candidate_id, entry.application)
    batch.tables.append(name)
    if rewritten:
        batch.notes.append(
            f"{name}: the text differs between rows with the same ID ({len(rewritten):,} in all, such as "
            f"{min(rewritten)}); the last row was used."
        )
    if repeats:
        batch.notes.append(
            f"{name}: some rows repeat a job and a candidate ({repeats:,} of {len(entries):,}); "
            "the furthest outcome was used."
        )


def _rewrites(held: Fields, arrived: Fields, text: str) -> bool:
    return text in held and text in arrived and held[text] != arrived[text]


def _fields(cells: Fields, names: Mapping[str, str]) -> Fields:
    return {name: cells[role] for role, name in names.items() if cells.get(role)}


def _prefixed(cells: Fields, prefix: str) -> Fields:
    return {name: cell for name, cell in cells.items() if cell and name.startswith(prefix)}
