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
    "phone": "Phone",
    "candidate_resume": "Résumé text",
    "resume_file": "File name of the CV",
    "label": "Outcome, in the paper's terms",
    "stage": "Stage or status",
    "applied_on": "Application date",
    "applied_on_day_first": "Application date, day first",
    "applied_on_month_first": "Application date, month first",
    "consent": "Consent to other jobs",
    "demographic": "Demographic: for audits only",
    "keep": "Keep as a filter",
    "other": "Show with the person",
    "ignore": "Leave out",
}
JOB_ROLES = {"job_id", "job_title", "job_description", "job_file"}
PERSON_ROLES = {"candidate_id", "candidate_name", "first_name", "last_name", "email", "candidate_resume", "resume_file"}
DATE_ROLES = {"applied_on": None, "applied_on_day_first": True, "applied_on_month_first": False}
"""Whether the day comes first, where the user has said so."""
KEPT, DEMOGRAPHIC = "keep:", "demographic:"
USES = ("demographic", "keep", "other", "ignore")
"""The roles of columns that say nothing of who applied for what. Where tables disagree, the first one counts."""
REPEATABLE = {"stage", *USES}

_HEADERS = word_lists("tables/headers.toml")
_PLAIN = {role: [role, *spellings] for role, spellings in _HEADERS["plain"].items()}
_BY_CONTEXT_RANK = 100
_ONLY_OF_PEOPLE = {"stage", "phone", "consent", *DATE_ROLES}

Guess = tuple[str, int]
"""A role and its rank. Of several columns, the lowest gets the role; the user's choices are below zero."""


def _index(spellings: Mapping[str, list[str]], first_rank: int = 0) -> dict[str, Guess]:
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
_CONSENT_WORDS, _CONSENT_QUALIFIERS = (set(_HEADERS["consent"][name]) for name in ("words", "qualifiers"))
_DEMOGRAPHIC_WORDS = set(map(letters, _HEADERS["demographic"]["words"]))
_DEMOGRAPHIC_STEM = re.compile("|".join(map(letters, _HEADERS["demographic"]["stems"])))


def recognise(headers: Sequence[str], general: Mapping[str, str], own: Mapping[str, str] | None = None) -> list[str]:
    """Return each header's role. The user's choice wins, and then the most telling header; a tie is left standing.

    `general` holds the roles chosen for any table, and `own` those for this one.
    """
    keys = [letters(header) for header in headers]
    own_choices = _choices(headers, own or {}, below=-2 * len(general))
    choices = _choices(headers, general) | own_choices
    found = [choices.get(position) or _by_header(header) for position, header in enumerate(headers)]
    roles = {role for (role, rank), key in zip(found, keys, strict=True) if key != "name" or rank < 0}
    has_jobs, has_people = _subjects(roles, set(keys))
    bare = _BARE_INDEXES.get((has_jobs, has_people), {})
    for position, key in enumerate(keys):
        if position not in choices:
            found[position] = bare.get(key, found[position])
        # In a table of jobs, a status is the job's own.
        if not has_people and found[position][0] in _ONLY_OF_PEOPLE and position not in own_choices:
            found[position] = "other", 0
    return _winners(found)


def usual_use(header: str) -> str:
    """Return what a column is for if the user has not said so, and it has no role of its own."""
    role, _ = _by_header(header)
    return role if role in USES else "other"


def column_names(headers: Sequence[str]) -> list[str]:
    """Tell columns with one header apart: all but the first get their number, as in 'Skill (4)'."""
    first: dict[str, int] = {}
    return [
        header if first.setdefault(header, number) == number else f"{header} ({number})"
        for number, header in enumerate(headers, 1)
    ]


def without_number(name: str) -> str:
    """Return the header behind a column's name."""
    return re.sub(r" \(\d+\)$", "", name)


def _choices(headers: Sequence[str], chosen: Mapping[str, str], below: int = 0) -> dict[int, Guess]:
    """Return the user's choices by position. A later one ranks first, and a very name before another spelling."""
    if not chosen:
        return {}
    names = column_names(headers)
    exact = {name: (role, below - 2 * turn) for turn, (name, role) in enumerate(chosen.items(), 1)}
    loose = {letters(name): (role, rank + 1) for name, (role, rank) in exact.items() if name not in names}
    choices = {}
    for position, (header, name) in enumerate(zip(headers, names, strict=True)):
        if name in exact:
            choices[position] = exact[name]
        elif header in exact:  # it repeats a header that has a role
            choices[position] = exact[header][0], exact[header][1] + 1
        elif letters(header) in loose:
            choices[position] = loose[letters(header)]
    return choices


def _by_header(header: str) -> Guess:
    key = letters(header)
    if key in _PLAIN_INDEX:
        return _PLAIN_INDEX[key]
    words = set(map(letters, re.split(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", header)))
    if words & _CONSENT_WORDS and words - {""} <= _CONSENT_WORDS | _CONSENT_QUALIFIERS:
        return "consent", _BY_CONTEXT_RANK
    is_demographic = words & _DEMOGRAPHIC_WORDS or _DEMOGRAPHIC_STEM.search(key)
    return "demographic" if is_demographic else "other", 0


def _winners(found: list[Guess]) -> list[str]:
    """Give each role to its best columns. Any phone will do, so the first of them is taken without asking."""
    best = dict(sorted(found, key=lambda guess: -guess[1]))
    roles: list[str] = []
    for role, rank in found:
        wins = rank == best[role] and not (role == "phone" and role in roles)
        roles.append(role if wins or role in REPEATABLE else "other")
    return roles


def _subjects(roles: set[str], keys: set[str]) -> tuple[bool, bool]:
    """Tell whether a table is about jobs, and whether about people. A bare Name or Description may be either's."""
    has_people = bool(roles & PERSON_ROLES)
    is_described = "job_description" in roles or bool(keys & {"description", "opis"})
    has_title = "job_title" in roles or bool(keys & {"title", "tytul"})
    has_jobs = bool(roles & JOB_ROLES) or (is_described and (has_title or not has_people))
    has_outcomes = "label" in roles or ("stage" in roles and not is_described)
    return has_jobs, has_people or ("name" in keys and (not has_jobs or "job_title" in roles or has_outcomes))
