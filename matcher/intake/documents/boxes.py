"""Text with a place on the page, and how it falls into rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

# Distances are in ems: multiples of the font's size.
WORD_GAP = 0.14
COLUMN_GAP = 1.1
SAME_ROW = 0.45
BULLETS = frozenset("•◦▪▫■□●○‣⁃·➢➤►✓✔❖-–*\uf0b7\uf0a7\uf0d8\uf0fc")


@dataclass(slots=True)
class Box:
    """Text on one line. The baseline is measured downward, and a known space follows the text."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


def rows_of(boxes: Iterable[Box]) -> list[list[Box]]:
    """Group boxes by their line, top to bottom and then left to right."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.baseline):
        if rows and level(rows[-1][0], box):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def level(first: Box, second: Box) -> bool:
    return abs(first.baseline - second.baseline) < SAME_ROW * max(first.size, second.size)


def phrases_of(pieces: Iterable[Box]) -> list[Box]:
    """Join words and parts of words, as far as the next gap that may part two columns."""
    phrases = []
    for row in rows_of(pieces):
        run = row[:1]
        for piece in row[1:]:
            after_bullet = len(run) == 1 and run[0].text.strip() in BULLETS
            if piece.left - run[-1].right > min(piece.size, run[-1].size) * (4 if after_bullet else COLUMN_GAP):
                phrases.append(_phrase(run))
                run = []
            run.append(piece)
        phrases.append(_phrase(run))
    return phrases


def _phrase(run: list[Box]) -> Box:
    gaps = [after.left - before.right for before, after in pairwise(run)]
    # In a heading that is S P A C E D out, only a gap wider than the usual one ends a word.
    letters = sum(len(text := piece.text.strip()) == 1 and text.isalpha() for piece in run)
    spaced_out = len(run) > 3 and letters > 0.6 * len(run)
    usual = max(median(gaps), 0) if spaced_out else 0
    texts = [piece.text.strip() if usual else piece.text for piece in run]
    text = texts[0]
    for piece, following, gap in zip(run[1:], texts[1:], gaps, strict=True):
        text += f" {following}" if gap > usual + WORD_GAP * piece.size else following
    main = max(run, key=lambda piece: len(piece.text))
    return Box(" ".join(text.split()), run[0].left, run[-1].right, main.baseline, main.size)
