"""Part a file's cells into a header and rows."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.sources import Source
from matcher.intake.tables.columns import recognise
from matcher.intake.tables.footers import split_footers
from matcher.intake.tables.grids import MAX_CELL_CHARACTERS, MAX_COLUMNS, Row, read_grids
from matcher.intake.tables.header_rows import find_header_row, is_as_wide
from matcher.intake.tables.mappings import Mappings

LONGEST_HEADER = 100
_SAY_NOTHING = {"keep", "other", "ignore", "phone"}  # these stand in CVs and in rows of data just as well


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's rows as text, indexed by row number. A cell is None where its row was cut short."""

    name: str
    headers: list[str]
    rows: pd.DataFrame
    optional: bool = False
    """Whether the import can go on without it: it was not named by the user, but found among other things."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class RawSheet:
    """All the filled rows of a file or of a workbook's sheet, so that any of them can be made the header."""

    name: str
    rows: list[Row]
    likely_header_row: int = 0
    path: str = ""
    """The file that it came from."""
    optional: bool = False
    _sheets: dict[int, Sheet] = field(default_factory=dict, init=False, repr=False)

    def header_row(self, mappings: Mappings) -> int:
        """Return the number of the row that serves as the header."""
        chosen = mappings.header_row(self.name)
        return self.likely_header_row if chosen is None else chosen

    def headers(self, mappings: Mappings) -> list[str]:
        """Return the cells of that row, or none if it is empty."""
        wanted = self.header_row(mappings)
        cells = next((cells for number, cells in self.rows if number == wanted), [])
        return [" ".join(cell.split()) for cell in cells]

    def is_idle(self, mappings: Mappings) -> bool:
        """Tell a cover sheet, a chart's data or a tab that nobody has filled in yet."""
        headers = self.headers(mappings)
        has_no_rows = self.header_row(mappings) == self.rows[-1][0]
        return bool(headers) and (has_no_rows or not known_roles(self.name, headers, mappings))

    def sheet(self, mappings: Mappings) -> Sheet:
        """Return the table below the header."""
        number = self.header_row(mappings)
        if number not in self._sheets:
            self._sheets.clear()
            self._sheets[number] = self._cut(number, self.headers(mappings))
        return self._sheets[number]

    def _cut(self, header_row: int, headers: list[str]) -> Sheet:
        if not headers:
            raise MatcherError(f"{self.name} has nothing in row {header_row}; choose another header row.")
        if len(headers) > MAX_COLUMNS:
            raise MatcherError(f"{self.name} has more than {MAX_COLUMNS:,} columns.")
        header = dict(self.rows)[header_row]
        # Exports that were pasted together repeat their header.
        below = [(number, cells) for number, cells in self.rows if number > header_row and cells != header]
        below, totals = split_footers(below, len(headers))
        notes = []
        if totals:
            notes.append(f"{self.name}: totals were left out, in row {', '.join(map(str, totals[:10]))}.")
        above = [cells for number, cells in self.rows if number < header_row]
        if header_row == self.likely_header_row and any(is_as_wide(cells, header) for cells in above):
            notes.append(
                f"{self.name}: row {header_row} was taken as the header, and the rows above it were left out. "
                "If they belong to the table, choose its header row."
            )
        return Sheet(self.name, headers, _frame(self.name, below, len(headers)), self.optional, tuple(notes))


def read_sheets(source: Source, mappings: Mappings) -> list[RawSheet]:
    """Return a file's tables: one for each sheet of a workbook that has anything on it."""

    def score(name: str, cells: Sequence[str]) -> int:
        return len(known_roles(name, cells, mappings))

    sheets = []
    for name, grid in read_grids(source, partial(score, source.path)).items():
        if rows := _filled(grid):
            header_row = find_header_row(rows, partial(score, name))
            sheets.append(RawSheet(name, rows, header_row, source.path, optional=not source.named))
    if not sheets:
        raise MatcherError(f"{source.path} is empty.")
    return sheets


def known_roles(name: str, cells: Sequence[str], mappings: Mappings) -> set[str]:
    """Return the roles that some cells would have as the headers of the table with this name."""
    headers = [cell for cell in cells if len(cell) <= LONGEST_HEADER]
    return set(recognise(headers, mappings.columns, mappings.own_roles(name, headers))) - _SAY_NOTHING


def _filled(grid: list[Row]) -> list[Row]:
    stripped = ((number, [unicodedata.normalize("NFC", cell.strip()) for cell in cells]) for number, cells in grid)
    return [(number, cells) for number, cells in stripped if any(cells)]


def _frame(name: str, rows: list[Row], width: int) -> pd.DataFrame:
    padded = {}
    for number, cells in rows:
        if any(cells[width:]):
            raise MatcherError(
                f"{name}, row {number} has {len(cells)} cells but the header has {width}; "
                "text that holds a separator must be in double quotes."
            )
        if max(map(len, cells)) > MAX_CELL_CHARACTERS:
            raise MatcherError(f"{name}, row {number} has a cell of over {MAX_CELL_CHARACTERS:,} characters.")
        padded[number] = [*cells[:width], *[None] * (width - len(cells))]
    return pd.DataFrame(list(padded.values()), list(padded), range(width), dtype=object)
