"""Point out what a table may hold that the import is not using."""

from collections.abc import Sequence

from matcher.errors import MatcherError
from matcher.intake.delivery import File
from matcher.intake.filenames import path_parts
from matcher.intake.tables.columns import JOB_ROLES, KEPT, PERSON_ROLES, ROLES
from matcher.intake.tables.table import Table

ROWS_SAMPLED = 200


def notes_on(table: Table, files: Sequence[File], default_job: str | None) -> list[str]:
    """Return the notes, or refuse a table whose labels belong to no application."""
    on_columns = _notes_on_file_names(table, files) or _notes_on_other_columns(table, default_job)
    return on_columns + _notes_on_outcomes(table, default_job)


def _notes_on_file_names(table: Table, files: Sequence[File]) -> list[str]:
    """Point out a column that names the CVs which came with the table, but is not known to."""
    if table.has({"resume_file"}) or not files:
        return []
    names = {path_parts(file.path)[-1] for file in files}
    return [
        f"In {table.name}, the column {header} names some of these files. If they are the CVs, "
        f"give it the role '{ROLES['resume_file']}' (resume_file)."
        for header in _other_columns(table)
        if any(names.intersection(path_parts(cell)[-1:]) for cell in table.rows[KEPT + header][:ROWS_SAMPLED])
    ]


def _notes_on_other_columns(table: Table, default_job: str | None) -> list[str]:
    others = ", ".join(_other_columns(table))[:200]
    if others and _has_applications(table, default_job) and table.rows["outcome"].isna().all():
        return [f"{table.name} gave no outcomes. If one of its other columns holds stages or IDs, map it: {others}."]
    return []


def _other_columns(table: Table) -> list[str]:
    return [name.removeprefix(KEPT) for name in table.rows.columns if name.startswith(KEPT)]


def _has_applications(table: Table, default_job: str | None) -> bool:
    return table.has(PERSON_ROLES) and (table.has(JOB_ROLES) or bool(default_job))


def _notes_on_outcomes(table: Table, default_job: str | None) -> list[str]:
    """Refuse labels that belong to no application. A status may be a general one, so it only gets a note."""
    if table.rows["outcome"].isna().all() or _has_applications(table, default_job):
        return []
    if table.rows["reached"].isna().all():
        lacking = "job_id" if table.has(PERSON_ROLES) else "candidate_id"
        raise MatcherError(f"{table.name} has a label column but no {lacking} column.")
    return [f"{table.name} names no job, so its stages were not used; choose a job to import it for."]
