"""What one row of a table says of a job, of a person and of an application."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from matcher.errors import MatcherError
from matcher.intake.attachments import is_placeholder
from matcher.intake.cleaning import plain_text
from matcher.intake.identity import name_and_email
from matcher.intake.records import Fields, digest
from matcher.intake.spelling import letters
from matcher.intake.tables.columns import DEMOGRAPHIC, KEPT
from matcher.intake.tables.table import Table

MAX_ID_CHARACTERS = 500
JOB_FIELDS = {"job_title": "title", "job_description": "description", "job_file": "file"}
PERSON_FIELDS = {"candidate_name": "name", "email": "email", "phone": "phone"}


@dataclass(eq=False)
class Row:
    """The IDs are at first as the table gives them, and then those of the records that the row is about."""

    where: str
    job_id: str
    job: Fields
    candidate_id: str
    person: Fields
    application: Fields
    resume: str
    file_name: str
    consent: str | None
    """None where the table does not ask."""
    other_columns: Fields

    @property
    def date(self) -> str:
        """The day of the application, if the row has one."""
        return self.application.get("applied_on", "")

    @property
    def name_words(self) -> frozenset[str]:
        """The words of the person's name."""
        return words_of_name(self.person.get("name", ""))

    @cached_property
    def resume_text(self) -> str:
        """The résumé without its markup. This is slow, and few rows need it to be told apart."""
        return plain_text(self.resume)

    def names_somebody(self) -> bool:
        """Tell whether the row has anything that a person can be known by."""
        return bool(self.candidate_id or self.name_words or self.person.get("email") or self.resume or self.file_name)

    def name_and_email(self) -> tuple[str, str]:
        """Return who the row is about, by its columns or else by its résumé."""
        stated = self.person.get("name", ""), self.person.get("email", "")
        return stated if any(stated) else name_and_email(self.resume_text)


def rows_of(table: Table) -> Iterator[Row]:
    """Split each row by its subjects."""
    for number, record in zip(table.rows.index, table.rows.to_dict("records"), strict=True):
        cells = {str(role): cell for role, cell in record.items() if isinstance(cell, str)}
        where, resume = f"{table.name}, row {number}", cells.get("candidate_resume", "")
        outcome = {name: cells[name] for name in ("outcome", "reached") if name in cells}  # empty means pending here
        yield Row(
            where,
            job_id=_checked_id(cells, "job_id", where),
            job=_renamed(cells, JOB_FIELDS),
            candidate_id=_checked_id(cells, "candidate_id", where),
            person=_renamed(cells, PERSON_FIELDS) | _prefixed(cells, DEMOGRAPHIC),
            application=_renamed(cells, {"applied_on": "applied_on"}) | outcome,
            resume="" if is_placeholder(resume) else resume,
            file_name=cells.get("resume_file", ""),
            consent=cells.get("consent"),
            other_columns=_prefixed(cells, KEPT),
        )


def words_of_name(name: str) -> frozenset[str]:
    """Keep initials and digits: 'Anna K.' is not 'Anna M.', and 'Candidate 1' is not 'Candidate 2'."""
    return frozenset(map(letters, re.findall(r"[^\W_]+", name)))


def derived_id(kind: str, *parts: str) -> str:
    """Make a stable ID from a row's content."""
    return f"{kind}-{digest(chr(0).join(parts))[:12]}"


def _checked_id(cells: Fields, role: str, where: str) -> str:
    given = cells.get(role, "")
    if len(given) > MAX_ID_CHARACTERS or not given.replace("\xa0", " ").isprintable():
        raise MatcherError(f"{where}: {role} holds a line break or a control character, or is far too long.")
    return given


def _renamed(cells: Fields, names: Mapping[str, str]) -> Fields:
    return {name: cells[role] for role, name in names.items() if cells.get(role)}


def _prefixed(cells: Fields, prefix: str) -> Fields:
    return {name: cell for name, cell in cells.items() if cell and name.startswith(prefix)}
