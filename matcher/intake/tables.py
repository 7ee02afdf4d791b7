"""Read a delimited text file into a table of recognised columns."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.columns import recognise
from matcher.intake.decoding import decode

MAX_FILE_BYTES = 2_000_000_000
MAX_CELL_CHARACTERS = 1_000_000
HEADER_SEARCH_LINES = 30
SEPARATORS = ",;\t|"
# Some programs leave out a row's empty last cells. That is harmless only for these columns.
OPTIONAL_COLUMNS = {None, "label", "applied_on", "candidate_name"}


@dataclass(frozen=True)
class Table:
    """One file's rows as text, indexed by their row number in a spreadsheet."""

    name: str
    rows: pd.DataFrame
    ignored_columns: tuple[str, ...] = ()


def read_file(path: Path) -> bytes:
    """Return a file's bytes, or say why they cannot be had."""
    if not path.is_file():
        raise MatcherError(f"There is no file at {path}.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise MatcherError(f"{path.name} is over the limit of {MAX_FILE_BYTES / 1e9:.0f} GB; split it.")
    return path.read_bytes()


def read_table(name: str, content: bytes) -> Table:
    """Read a CSV or TSV file, finding its separator and its header row."""
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = io.StringIO(decode(name, content), newline=None)
    skipped, separator = _find_header(name, list(islice(lines, HEADER_SEARCH_LINES)))
    lines.seek(0)
    records = _records(name, islice(lines, skipped, None), separator, first_row=skipped + 1)
    _, headers = next(records)
    columns = recognise(headers)
    known = {position: column for position, column in enumerate(columns) if column}
    for column in known.values():
        if columns.count(column) > 1:
            raise MatcherError(f"{name} has more than one {column} column; remove or rename one.")
    needed = max((i + 1 for i, column in enumerate(columns) if column not in OPTIONAL_COLUMNS), default=0)
    rows = {}
    for number, cells in records:
        if cells == headers:  # exports that were pasted together repeat their header
            continue
        if len(cells) < needed or any(cells[len(headers) :]):
            raise MatcherError(
                f"{name}, row {number} has {len(cells)} cells but the header has {len(headers)}; "
                "text that holds a separator or a line break must be in double quotes."
            )
        rows[number] = [cells[position] if position < len(cells) else "" for position in known]
    ignored = tuple(header for header, column in zip(headers, columns, strict=True) if header and not column)
    return Table(name, pd.DataFrame([*rows.values()], [*rows], [*known.values()], dtype=object), ignored)


def _find_header(name: str, lines: list[str]) -> tuple[int, str]:
    """Return the first line, and the separator, that give the most recognised columns."""

    def recognised(guess: tuple[int, str]) -> int:
        cells = lines[guess[0]].split(guess[1])
        columns = set(recognise(cells)) - {None}
        return len(columns) if columns & {"job_id", "candidate_id"} else 0

    guesses = [(number, separator) for number in range(len(lines)) for separator in SEPARATORS]
    best = max(guesses, key=recognised, default=None)
    if best is None:
        raise MatcherError(f"{name} is empty.")
    if not recognised(best):
        raise MatcherError(f"{name} has no header row with a job_id or a candidate_id column.")
    return best


def _records(name: str, lines: Iterator[str], separator: str, first_row: int) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, with its number."""
    number = first_row
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            if any(stripped := [cell.strip() for cell in cells]):
                yield number, stripped
            number += 1
    except csv.Error as error:
        raise MatcherError(
            f"{name}, row {number} has an unmatched double quote, or a cell of over {MAX_CELL_CHARACTERS:,} characters."
        ) from error
