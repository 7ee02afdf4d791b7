"""Put a sheet's columns into Matcher's terms."""

from dataclasses import dataclass

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.tables.columns import DATE_ROLES, DEMOGRAPHIC, JOB_ROLES, KEPT, PERSON_ROLES, column_names
from matcher.intake.tables.consent import Consents, consent_of
from matcher.intake.tables.dates import iso_dates
from matcher.intake.tables.mappings import Mappings
from matcher.intake.tables.questions import NeedsAnswerError, one_of
from matcher.intake.tables.roles import rivals_of, roles_of
from matcher.intake.tables.row_stages import row_outcomes
from matcher.intake.tables.sheets import Sheet
from matcher.intake.tables.stages import Stages

# Some programs leave out a row's empty last cells. In these columns, that means a broken row instead.
_NEVER_CUT = {"job_id", "candidate_id", "job_description", "candidate_resume"}
_PREFIXES = {"keep": KEPT, "other": KEPT, "demographic": DEMOGRAPHIC}


@dataclass(frozen=True)
class Table:
    """Rows by their number, with a column for each role. Kept, other and demographic columns have a prefix."""

    name: str
    rows: pd.DataFrame
    optional: bool = False
    """Whether the import can go on without it."""
    notes: tuple[str, ...] = ()
    """What was left out of it."""

    def has(self, roles: set[str]) -> bool:
        """Tell whether a column has any of these roles."""
        return not roles.isdisjoint(self.rows.columns)


def read_table(sheet: Sheet, mappings: Mappings) -> Table:
    """Check a sheet and name its columns by role. Stages become an `outcome` and the stage `reached`."""
    roles = roles_of(sheet, mappings)
    _check_layout(sheet, roles)
    columns = _columns_by_role(sheet, roles)
    rows, notes = pd.DataFrame(columns, dtype=object), list(sheet.notes)
    if dated := [role for role in DATE_ROLES if role in columns]:
        rows["applied_on"], unread = iso_dates(columns[dated[-1]], sheet.name, DATE_ROLES[dated[-1]])
        notes += unread
    if "first_name" in rows or "last_name" in rows:
        names = rows.reindex(columns=["candidate_name", "first_name", "last_name"], fill_value="")
        rows["candidate_name"] = [_full_name(*parts) for parts in names.to_numpy()]
    if "email" in rows:  # "n/a" is nobody's address
        rows["email"] = [cell if "@" in cell else "" for cell in rows["email"]]
    if "phone" in rows:  # an apostrophe keeps a spreadsheet from taking +48 for a sum
        rows["phone"] = [cell.lstrip("'") if any(map(str.isdigit, cell)) else "" for cell in rows["phone"]]
    if "consent" in rows:
        rows["consent"] = consent_of(rows["consent"], sheet.name, Consents(mappings.consent))
    outcomes = row_outcomes(sheet, roles, Stages(mappings.stages))
    return Table(sheet.name, rows.join(outcomes), sheet.optional, tuple(notes))


def _columns_by_role(sheet: Sheet, roles: list[str]) -> dict[str, "pd.Series[str]"]:
    columns = {}
    for position, (name, role) in enumerate(zip(column_names(sheet.headers), roles, strict=True)):
        cells = sheet.rows[position]
        if role in _NEVER_CUT and cells.isna().any():
            raise MatcherError(
                f"{sheet.name}, row {cells.isna().idxmax()} ends before its {name} column; "
                "text that holds a line break must be in double quotes."
            )
        if role in _PREFIXES:
            columns[_PREFIXES[role] + name] = cells.fillna("")
        elif role not in ("label", "stage", "ignore"):
            columns[role] = cells.fillna("").rename(name)
    return columns


def _full_name(name: str, first: str, last: str) -> str:
    """Join the parts of a name. Beside a Surname column, a Name column may hold the first name or the whole."""
    if first and last:
        return f"{first} {last}"
    part = first or last
    return name if set(part.split()) <= set(name.split()) else " ".join(filter(None, [first, name, last]))


def _check_layout(sheet: Sheet, roles: list[str]) -> None:
    if not set(roles) & (JOB_ROLES | PERSON_ROLES):
        raise MatcherError(
            f"{sheet.name} has no column that is known to name a job or a candidate; "
            "rename its columns, or map them to their roles."
        )
    if sheet.rows.empty:
        raise MatcherError(f"{sheet.name} has a header but no rows.")
    for role, positions in rivals_of(sheet, roles).items():
        names = [column_names(sheet.headers)[position] for position in positions]
        quoted = " and ".join(f"'{name}'" for name in names)
        raise NeedsAnswerError(
            f"In {sheet.name}, the columns {quoted} could each be {role}; map the right one.",
            ("columns", one_of(names), role),
        )
