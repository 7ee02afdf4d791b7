"""Read a column of dates without guessing between day-first and month-first."""

import re
from datetime import date

import pandas as pd

from matcher.errors import MatcherError

_NUMERIC = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})\b")


def iso_dates(cells: "pd.Series[str]", file_name: str) -> list[str]:
    """Return each cell as YYYY-MM-DD, keeping empty cells empty."""
    distinct = {cell: row for row, cell in reversed(list(cells.items())) if cell}
    numeric = {cell: found for cell in distinct if (found := _NUMERIC.match(cell))}
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in numeric.values())
    month_first = any(int(found[3]) > 12 for found in numeric.values())
    dates = {"": ""}
    for cell, row in reversed(distinct.items()):
        where = f"{file_name}, row {row}: the date '{cell[:40]}' in column {cells.name}"
        found = numeric.get(cell)
        if found and day_first == month_first and int(found[1]) != int(found[3]):
            raise MatcherError(f"{where} could be day-first or month-first; write dates as YYYY-MM-DD.")
        try:
            dates[cell] = _parse(cell, day_first=bool(found) and day_first).isoformat()
        except ValueError as error:
            raise MatcherError(f"{where} cannot be read; write dates as YYYY-MM-DD.") from error
    return [dates[cell] for cell in cells]


def _parse(cell: str, day_first: bool) -> date:
    moment = pd.to_datetime(cell, dayfirst=day_first, format="mixed")
    if pd.isna(moment) or moment.year < 1900:
        raise ValueError(cell)
    return moment.date()
