"""Recognise an export's columns from their headers."""

import re
from collections.abc import Mapping, Sequence

from matcher.intake.spelling import letters, word_lists

ROLES = {
    "job_id": "Job ID",
    "job_title": "Job title",
    "job_description": "Job description",
    "job_file": "File name of the advert",
    "candidate_id": "Candidate ID",
    "candidate_name": "Full name",
    "first_name": "First name",
    "last_name": "Last name",
    "email": "Email",
    "candidate_resume": "Résumé text",
    "resume_file": "File name of the CV",
    "label": "Outcome, in the paper's terms",
    "stage": "Stage or status",
    "applied_on": "Application date",
    "applied_on_day_first": "Application date, day first",
    "applied_on_month_first": "Application date, month first",
    "consent": "Consent to other jobs",
    "demographic": "Demographic: for audits only",
    "keep": "Keep for filtering",
    "ignore": "Leave out",
}
JOB_ROLES = {"job_id", "job_title", "job_description", "job_file"}
PERSON_ROLES = {"candidate_id", "candidate_name", "first_name", "last_name", "email", "candidate_resume", "resume_file"}
DATE_ROLES = {"applied_on": None, "applied_on_day_first": True, "applied_on_month_first": False}
"""Whether the day comes first, where the user has said so."""
KEPT, DEMOGRAPHIC = "keep:", "demographic:"
LONGEST_HEADER = 100
REPEATABLE = {"stage", "demographic", "keep", "ignore"}

_HEADERS = word_lists("headers.toml")
_PLAIN = {role: [role, *spellings] for role, spellings in _HEADERS["plain"].items()}
_CHOSEN, _BY_CONTEXT_RANK = -1, 100


def _index(spellings: Mapping[str, list[str]], first_rank: int = 0) -> dict[str, tuple[str, int]]:
    return {
        letters(spelling): (role, rank)
        for role, listed in spellings.items()
        for rank, spelling in enumerate(listed, first_rank)
    }


_PLAIN_INDEX = _index(_PLAIN)
_BARE_INDEXES = {
    (True, False): _index(_HEADERS["in_a_table_of_jobs"], _BY_CONTEXT_RANK),
    (False, True): _index(_HEADERS["in_a_table_of_people"], _BY_CONTEXT_RANK),
    (True, True): _index(_HEADERS["in_a_table_of_both"], _BY_CONTEXT_RANK),
}
_SENSITIVE_WORDS = set(map(letters, _HEADERS["anywhere"]["demographic"]))


def recognise(headers: Sequence[str], chosen: Mapping[str, str]) -> list[str]:
    """Return each header's role. The user's choice wins, and then the most telling header; a tie is left standing."""
    keys = [letters(header) for header in headers]
    loosely_chosen = {letters(header): role for header, role in chosen.items() if header not in headers}
    found: list[tuple[str, int]] = []
    for header, key in zip(headers, keys, strict=True):
        role = chosen.get(header) or loosely_chosen.get(key)
        found.append((role, _CHOSEN) if role else _PLAIN_INDEX.get(key) or (_unlisted(header), 0))
    roles = {role for (role, rank), key in zip(found, keys, strict=True) if key != "name" or rank == _CHOSEN}
    has_jobs, has_people = _subjects(roles, set(keys))
    bare = _BARE_INDEXES.get((has_jobs, has_people), {})
    found = [guess if guess[1] == _CHOSEN else bare.get(key, guess) for key, guess in zip(keys, found, strict=True)]
    if not has_people:  # in a table of jobs, a status is the job's own
        found = [("keep", 0) if role in ("stage", *DATE_ROLES) else (role, rank) for role, rank in found]
    best = dict(sorted(found, key=lambda guess: -guess[1]))
    return [role if role in REPEATABLE or rank == best[role] else "keep" for role, rank in found]


def count_recognised(headers: Sequence[str], chosen: Mapping[str, str]) -> int:
    """Count the roles that some cells would have as headers. Prose may say 'gender' often, but that is one role."""
    return len(set(recognise([cell for cell in headers if len(cell) <= LONGEST_HEADER], chosen)) - {"keep", "ignore"})


def _subjects(roles: set[str], keys: set[str]) -> tuple[bool, bool]:
    """Tell whether a table is about jobs, and whether about people. A bare Name or Description may be either's."""
    has_people = bool(roles & PERSON_ROLES)
    is_described = "job_description" in roles or bool(keys & {"description", "opis"})
    has_title = "job_title" in roles or bool(keys & {"title", "tytul"})
    has_jobs = bool(roles & JOB_ROLES) or (is_described and (has_title or not has_people))
    has_outcomes = "label" in roles or ("stage" in roles and not is_described)
    return has_jobs, has_people or ("name" in keys and (not has_jobs or "job_title" in roles or has_outcomes))


def _unlisted(header: str) -> str:
    """Keep an unknown column for filtering, unless it looks like one that nobody may filter by."""
    words = set(map(letters, re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", header)))
    return "demographic" if words & _SENSITIVE_WORDS else "keep"
