"""Read all the files of one import, once, so that their meaning can be corrected without reading them again."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.attachments import is_attachment
from matcher.intake.documents import SUFFIXES, Document, read_documents
from matcher.intake.grids import TABLE_SUFFIXES
from matcher.intake.identity import Identity
from matcher.intake.mappings import Mappings
from matcher.intake.questions import NeedsAnswerError
from matcher.intake.resumes import Readings
from matcher.intake.row_stages import stage_names
from matcher.intake.sheets import Sheet, looks_like_table, read_sheets
from matcher.intake.sources import Problem, Source, suffix_of
from matcher.intake.stages import Stages
from matcher.intake.tables import Table, read_table, roles_of
from matcher.progress import Progress

CV_SUFFIXES = SUFFIXES | {".doc", ".pages", ".heic", ".wps", ".docm"}


@dataclass(frozen=True, eq=False)
class File:
    """A CV or an advert. `digest` names its bytes, and is empty if they could not be had."""

    path: str
    digest: str
    content: Document | Problem

    @property
    def text(self) -> str:
        """What could be read of it."""
        return self.content.text if isinstance(self.content, Document) else ""

    @property
    def may_be_cv(self) -> bool:
        """Whether it is of a format that CVs come in, even one that cannot be read."""
        return isinstance(self.content, Document) or suffix_of(self.path) in CV_SUFFIXES

    @cached_property
    def is_attachment(self) -> bool:
        """Whether it only comes with a CV, as a letter, a certificate or a presentation does."""
        return not self.may_be_cv or is_attachment(self.path, self.text)

    @cached_property
    def identity(self) -> Identity:
        """Who it says that it is from."""
        return Identity.in_cv(self.text)


class Spool:
    """The original files, waiting on disk: thousands of CVs would not fit in memory."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}

    def add(self, content: bytes) -> str:
        """Keep some bytes, and return their digest."""
        digest = hashlib.blake2b(content, digest_size=16).hexdigest()
        if digest not in self._places:
            self._places[digest] = self._file.seek(0, 2), self._file.write(content)
        return digest

    def get(self, digest: str) -> bytes | None:
        """Return the bytes behind a digest, if they came with this import."""
        if digest not in self._places:
            return None
        self._file.seek(self._places[digest][0])
        return self._file.read(self._places[digest][1])


@dataclass
class Contents:
    """What an import's files hold, once the user's mappings are applied."""

    tables: list[Table] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mappings: Mappings = field(default_factory=Mappings)
    """Those to remember for later imports."""


@dataclass
class Delivery:
    """The tables and documents of one import, and the other files that could not be read."""

    spool: Spool | None = None
    sheets: list[Sheet] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    readings: Readings = field(default_factory=Readings)

    def contents(self, mappings: Mappings) -> Contents:
        """Read each table in Matcher's terms. One that cannot be used is listed, unless the user named it."""
        found = Contents([], self.files, list(self.problems), [], mappings)
        for sheet in self.sheets:
            if not sheet.headers:
                found.notes.append(f"{sheet.name} has no columns that Matcher knows, and was left out.")
                continue
            try:
                found.tables.append(read_table(sheet, mappings))
            except MatcherError as error:
                if isinstance(error, NeedsAnswerError) or not sheet.optional:
                    raise
                found.problems.append(unusable_table(sheet.name, error))
        return found

    def columns(self, mappings: Mappings) -> pd.DataFrame:
        """List each sheet's columns, with an example and the role that it is taken to have."""
        rows = [
            (sheet.name, header, next(filter(None, sheet.rows[position]), "")[:80], role)
            for sheet in self.sheets
            for position, (header, role) in enumerate(zip(sheet.headers, roles_of(sheet, mappings), strict=True))
        ]
        return pd.DataFrame(rows, columns=["file", "column", "example", "role"])

    def stages(self, mappings: Mappings) -> pd.DataFrame:
        """List the stage names, with how many rows have each and its meaning, if that is known."""
        stages = Stages(mappings.stages)
        sheets = (stage_names(sheet, roles_of(sheet, mappings), stages) for sheet in self.sheets)
        counts = Counter(name for sheet in sheets for row in sheet.values() for name in row)
        rows = [(name, count, stages.meaning(name)) for name, count in counts.most_common()]
        return pd.DataFrame(rows, columns=["stage", "rows", "meaning"], dtype=object)


def receive(
    found: Iterable[Source | Problem],
    mappings: Mappings,
    spool: Spool,
    read_before: Callable[[str], Document | None],
    progress: Progress,
) -> Delivery:
    """Read every file. A table that the user named must be usable; any other bad file is only listed."""
    delivery, unread = Delivery(spool), []
    for item in found:
        progress("Opening files", 0, 1)
        suffix = suffix_of(item.path)
        if isinstance(item, Problem):
            if suffix in TABLE_SUFFIXES and item.named:
                raise MatcherError(f"{item.path} cannot be imported. {item.reason} {item.fix}")
            delivery.files.append(File(item.path, "", item))
        elif suffix in TABLE_SUFFIXES or (suffix in (".txt", "") and looks_like_table(item, mappings.columns)):
            _add_sheets(delivery, item, mappings)
        elif document := read_before(digest := spool.add(item.content)):
            delivery.files.append(File(item.path, digest, document))
        else:
            unread.append((item.path, digest))
    delivery.files += _parse(unread, spool, progress)
    delivery.files.sort(key=lambda file: file.path)
    return delivery


def _add_sheets(delivery: Delivery, source: Source, mappings: Mappings) -> None:
    try:
        delivery.sheets += read_sheets(source, mappings.columns)
    except MatcherError as error:
        if source.named:
            raise
        delivery.problems.append(unusable_table(source.path, error))


def unusable_table(name: str, error: MatcherError) -> Problem:
    """List a table that was found among other files and cannot be used."""
    return Problem(name, str(error), "If it holds jobs or candidates, correct it and import it again.")


def _parse(unread: list[tuple[str, str]], spool: Spool, progress: Progress) -> Iterator[File]:
    if not unread:
        return
    sources = (Source(path, spool.get(digest) or b"") for path, digest in unread)
    progress("Reading documents", 0, len(unread))
    for done, ((path, digest), (_, content)) in enumerate(zip(unread, read_documents(sources), strict=True), 1):
        progress("Reading documents", done, len(unread))
        yield File(path, digest, content)
