"""Put a page's text in reading order: columns one after another, but a date beside its entry."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from matcher.intake.documents.boxes import BULLETS, Box, level, rows_of

MIN_GUTTER = 0.7  # in ems
BLOCK_GAP = 1.7  # baselines further apart than this, in ems, belong to different blocks
FEW_ROWS = 4
SHORT_WORDS = 4

Row = list[Box]
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d[./]\d\d\b")
_OPEN_RANGE = re.compile(r"(?:[-–—]|\b(?:to|do|bis))$")


@dataclass(frozen=True)
class _Gutter:
    """An empty vertical strip, the rows that it runs through, and their text on each side of it."""

    start: int
    end: int
    left: list[Box]
    right: list[Box]


def blocks_of(boxes: list[Box]) -> list[list[Row]]:
    """Cut a page into blocks in reading order. Each block is read row by row."""
    rows = rows_of(boxes)
    gutters = [gutter for gutter in _gutters(rows) if not _reads_across(gutter)]
    if not gutters:
        return [rows] if rows else []
    # A sidebar is parted from the main column before that column's own dates are looked at.
    gutter = max(gutters, key=lambda each: (each.end - each.start, not _is_labelled(each)))
    above, below = ([box for row in part for box in row] for part in (rows[: gutter.start], rows[gutter.end :]))
    middle = _entries(gutter) if _is_labelled(gutter) else blocks_of(gutter.left) + blocks_of(gutter.right)
    return blocks_of(above) + middle + blocks_of(below)


def apart(upper: Row, lower: Row) -> bool:
    """Say whether there is more than line spacing between two rows."""
    return lower[0].baseline - upper[0].baseline > BLOCK_GAP * min(upper[0].size, lower[0].size)


def _gutters(rows: list[Row]) -> list[_Gutter]:
    edges = {round(box.left): box for row in rows for box in row}
    leftmost = min((box.right for row in rows for box in row), default=0)
    gutters = []
    for edge in sorted(edge for edge in edges if edge > leftmost):
        low, high = edge - MIN_GUTTER * edges[edge].size, edge - 1
        crossed = [any(box.left < high and box.right > low for box in row) for row in rows]
        for blocked, group in groupby(range(len(rows)), key=crossed.__getitem__):
            numbers = list(group)
            if not blocked and (gutter := _gutter(rows, numbers[0], numbers[-1] + 1, high)):
                gutters.append(gutter)
    return gutters


def _gutter(rows: list[Row], start: int, end: int, edge: float) -> _Gutter | None:
    with_right = [number for number in range(start, end) if rows[number][-1].left >= edge]
    if len(with_right) < 2:
        return None
    # Short lines just above and below the columns belong with the wide text around them, not to the left column.
    while 0 < start < with_right[0] and not apart(rows[start - 1], rows[start]):
        start += 1
    if end < len(rows) and end - with_right[-1] <= 3 * FEW_ROWS:
        gaps = {n: rows[n][0].baseline - rows[n - 1][0].baseline for n in range(with_right[-1] + 1, end + 1)}
        end = next((n for n in gaps if gaps[n] > 0.85 * max(gaps.values()) and apart(rows[n - 1], rows[n])), end)
    boxes = [box for row in rows[start:end] for box in row]
    left, right = [box for box in boxes if box.left < edge], [box for box in boxes if box.left >= edge]
    side_by_side = left and min(box.baseline for box in left) <= rows[with_right[-1]][0].baseline + 1
    return _Gutter(start, end, left, right) if side_by_side else None


def _reads_across(gutter: _Gutter) -> bool:
    """Say whether each row is one line of text with a wide gap in it."""
    left, right = rows_of(gutter.left), rows_of(gutter.right)
    by_chance = len(right) <= 2 and _share_level(right, left) == 1
    return by_chance or _are_pairs(left, right) or _annotates(right, left)


def _are_pairs(left: list[Row], right: list[Row]) -> bool:
    """'English' beside 'C1', or 'Tools:' beside a list of them."""
    if len(left) != len(right) or _share_level(left, right) < 1 or any(row[0].text[0] in BULLETS for row in left):
        return False
    return _is_short(left) and (len(left) <= FEW_ROWS or _is_short(right) or _share_dated(left) > 0.5)


def _annotates(right: list[Row], left: list[Row]) -> bool:
    """Dates or places at the right margin."""
    sparse = len(right) <= len(left) / 2 and len(_blocks(right)) >= len(right) / 2
    return _is_short(right) and _share_level(right, left) == 1 and (sparse or _share_dated(right) >= 0.3)


def _is_labelled(gutter: _Gutter) -> bool:
    """Say whether the left side holds dates or headings, each level with the start of what it describes."""
    left, right = rows_of(gutter.left), rows_of(gutter.right)
    cells = _cells(left)
    starts = [cell[0] for cell in cells]
    dated = [row for row in starts if _DATE.search(row[0].text)]
    if len(dated) >= max(0.4 * len(starts), 0.2 * len(left)) and _is_short(dated):
        return _share_level(dated, right) >= 0.7
    brief = all(len(cell) <= 2 for cell in cells) and _is_short(left)
    beside = [row for row in starts if row[0].baseline > right[0][0].baseline - row[0].size] or starts
    return brief and len(left) <= len(right) + 1 and _share_level(beside, right) >= 0.7


def _entries(gutter: _Gutter) -> list[list[Row]]:
    """Read a table entry by entry, with a label of several lines kept whole at its entry's start."""
    cells = _cells(rows_of(gutter.left))
    tops = [cell[0][0].baseline - cell[0][0].size / 2 for cell in cells]
    blocks = blocks_of([box for box in gutter.right if box.baseline < tops[0]])
    for cell, (top, bottom) in zip(cells, pairwise([*tops, float("inf")]), strict=True):
        label = [box for row in cell for box in row]
        beside = blocks_of([box for box in gutter.right if top <= box.baseline < bottom])
        if beside and level(label[0], beside[0][0][0]):
            beside[0][0] = label + beside[0][0]
            blocks += beside
        else:
            blocks += [cell, *beside]
    return blocks


def _cells(rows: list[Row]) -> list[list[Row]]:
    """Group a label column's rows: a gap, a colon or a fresh date starts a new label."""
    cells = [rows[:1]]
    for above, row in pairwise(rows):
        continues = _OPEN_RANGE.search(above[-1].text) or row[0].text[0] in "-–—"
        if apart(above, row) or above[-1].text.endswith(":") or (_DATE.search(row[0].text) and not continues):
            cells.append([])
        cells[-1].append(row)
    return cells


def _blocks(rows: list[Row]) -> list[Row]:
    return rows[:1] + [row for above, row in pairwise(rows) if apart(above, row)]


def _share_level(rows: list[Row], others: list[Row]) -> float:
    return sum(any(level(row[0], other[0]) for other in others) for row in rows) / len(rows)


def _share_dated(rows: list[Row]) -> float:
    return sum(bool(_DATE.search(row[0].text)) for row in rows) / len(rows)


def _is_short(rows: list[Row]) -> bool:
    words = [word for row in rows for box in row for word in box.text.split() if word[0].isalpha()]
    return len(words) <= SHORT_WORDS * len(rows)
