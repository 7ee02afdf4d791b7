"""Tell the totals and remarks that a report adds from the rows of its table."""

import re

from matcher.intake.tables.grids import Row

_REMARK = re.compile(
    r"(?:(?:grand )?total(?: \w+)?|sum|suma|razem)[\s:]*\d*$|\d+ (?:rows|records)$|page \d"
    r"|(?:report |raport )?(?:generated|exported|wygenerowan[oy])\b",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|average|count|suma(?: końcowa)?|razem|ogółem|łącznie|średnia"
    r"|summe|gesamt(?:summe|ergebnis)?|insgesamt|durchschnitt)[\s:(]*\d*\)?",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"sub-?total|suma częściowa|zwischensumme", re.IGNORECASE)
_FIGURE = re.compile(r"[^\d@]{0,4}\d[\d\s.,']*[^\d@]{0,12}")  # such as '€ 1,200.50' or '3 people'


def split_footers(rows: list[Row], width: int) -> tuple[list[Row], list[int]]:
    """Return the table's own rows, and the numbers of the rows of totals that were among or below them."""
    end, totals = len(rows), []
    while end:
        number, cells = rows[end - 1]
        filled = list(filter(None, cells))
        if len(filled) <= 2 < width and _REMARK.match(" ".join(filled)):
            end -= 1
        elif _is_total(cells, width, _TOTAL):
            totals.append(number)
            end -= 1
        else:
            break
    # Further up, 'Total' could be an employer and 'Suma' a first name.
    subtotals = {number for number, cells in rows[:end] if _is_total(cells, width, _SUBTOTAL)}
    return [row for row in rows[:end] if row[0] not in subtotals], sorted([*subtotals, *totals])


def _is_total(cells: list[str], width: int, label: re.Pattern[str]) -> bool:
    """Tell a row with gaps that holds only such a label and figures."""
    first, *others = filter(None, cells)
    has_gaps = len(others) + 1 < width
    return has_gaps and bool(label.fullmatch(first)) and all(map(_FIGURE.fullmatch, others))
