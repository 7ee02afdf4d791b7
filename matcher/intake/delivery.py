"""Read all the files of one import, once, so that their meaning can be corrected without reading them again."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

from matcher.errors import MatcherError
from matcher.intake.attachments import is_attachment
from matcher.intake.documents import SUFFIXES, Document, read_documents
from matcher.intake.identity import Identity
from matcher.intake.resumes import Readings
from matcher.intake.sources import Problem, Source, suffix_of
from matcher.intake.tables.grids import TABLE_SUFFIXES
from matcher.intake.tables.mappings import Mappings, holders_of
from matcher.intake.tables.questions import NeedsAnswerError
from matcher.intake.tables.sheets import RawSheet, read_sheets
from matcher.intake.tables.table import Table, read_table
from matcher.intake.tables.text_tables import looks_like_table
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
        return Identity.in_letter(self.text) if self.is_attachment else Identity.in_cv(self.text)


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
    sheets: list[RawSheet] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    readings: Readings = field(default_factory=Readings)

    def contents(self, mappings: Mappings) -> Contents:
        """Read each table in Matcher's terms. One that cannot be used is listed, unless the user named it."""
        found = Contents(
            files=[file for file in self.files if not mappings.skips(file.path)],
            problems=[problem for problem in self.problems if not mappings.skips(problem.path)],
        )
        in_use, headers = self.in_use(mappings), {}
        for raw in in_use:
            try:
                table = read_table(raw.sheet(mappings), mappings)
            except MatcherError as error:
                if isinstance(error, NeedsAnswerError) or not raw.optional:
                    raise
                found.problems.append(unusable_table(raw.name, error))
            else:
                found.tables.append(table)
                found.notes += table.notes
                headers[raw.name] = raw.headers(mappings)
        found.notes += [
            f"{raw.name} has no rows under headers that Matcher knows, and was left out."
            for raw in self.sheets
            if raw not in in_use and not mappings.skips(raw.name)
        ]
        found.notes += self._notes_on_absent(mappings)
        found.mappings = mappings.to_remember(headers)
        return found

    def names(self) -> list[str]:
        """Name all that can be skipped: the tables first, and then the documents."""
        tables = [*(raw.name for raw in self.sheets), *(problem.path for problem in self.problems)]
        return [*tables, *(file.path for file in self.files)]

    def in_use(self, mappings: Mappings) -> list[RawSheet]:
        """Return the sheets that are neither skipped nor idle. Of a file with only idle ones, the longest is tried."""
        in_use = []
        for _, group in groupby(self.sheets, key=lambda raw: raw.path):
            sheets = list(group)
            longest = max(sheets, key=lambda raw: len(raw.rows))
            in_use += [raw for raw in sheets if not raw.is_idle(mappings)] or [longest]
        return [raw for raw in in_use if not mappings.skips(raw.name)]

    def _notes_on_absent(self, mappings: Mappings) -> list[str]:
        """Point out a name that may be misspelled. It is no error, since one mapping file serves many imports."""
        named = dict.fromkeys([*mappings.skip, *mappings.tables, *mappings.header_rows])
        present = {holder for name in self.names() for holder in holders_of(name)} if named else set()
        return [
            f"The mappings name {name}, but this import has no such file or sheet. "
            f"Its names are such as: {', '.join(self.names()[:3])}."
            for name in named
            if name not in present
        ]


def receive(
    found: Iterable[Source | Problem],
    mappings: Mappings,
    spool: Spool,
    read_before: Callable[[str], Document | None],
    progress: Progress,
) -> Delivery:
    """Read every file. A table that the user named must be usable or skipped; any other bad file is only listed."""
    delivery, unread = Delivery(spool), []
    for item in found:
        progress("Opening files", 0, 1)
        if _is_table(item, mappings):
            _add_sheets(delivery, item, mappings)
        elif isinstance(item, Problem):
            delivery.files.append(File(item.path, "", item))
        elif document := read_before(digest := spool.add(item.content)):
            delivery.files.append(File(item.path, digest, document))
        else:
            unread.append((item.path, digest))
    delivery.files += _parse(unread, spool, progress)
    delivery.files.sort(key=lambda file: file.path)
    return delivery


def _is_table(item: Source | Problem, mappings: Mappings) -> bool:
    suffix = suffix_of(item.path)
    if isinstance(item, Source) and suffix in (".txt", ""):
        return looks_like_table(item, mappings)
    return suffix in TABLE_SUFFIXES


def _add_sheets(delivery: Delivery, item: Source | Problem, mappings: Mappings) -> None:
    is_needed = item.named and not mappings.skips(item.path)
    if isinstance(item, Problem):
        if is_needed:
            raise MatcherError(f"{item.path} cannot be imported. {item.reason} {item.fix}")
        delivery.problems.append(item)
        return
    try:
        delivery.sheets += read_sheets(item, mappings)
    except MatcherError as error:
        if is_needed:
            raise
        delivery.problems.append(unusable_table(item.path, error))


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
