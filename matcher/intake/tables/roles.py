"""Settle each column's role, by its cells where its header leaves doubt."""

import re

import pandas as pd

from matcher.intake.spelling import letters, word_lists
from matcher.intake.tables.columns import REPEATABLE, column_names, recognise
from matcher.intake.tables.mappings import Mappings
from matcher.intake.tables.sheets import Sheet

_FILE_NAME = re.compile(
    r"[^\n<>]{1,300}\.(?:pdf|doc[xm]?|odt|rtf|txt|md|html?|pages|png|jpe?g|tiff?|webp|heic)|https?://\S+", re.IGNORECASE
)
_LONGEST_REMARK = 40  # such as "sent by post", in a column of file names
_CV_ROLES = {"candidate_resume", "resume_file"}
_FLAGS = set(map(letters, word_lists("tables/headers.toml")["cells"]["flags"]))


def roles_of(sheet: Sheet, mappings: Mappings) -> list[str]:
    """Return each column's role. The cells never overrule the user."""
    names, own = column_names(sheet.headers), mappings.own_roles(sheet.name, sheet.headers)
    chosen = set(map(letters, mappings.columns | own))
    guessed = [position for position, name in enumerate(names) if letters(name) not in chosen]
    roles = recognise(sheet.headers, mappings.columns, own)
    about_cvs = [position for position in guessed if roles[position] in _CV_ROLES]
    if flags := {names[position]: "other" for position in about_cvs if _holds_flags(sheet.rows[position])}:
        again = recognise(sheet.headers, mappings.columns, flags | own)  # a less telling header may hold the CVs
        roles = [new if _CV_ROLES & {old, new} else old for old, new in zip(roles, again, strict=True)]
    for position in guessed:
        if roles[position] == "candidate_resume" and "resume_file" not in roles and _names_files(sheet.rows[position]):
            roles[position] = "resume_file"
        is_bare_id = letters(names[position]) == "id" and roles[position] == "other"
        if is_bare_id and "candidate_id" not in roles and _identifies_people(sheet, position, roles):
            roles[position] = "candidate_id"
    return roles


def rivals_of(sheet: Sheet, roles: list[str]) -> dict[str, list[int]]:
    """Return the roles that columns with different cells lay equal claim to, and those columns' positions."""
    rivals = {}
    for role in sorted(set(roles) - REPEATABLE):
        first, *others = (position for position, other in enumerate(roles) if other == role)
        if not all(sheet.rows[other].equals(sheet.rows[first]) for other in others):
            rivals[role] = [first, *others]
    return rivals


def _holds_flags(column: "pd.Series[str]") -> bool:
    """Tell a column that only says whether there is a CV."""
    cells = [cell for cell in column if cell]
    if any(len(cell) > _LONGEST_REMARK or _FILE_NAME.fullmatch(cell) for cell in cells):
        return False
    flags = sum(letters(cell) in _FLAGS for cell in cells)  # a dash or a tick has no letters, and counts too
    return 2 * flags > len(cells)


def _names_files(column: "pd.Series[str]") -> bool:
    """Tell a CV column of file names or links from one of résumés."""
    cells = [cell for cell in column if cell]
    remarks_are_short = all(len(cell) <= _LONGEST_REMARK or _FILE_NAME.fullmatch(cell) for cell in cells)
    return remarks_are_short and any(map(_FILE_NAME.fullmatch, cells))


def _identifies_people(sheet: Sheet, position: int, roles: list[str]) -> bool:
    """Beside jobs and people, a bare ID is the person's if every row has one and it never stands for two people."""
    naming = [other for other, role in enumerate(roles) if role in ("candidate_name", "last_name", "email")]
    ids = sheet.rows[[position, *naming]].fillna("").drop_duplicates()[position]
    return bool(naming) and ids.is_unique and all(ids)
