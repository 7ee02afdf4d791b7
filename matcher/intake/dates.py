"""Read a column of dates without guessing between day-first and month-first."""

import re
from datetime import date, timedelta

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.questions import NeedsAnswerError

_NUMERIC = re.compile(r"(?<![\d./:-])(\d{1,2})([./ -])(\d{1,2})\2(\d{4}|\d{2})\b")
_SERIAL = re.compile(r"[2-7]\d{4}(?=[.,]\d+$|$)")  # a spreadsheet's count of days, from 1954 on
_SERIAL_ZERO = date(1899, 12, 30)
_POLISH_MONTHS = {"sty": "Jan", "lut": "Feb", "mar": "Mar", "kwi": "Apr", "maj": "May", "cze": "Jun"}
_POLISH_MONTHS |= {"lip": "Jul", "sie": "Aug", "wrz": "Sep", "paź": "Oct", "lis": "Nov", "gru": "Dec"}
_POLISH_MONTH = re.compile(rf"\b({'|'.join(_POLISH_MONTHS)})[^\W\d]*", re.IGNORECASE)


def iso_dates(cells: "pd.Series[str]", file_name: str, day_first: bool | None = None) -> list[str]:
    """Return each cell as YYYY-MM-DD. `day_first` is the user's word, for a column that does not show its order."""
    distinct = cells[cells.str.contains(r"\w")].drop_duplicates()
    numeric = {cell: found for cell in distinct if (found := _NUMERIC.search(cell))}
    shows_day = any(int(found[1]) > 12 or found[2] == "." for found in numeric.values())
    shows_month = any(int(found[3]) > 12 for found in numeric.values())
    if shows_day != shows_month:
        day_first = shows_day
    dates = {}
    for row, cell in distinct.items():
        where = f"{file_name}, row {row}: the date '{cell[:40]}' in column {cells.name}"
        found = numeric.get(cell)
        if found and day_first is None and int(found[1]) != int(found[3]):
            raise NeedsAnswerError(
                f"{where} could be day-first or month-first; give the column a role that says which.",
                ("columns", str(cells.name), "applied_on_day_first"),
            )
        try:
            dates[cell] = _parse(cell, day_first=bool(found and day_first)).isoformat()
        except (ValueError, OverflowError) as error:
            raise MatcherError(f"{where} cannot be read; write dates as YYYY-MM-DD.") from error
    return [dates.get(cell, "") for cell in cells]


def _parse(cell: str, day_first: bool) -> date:
    if serial := _SERIAL.match(cell):
        return _SERIAL_ZERO + timedelta(int(serial[0]))
    english = _POLISH_MONTH.sub(lambda month: _POLISH_MONTHS[month[1].casefold()], cell.removesuffix("r."))
    moment = pd.to_datetime(english.strip(), dayfirst=day_first, format="mixed")
    if pd.isna(moment) or moment.year < 1900:
        raise ValueError(cell)
    return moment.date()
