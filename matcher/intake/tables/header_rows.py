"""Find the header among a table's first rows."""

from matcher.intake.tables.grids import HEADER_SEARCH_ROWS, MAX_COLUMNS, HeaderScore, Row


def find_header_row(rows: list[Row], score: HeaderScore) -> int:
    """Take the row with the most known headers, or else the first that fills most of the table's width."""
    top = {number: cells[:MAX_COLUMNS] for number, cells in rows[:HEADER_SEARCH_ROWS]}
    scores = {number: score(cells) for number, cells in top.items()}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < 2:
        widest = max(map(_width, top.values()))
        return next((number for number, cells in top.items() if 2 * _width(cells) > widest), best)
    above = [number for number, cells in top.items() if number < best and is_as_wide(cells, top[best])]
    if not above:
        return best
    # Values such as 'Applied' and 'Email' are headers too, so a row of data can outscore the header above it.
    wins_narrowly = scores[best] == 2 < _width(top[best]) and scores[above[0]] > 0
    return above[0] if wins_narrowly or _shares_a_value(top[best], list(top.values())) else best


def is_as_wide(cells: list[str], header: list[str]) -> bool:
    """Tell a row that could belong to the table from a title above it."""
    return _reach(cells) >= _reach(header) and 2 * _width(cells) > _width(header)


def _shares_a_value(cells: list[str], rows: list[list[str]]) -> bool:
    """Tell whether another row has one of these cells in the same column, as rows of data often do."""
    others = (row for row in rows if row != cells)
    return any(cell and cell == other for row in others for cell, other in zip(cells, row, strict=False))


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _reach(cells: list[str]) -> int:
    return max((position for position, cell in enumerate(cells) if cell), default=0)
