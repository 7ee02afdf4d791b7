"""Put a sheet's columns into Matcher's terms."""

import re
from dataclasses import dataclass

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.columns import DATE_ROLES, JOB_ROLES, PERSON_ROLES, REPEATABLE, recognise
from matcher.intake.dates import iso_dates
from matcher.intake.mappings import Mappings
from matcher.intake.questions import NeedsAnswerError
from matcher.intake.row_stages import row_outcomes
from matcher.intake.sheets import Sheet
from matcher.intake.spelling import letters
from matcher.intake.stages import Stages

# Some programs leave out a row's empty last cells. In these columns, that means a broken row instead.
_NEVER_CUT = {"job_id", "candidate_id", "job_description", "candidate_resume"}
_YES = {"yes", "y", "true", "1", "tak", "t", "ja", "x", "granted", "given", "consented", "optedin", "prawda"}
_FILE_NAME = re.compile(
    r"[^\n<>]{1,300}\.(?:pdf|doc[xm]?|odt|rtf|txt|md|html?|pages|png|jpe?g|tiff?|webp|heic)|https?://\S+", re.IGNORECASE
)
_LONGEST_REMARK = 40  # such as "sent by post", in a column of file names


@dataclass(frozen=True)
class Table:
    """Rows by their number, with a column for each role. Kept and demographic columns have a prefix."""

    name: str
    rows: pd.DataFrame
    optional: bool = False
    """Whether the import can go on without it."""

    def has(self, roles: set[str]) -> bool:
        """Tell whether a column has any of these roles."""
        return not roles.isdisjoint(self.rows.columns)


def roles_of(sheet: Sheet, mappings: Mappings) -> list[str]:
    """Return each column's role, by its header and, where one header serves two purposes, by its cells."""
    roles = recognise(sheet.headers, mappings.columns)
    for position, (header, role) in enumerate(zip(sheet.headers, roles, strict=True)):
        may_name_files = role == "candidate_resume" and "resume_file" not in roles and header not in mappings.columns
        if may_name_files and _names_files(sheet.rows[position]):
            roles[position] = "resume_file"
        is_bare_id = letters(header) == "id" and role == "keep" and header not in mappings.columns
        if is_bare_id and "candidate_id" not in roles and _identifies_people(sheet, position, roles):
            roles[position] = "candidate_id"
    return roles


def read_table(sheet: Sheet, mappings: Mappings) -> Table:
    """Check a sheet and name its columns by role. Stages become an `outcome` and the stage `reached`."""
    roles = roles_of(sheet, mappings)
    _check_layout(sheet, roles)
    columns: dict[str, pd.Series[str]] = {}
    for position, (header, role) in enumerate(zip(sheet.headers, roles, strict=True)):
        cells = sheet.rows[position]
        if role in _NEVER_CUT and cells.isna().any():
            raise MatcherError(
                f"{sheet.name}, row {cells.isna().idxmax()} ends before its {header} column; "
                "text that holds a line break must be in double quotes."
            )
        if role in ("keep", "demographic"):
            repeated = header in sheet.headers[:position]
            columns[f"{role}:{header}" + f" ({position + 1})" * repeated] = cells.fillna("")
        elif role not in ("label", "stage", "ignore"):
            columns[role] = cells.fillna("").rename(header)
    rows = pd.DataFrame(columns, dtype=object)
    if dated := [role for role in DATE_ROLES if role in columns]:
        rows["applied_on"] = iso_dates(columns[dated[-1]], sheet.name, DATE_ROLES[dated[-1]])
    if "first_name" in rows or "last_name" in rows:
        names = rows.reindex(columns=["candidate_name", "first_name", "last_name"], fill_value="")
        rows["candidate_name"] = [_full_name(*parts) for parts in names.to_numpy()]
    if "email" in rows:  # "n/a" is nobody's address
        rows["email"] = [cell if "@" in cell else "" for cell in rows["email"]]
    if "consent" in rows:  # only a clear yes is consent
        rows["consent"] = [cell and ("yes" if letters(cell) in _YES else "no") for cell in rows["consent"]]
    return Table(sheet.name, rows.join(row_outcomes(sheet, roles, Stages(mappings.stages))), sheet.optional)


def _names_files(column: "pd.Series[str]") -> bool:
    """Tell a CV column of file names or links from one of résumés."""
    cells = [cell for cell in column if cell]
    others = [cell for cell in cells if not _FILE_NAME.fullmatch(cell)]
    return len(others) < len(cells) and all(len(cell) <= _LONGEST_REMARK for cell in others)


def _identifies_people(sheet: Sheet, position: int, roles: list[str]) -> bool:
    """Beside jobs and people, a bare ID is the person's if every row has one and it never stands for two people."""
    naming = [other for other, role in enumerate(roles) if role in ("candidate_name", "last_name", "email")]
    ids = sheet.rows[[position, *naming]].fillna("").drop_duplicates()[position]
    return bool(naming) and ids.is_unique and all(ids)


def _full_name(name: str, first: str, last: str) -> str:
    """Join the parts of a name. Beside a Surname column, a Name column may hold the first name or the whole."""
    if first and last:
        return f"{first} {last}"
    part = first or last
    return name if set(part.split()) <= set(name.split()) else " ".join(filter(None, [first, name, last]))


def _check_layout(sheet: Sheet, roles: list[str]) -> None:
    if not set(roles) & (JOB_ROLES | PERSON_ROLES):
        raise MatcherError(
            f"{sheet.name} has no column that is known to name a job or a candidate, such as job_id or "
            "candidate_id; rename its columns, or map them."
        )
    if sheet.rows.empty:
        raise MatcherError(f"{sheet.name} has a header but no rows.")
    for role in sorted(set(roles) - REPEATABLE):
        rivals = [position for position, other in enumerate(roles) if other == role]
        if not all(sheet.rows[rival].equals(sheet.rows[rivals[0]]) for rival in rivals):
            names = " and ".join(f"'{sheet.headers[rival]}'" for rival in rivals)
            raise NeedsAnswerError(
                f"In {sheet.name}, the columns {names} could each be {role}; map the right one.",
                ("columns", sheet.headers[rivals[0]], role),
            )
