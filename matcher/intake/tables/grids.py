"""The cells of a table file as text, whatever its format."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from typing import Any, TextIO

from matcher.errors import MatcherError
from matcher.intake.decoding import open_text
from matcher.intake.sources import MAX_TABLE_BYTES, Source, suffix_of

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet would show it, and its cells."""

HeaderScore = Callable[[Sequence[str]], int]

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".ndjson"}
MAX_CELL_CHARACTERS = 1_000_000
MAX_COLUMNS = 2000
HEADER_SEARCH_ROWS = 30
SEPARATORS = ",;\t|"
_QUOTED_PROSE = re.compile(r'(?:^|[,;\t|])"[^",;\t|][^"]*?(?:[,;\t|][^"]*[,;\t|]|$)')
_QUOTED = re.compile(r'(?<![^,;\t|\n\r"])"[^"]*"?')
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grids(source: Source, score: HeaderScore) -> dict[str, list[Row]]:
    """Return the rows of each sheet by name. Systems call CSV and HTML files .xls, so the content decides."""
    if source.content.startswith(_WORKBOOK_SIGNATURES):
        return _workbook(source)
    if not source.content:
        return {}
    with open_text(source.path, source.content) as text:
        if suffix_of(source.path) in (".json", ".jsonl", ".ndjson"):
            try:
                return _json(source.path, text.read())
            except (json.JSONDecodeError, RecursionError) as error:
                raise MatcherError(f"{source.path} is not valid JSON: {error}.") from error
        is_html = re.match(r"\s*<(?:!doctype|html|table|meta)", text.read(1000), re.IGNORECASE)
        text.seek(0)
        return {source.path: _html(text.read()) if is_html else _delimited(source.path, text, score)}


def _delimited(name: str, lines: TextIO, score: HeaderScore) -> list[Row]:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    top = [line[:MAX_CELL_CHARACTERS] for line in islice(lines, HEADER_SEARCH_ROWS)]
    header, separator = _best_header(top, score) or (0, _likeliest_separator(top))
    lines.seek(0)
    try:
        return list(_split(name, lines, separator, 1))
    except MatcherError:
        if not header:
            raise
    # A title above the header may hold a stray quote.
    titles = [(number, line.split(separator)) for number, line in enumerate(top[:header], 1)]
    lines.seek(0)
    return [*titles, *_split(name, islice(lines, header, None), separator, header + 1)]


def _best_header(top: list[str], score: HeaderScore) -> tuple[int, str] | None:
    """Return the line and the separator that give the most known headers, unless they are too few to tell."""
    scores: dict[tuple[int, str], int] = {}
    for number, line in enumerate(top):
        # Below a header, a quoted cell is a text whose commas are its own. No better header will follow it.
        if max(scores.values(), default=0) >= 2 and _QUOTED_PROSE.search(line):
            break
        scores |= {(number, mark): score(line.split(mark, MAX_COLUMNS)) for mark in SEPARATORS}
    return max(scores, key=scores.__getitem__) if max(scores.values(), default=0) >= 2 else None


def _likeliest_separator(top: list[str]) -> str:
    """Return the separator that most lines share. Commas inside quoted texts do not count."""
    lines = _QUOTED.sub("", "".join(top)).splitlines()

    def steadiness(mark: str) -> tuple[int, int]:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        return max(((sharing, count) for count, sharing in counts.items()), default=(0, 0))

    return max(SEPARATORS, key=steadiness)


def _split(name: str, lines: Iterable[str], separator: str, number: int) -> Iterator[Row]:
    shared: dict[str, str] = {}  # an export repeats each advert on every row of its job
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            yield number, [shared.setdefault(cell, cell) for cell in cells]
            number += 1
    except csv.Error as error:
        fault = (
            f"a cell of over {MAX_CELL_CHARACTERS:,} characters" if "limit" in str(error) else "a stray double quote"
        )
        raise MatcherError(f"{name}, row {number} has {fault}.") from error


def _workbook(source: Source) -> dict[str, list[Row]]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        if source.content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(source.content)) as package:
                if sum(part.file_size for part in package.infolist()) > MAX_TABLE_BYTES:
                    raise MatcherError(f"{source.path} unpacks to over {MAX_TABLE_BYTES / 1e9:g} GB; split it.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        found = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheets = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in found}
    except PasswordError as error:
        raise MatcherError(f"{source.path} is locked with a password; save a copy without it.") from error
    except (MatcherError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # damage surfaces as any error, and a panic in Rust code is not an Exception
        raise MatcherError(f"{source.path} is damaged or locked, or is not a spreadsheet; save it again.") from error
    return {
        source.path + f" [{name}]" * (len(sheets) > 1): [(n, [*map(_text, cells)]) for n, cells in enumerate(rows, 1)]
        for name, rows in sheets.items()
    }


def _json(name: str, text: str) -> dict[str, list[Row]]:
    """Read a list of objects, one object a line, or an object that holds such lists."""
    # Numbers stay as they are written, so that a long ID loses no digits.
    decoder, values, position = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None), [], 0
    next_value = re.compile(r"\S")
    while found := next_value.search(text, position):
        value, position = decoder.raw_decode(text, found.start())
        values.append(value)
    whole = values[0] if len(values) == 1 else values
    if isinstance(whole, dict):
        lists = {f"{name} [{key}]": rows for key, rows in whole.items() if rows and _are_records(rows)}
        return {sheet: _records(rows) for sheet, rows in (lists or {name: [whole]}).items()}
    if not _are_records(whole):
        raise MatcherError(f"{name} must hold a list of objects, one for each row.")
    return {name: _records(whole)}


def _are_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _records(records: list[dict[str, Any]]) -> list[Row]:
    flat = [dict(_flattened(record)) for record in records]
    headers = list(dict.fromkeys(header for record in flat for header in record))
    rows = [headers, *([record.get(header, "") for header in headers] for record in flat)]
    # JSON can spell half of an emoji, which cannot be stored.
    return list(enumerate([cell.encode(errors="replace").decode() for cell in row] for row in rows))


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, _text(value)


def _html(markup: str) -> list[Row]:
    """Read the rows of a page's tables. A table within a cell is that cell's text, unless the cell only frames it."""
    from bs4 import BeautifulSoup, Tag

    rows: list[list[str]] = []
    pending: list[Tag] = [BeautifulSoup(markup, "lxml")]
    while pending:
        element = pending.pop()
        cells = element.find_all(["td", "th"], recursive=False) if element.name == "tr" else []
        if len(cells) > 1 or (cells and not cells[0].find("table", recursive=False)):
            rows.append([cell.get_text("\n") for cell in cells])
        else:
            pending += [child for child in reversed(element.contents) if isinstance(child, Tag)]
    return list(enumerate(rows, 1))


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))  # a spreadsheet holds the ID 7 as 7.0
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "; ".join(map(_text, cell)) if isinstance(cell, list) else str(cell)
