"""Gather the rows of an import's tables into jobs, candidates and applications."""

from datetime import date

from matcher.errors import MatcherError
from matcher.intake.delivery import Contents, unusable_table
from matcher.intake.linking.batch import Applicant, Batch
from matcher.intake.linking.candidate_ids import CandidateIds
from matcher.intake.linking.conflicts import Answers, Conflicts
from matcher.intake.linking.held_records import HeldRecords
from matcher.intake.linking.job_ids import JobIds
from matcher.intake.linking.rows import Row, rows_of
from matcher.intake.linking.table_notes import notes_on
from matcher.intake.resumes import Resume
from matcher.intake.tables.columns import JOB_ROLES, PERSON_ROLES
from matcher.intake.tables.table import Table


def gather(contents: Contents, known: HeldRecords, job_id: str | None = None, answers: Answers | None = None) -> Batch:
    """Gather the tables, each whole or not at all. People whose row names no job apply for `job_id`, if given."""
    batch = Batch(Conflicts(answers or Answers()), notes=list(contents.notes))
    batch.problems += [(problem, "") for problem in contents.problems]
    jobs, people = JobIds(known, batch.conflicts), CandidateIds(known, batch.conflicts)
    for table in sorted(contents.tables, key=_turn):
        try:
            batch.notes += notes_on(table, contents.files, job_id)
            rows = list(rows_of(table))
            _check_subjects(table, rows, job_id)
            jobs.assign(rows)
            for row in rows if job_id and table.has(PERSON_ROLES) else []:
                if not row.job_id:
                    row.job_id = job_id or ""
                    row.application |= {} if row.date else applying_today()
            people.assign(rows)
        except MatcherError as error:
            if not table.optional:
                raise
            batch.problems.append((unusable_table(table.name, error), ""))
        else:
            _add(batch, table, rows)
    return batch


def applying_today() -> dict[str, str]:
    """Return the application of someone who is imported for a job, with no date of their own."""
    return {"received_on": date.today().isoformat()}


def _turn(table: Table) -> tuple[bool, bool]:
    """Put first the tables that the rows of others refer to: those of only jobs or only people, and those with IDs."""
    return table.has(JOB_ROLES) and table.has(PERSON_ROLES), not table.has({"job_id", "candidate_id"})


def _check_subjects(table: Table, rows: list[Row], default_job: str | None) -> None:
    has_jobs, has_people = table.has(JOB_ROLES), table.has(PERSON_ROLES)
    for row in rows:
        has_outcome = row.application.get("outcome")
        is_vacancy = row.job and not row.person and not has_outcome  # a job for which nobody has applied yet
        if has_people and not row.names_somebody() and not is_vacancy:
            raise MatcherError(f"{row.where} has no candidate_id, name or email.")
        names_job = row.job_id or row.job or (default_job and has_people)
        if has_jobs and not names_job and (not has_people or has_outcome):
            raise MatcherError(f"{row.where} has no job_id or job title.")


def _add(batch: Batch, table: Table, rows: list[Row]) -> None:
    rewritten, repeats, has_jobs = set(), 0, table.has(JOB_ROLES)
    for row in rows:
        described = row.job if not row.candidate_id else row.application if has_jobs and row.job_id else row.person
        described.update(row.other_columns)
        if row.job_id:
            job = batch.jobs.setdefault(row.job_id, {})
            if "description" in job and job["description"] != row.job.get("description", job["description"]):
                rewritten.add(row.job_id)
            job.update(row.job)
        if row.candidate_id:
            _add_person(batch.candidates[row.candidate_id], row)
        if row.job_id and row.candidate_id:
            repeats += (row.job_id, row.candidate_id) in batch.applications
            batch.add_application(row.job_id, row.candidate_id, row.application)
    batch.paths.append(table.name)
    if rewritten:
        batch.notes.append(
            f"{table.name}: the advert differs between rows with the same job ID ({len(rewritten):,} in all, such as "
            f"{min(rewritten)}); the last row was used."
        )
    if repeats:
        batch.notes.append(
            f"{table.name}: some rows repeat a job and a candidate ({repeats:,} of {len(rows):,}); "
            "the furthest outcome was used."
        )


def _add_person(applicant: Applicant, row: Row) -> None:
    applicant.update(row.person, row.date)
    applicant.applications.add((row.job_id, row.date))
    if row.resume:
        applicant.resumes.append(Resume(row.resume, row.date, is_cell=True))
    if row.file_name:
        applicant.file_names[row.file_name] = max(row.date, applicant.file_names.get(row.file_name, ""))
    if row.consent is not None:
        applicant.consents.add((row.consent, row.date))
