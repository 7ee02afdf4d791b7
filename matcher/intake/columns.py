"""Recognise an export's columns from their headers."""

import re
from collections.abc import Sequence

SPELLINGS = {
    "job_id": [],
    "job_title": [],
    "job_description": [],
    "candidate_id": [],
    "candidate_name": ["name", "full_name"],
    "candidate_resume": ["resume", "résumé"],
    "label": ["outcome"],
    "applied_on": ["applied_at", "application_date"],
}


def _letters(header: str) -> str:
    return re.sub(r"[\W_]", "", header).casefold()


_COLUMNS = {_letters(spelling): name for name, others in SPELLINGS.items() for spelling in (name, *others)}


def recognise(headers: Sequence[str]) -> list[str | None]:
    """Name the column behind each header, whatever its case and punctuation; None where it is not ours."""
    # An exact name wins over a loose one: beside `candidate_name`, a `name` column is something else.
    exact = {_letters(header) for header in headers}
    columns = []
    for letters in map(_letters, headers):
        name = _COLUMNS.get(letters)
        outranked = name is not None and letters != _letters(name) and _letters(name) in exact
        columns.append(None if outranked else name)
    return columns
