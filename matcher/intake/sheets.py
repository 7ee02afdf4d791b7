"""Find the header and the rows among a file's cells."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.columns import JOB_ROLES, count_recognised, recognise
from matcher.intake.decoding import decode
from matcher.intake.grids import (
    HEADER_SEARCH_ROWS,
    MAX_CELL_CHARACTERS,
    MAX_COLUMNS,
    SEPARATORS,
    HeaderScore,
    Row,
    read_grids,
)
from matcher.intake.sources import Source

TOP_BYTES = 5000
_NO_CV_HAS = JOB_ROLES - {"job_title"} | {"candidate_id", "candidate_resume", "resume_file", "label", "stage"}
_FOOTER = re.compile(
    r"(?:(?:grand )?total(?: \w+)?|sum|suma|razem)[\s:]*\d*$|\d+ (?:rows|records)$|page \d"
    r"|(?:report |raport )?(?:generated|exported|wygenerowan[oy])\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's rows as text, indexed by row number. A cell is None where its row was cut short."""

    name: str
    headers: list[str]
    rows: pd.DataFrame
    optional: bool = False
    """Whether the import can go on without it: it was not named by the user, but found among other things."""


def read_sheets(source: Source, chosen: Mapping[str, str]) -> list[Sheet]:
    """Return a file's tables: one for each sheet of a workbook that has anything on it."""
    score = partial(count_recognised, chosen=chosen)
    grids = {name: rows for name, grid in read_grids(source, score).items() if (rows := _filled(grid))}
    if not grids:
        raise MatcherError(f"{source.path} is empty.")
    sheets = []
    for name, rows in grids.items():
        header = _header(rows, score)
        if len(grids) > 1 and not score(rows[header][1]):  # a cover sheet or a chart's data, unless it is mapped
            sheets.append(Sheet(name, [], pd.DataFrame(), optional=True))
        else:
            sheets.append(_sheet(name, rows[header][1], rows[header + 1 :], optional=not source.named))
    return sheets


def looks_like_table(source: Source, chosen: Mapping[str, str]) -> bool:
    """Tell Excel's Unicode text, or a CSV called .txt, from a CV."""
    if b"\t" in source.content[:TOP_BYTES] and _is_tab_separated(source, chosen):
        return True
    # Headers are matched on their plain letters, which spares decoding every CV twice.
    top = source.content[:TOP_BYTES].replace(b"\0", b"").decode("ascii", "ignore").splitlines()[:HEADER_SEARCH_ROWS]
    for cells in (line.split(separator) for line in top for separator in SEPARATORS if separator in line):
        roles = [role for role in recognise(cells, chosen) if role not in ("keep", "ignore")]
        if len(roles) >= 2 and set(roles) & _NO_CV_HAS:
            return True
    return False


def _is_tab_separated(source: Source, chosen: Mapping[str, str]) -> bool:
    """Tell whether known headers stand over rows that all have their width, as no CV's lines do."""
    try:
        lines = decode(source.path, source.content).splitlines()[:HEADER_SEARCH_ROWS]
    except MatcherError:
        return False
    rows = [line.split("\t") for line in lines if line.strip()]
    return any(
        {len(row) for row in rows[number + 1 :]} == {len(header)} and count_recognised(header, chosen) >= 2
        for number, header in enumerate(rows)
    )


def _filled(grid: list[Row]) -> list[Row]:
    stripped = ((number, [unicodedata.normalize("NFC", cell.strip()) for cell in cells]) for number, cells in grid)
    return [(number, cells) for number, cells in stripped if any(cells)]


def _header(rows: list[Row], score: HeaderScore) -> int:
    """Take the row with the most known headers, or else the first that fills most of the table's width."""
    top = [cells[:MAX_COLUMNS] for _, cells in rows[:HEADER_SEARCH_ROWS]]
    scores, widths = [score(cells) for cells in top], [sum(map(bool, cells)) for cells in top]
    if max(scores) >= 2:
        return scores.index(max(scores))
    return next(number for number, width in enumerate(widths) if 2 * width > max(widths))


def _sheet(name: str, headers: list[str], rows: list[Row], optional: bool) -> Sheet:
    if len(headers) > MAX_COLUMNS:
        raise MatcherError(f"{name} has more than {MAX_COLUMNS:,} columns.")
    while rows and sum(map(bool, rows[-1][1])) <= 2 < len(headers) and _FOOTER.match(" ".join(rows[-1][1]).strip()):
        rows.pop()
    kept = {}
    for number, cells in rows:
        if any(cells[len(headers) :]):
            raise MatcherError(
                f"{name}, row {number} has {len(cells)} cells but the header has {len(headers)}; "
                "text that holds a separator must be in double quotes."
            )
        if max(map(len, cells)) > MAX_CELL_CHARACTERS:
            raise MatcherError(f"{name}, row {number} has a cell of over {MAX_CELL_CHARACTERS:,} characters.")
        if cells != headers:  # exports that were pasted together repeat their header
            kept[number] = [*cells[: len(headers)], *[None] * (len(headers) - len(cells))]
    table = pd.DataFrame(list(kept.values()), list(kept), range(len(headers)), dtype=object)
    return Sheet(name, [" ".join(header.split()) for header in headers], table, optional)
