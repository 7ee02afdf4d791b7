"""Read a column of dates without guessing between day-first and month-first."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

import pandas as pd

from matcher.intake.tables.questions import NeedsAnswerError, one_of, with_rows

MAX_UNREAD_SHOWN = 5
_LONGEST_DATE = 100
_NUMERIC = re.compile(r"(?<![\d./:-])(\d{1,2})([./ -])(\d{1,2})\2(\d{4}|\d{2})\b")
_SERIAL = re.compile(r"[2-7]\d{4}(?=[.,]\d+$|$)")  # a spreadsheet's count of days, from 1954 on
_SERIAL_ZERO = date(1899, 12, 30)
_POLISH_MONTHS = {"sty": "Jan", "lut": "Feb", "mar": "Mar", "kwi": "Apr", "maj": "May", "cze": "Jun"}
_POLISH_MONTHS |= {"lip": "Jul", "sie": "Aug", "wrz": "Sep", "paź": "Oct", "lis": "Nov", "gru": "Dec"}
_POLISH_MONTH = re.compile(rf"\b({'|'.join(_POLISH_MONTHS)})[^\W\d]*", re.IGNORECASE)


def iso_dates(cells: "pd.Series[str]", file_name: str, day_first: bool | None = None) -> tuple[list[str], list[str]]:
    """Return each cell as YYYY-MM-DD, and a note on any that had to be left empty.

    `day_first` is the user's word, for a column that does not show its order.
    """
    first_rows = {cell: row for row, cell in cells[cells.str.contains(r"\w")].drop_duplicates().items()}
    numeric = {cell: found for cell in first_rows if (found := _NUMERIC.search(cell)) and _is_possible(found)}
    shows_day = any(int(found[1]) > 12 or found[2] == "." for found in numeric.values())
    shows_month = any(int(found[3]) > 12 for found in numeric.values())
    if shows_day != shows_month:
        day_first = shows_day
    for cell, found in numeric.items():
        if day_first is None and int(found[1]) != int(found[3]):
            raise NeedsAnswerError(
                f"{file_name}, row {first_rows[cell]}: the date '{cell[:40]}' in column {cells.name} "
                "could be day-first or month-first; give the column a role that says which.",
                ("columns", str(cells.name), one_of(["applied_on_day_first", "applied_on_month_first"])),
            )
    dates = {cell: _iso_date(cell, bool(day_first and cell in numeric)) for cell in first_rows}
    notes = []
    if unread := {cell: row for cell, row in first_rows.items() if not dates[cell]}:
        notes.append(
            f"{file_name}: dates in column {cells.name} that cannot be read were left empty "
            f"({cells.isin(list(unread)).sum():,} in all): {with_rows(unread, MAX_UNREAD_SHOWN)}."
        )
    return [dates.get(cell, "") for cell in cells], notes


def _is_possible(found: re.Match[str]) -> bool:
    """Tell a date from a filler such as 99/99/9999, which says nothing about the order of the others."""
    smaller, larger = sorted([int(found[1]), int(found[3])])
    return 1 <= smaller <= 12 and larger <= 31


@lru_cache(maxsize=200_000)  # a table is read again after each correction, and this is its slow part
def _iso_date(cell: str, day_first: bool) -> str:
    if len(cell) > _LONGEST_DATE or not any(map(str.isdigit, cell)):  # pandas would take 'now' for today
        return ""
    try:
        day = _parse(cell, day_first)
    except (ValueError, OverflowError):
        return ""
    return day.isoformat() if day.year >= 1900 else ""


def _parse(cell: str, day_first: bool) -> date:
    if serial := _SERIAL.match(cell):
        return _SERIAL_ZERO + timedelta(int(serial[0]))
    with suppress(ValueError):
        return datetime.fromisoformat(cell).date()
    english = _POLISH_MONTH.sub(lambda month: _POLISH_MONTHS[month[1].casefold()], cell.removesuffix("r."))
    moment = pd.to_datetime(english.strip(), dayfirst=day_first, format="mixed")
    if pd.isna(moment):
        raise ValueError(cell)
    return moment.date()
