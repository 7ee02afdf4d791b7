"""Find the files in what the user gave: single files, folders, uploads and ZIP archives."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO

from matcher.errors import MatcherError
from matcher.intake.paths import clean_path, is_litter, labels_of, named_members

MAX_TABLE_BYTES = 2_000_000_000
MAX_DOCUMENT_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 50_000_000_000
MAX_MEMBERS = 200_000
MAX_NESTING = 3
# Text packs about 5 to 1, and a repetitive table 50 to 1. Far beyond that lie archives built to fill the memory.
MAX_PACKING_RATIO = 200
LARGE_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".zip"}
UNPACK_IT = "Unpack the archive yourself, and import the folder."


@dataclass(frozen=True)
class Source:
    """One file. Its path, such as 'archive.zip/sub/cv.pdf', is only a label: the same on any machine, never opened."""

    path: str
    content: bytes = field(repr=False)
    named: bool = field(default=False, compare=False)
    """Whether the user gave this very file's path, and not a folder or an archive that holds it."""


@dataclass(frozen=True)
class Problem:
    """A file that could not be read, why, and what the user can do about it."""

    path: str
    reason: str
    fix: str
    named: bool = field(default=False, compare=False, repr=False)

    def __str__(self) -> str:
        named = self.reason if self.reason.startswith(self.path) else f"{self.path}: {self.reason}"
        return f"{named} {self.fix}"


def walk(paths: Iterable[Path]) -> Iterator[Source | Problem]:
    """Yield every file in the given files, folders and archives, reading one at a time."""
    given = dict.fromkeys(Path(os.path.normpath(path.absolute())) for path in paths)
    for path in given:
        if not path.exists():
            raise MatcherError(f"There is no file or folder at {path}.")
    outermost = [path for path in given if given.keys().isdisjoint(path.parents)]
    finder = _Finder()
    return (
        replace(found, named=found.path == label)
        for path, label in labels_of(outermost).items()
        for found in finder.on_disk(path, label)
    )


def unpack(files: Iterable[tuple[str, bytes]]) -> Iterator[Source | Problem]:
    """Yield every file in the given uploads, each a name with its bytes.

    None counts as named: the screen shows a bad table before the import, so it need not stop the rest.
    """
    finder = _Finder()
    for name, content in files:
        if not is_litter(label := clean_path(name) or "unnamed"):
            label = finder.unique(label)
            yield from _oversized(label, len(content)) or finder.opened(label, io.BytesIO(content))


def suffix_of(path: str) -> str:
    """Return a path's extension in lower case, with its dot."""
    return PurePosixPath(path).suffix.lower()


class _Finder:
    """One pass over the user's files. It remembers what it has met, and how much the current archive has given."""

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}
        self._folders: set[Path] = set()
        self._bytes_left = self._members_left = 0

    def unique(self, label: str) -> str:
        """Number a repeated path as a file manager would: 'cv (2).pdf'."""
        path, candidate = PurePosixPath(label), label
        while candidate in self._copies:
            self._copies[label] += 1
            candidate = str(path.with_name(f"{path.stem} ({self._copies[label]}){path.suffix}"))
        self._copies[candidate] = 1
        return candidate

    def on_disk(self, path: Path, label: str) -> Iterator[Source | Problem]:
        if is_litter(path.name):
            return
        try:
            if path.is_dir():
                if path.resolve() not in self._folders:  # a link may lead back to a folder above
                    self._folders.add(path.resolve())
                    for child in sorted(path.iterdir(), key=lambda child: clean_path(child.name)):
                        yield from self.on_disk(child, f"{label}/{clean_path(child.name)}")
            elif not path.is_file():
                yield Problem(self.unique(label), "It is a broken link or not a file.", "Import the file itself.")
            else:
                label = self.unique(label)
                with path.open("rb") as file:
                    # An archive on disk is read member by member, so only its unpacked size is limited.
                    size = 0 if suffix_of(label) == ".zip" else path.stat().st_size
                    yield from _oversized(label, size) or self.opened(label, file)
        except OSError as error:
            yield Problem(label, f"It cannot be opened: {error.strerror}.", "Close it elsewhere, and check its rights.")

    def opened(self, label: str, file: IO[bytes], depth: int = 0) -> Iterator[Source | Problem]:
        if suffix_of(label) != ".zip":
            yield Source(label, file.read())
        elif depth == MAX_NESTING:
            yield Problem(label, f"Archives are nested more than {MAX_NESTING} deep.", UNPACK_IT)
        else:
            if depth == 0:
                packed = file.seek(0, os.SEEK_END)
                self._bytes_left = min(MAX_UNPACKED_BYTES, MAX_DOCUMENT_BYTES + packed * MAX_PACKING_RATIO)
                self._members_left = MAX_MEMBERS
            yield from self._archive(label, file, depth)

    def _archive(self, label: str, file: IO[bytes], depth: int) -> Iterator[Source | Problem]:
        try:
            archive = zipfile.ZipFile(file)
        except Exception:  # damage surfaces as almost any error
            yield Problem(label, "The archive is damaged, or is not a ZIP file.", "Download or create it again.")
            return
        named = [(name, member) for name, member in named_members(archive) if not is_litter(name)]
        size = sum(member.file_size for _, member in named)
        if not named:
            yield Problem(label, "The archive holds no files.", "Download or create it again.")
        elif len(named) > self._members_left:
            yield Problem(label, f"The archive holds more than {MAX_MEMBERS:,} files.", "Split it into smaller ones.")
        elif size > self._bytes_left:
            limit = f"{_size(MAX_UNPACKED_BYTES)}, or {MAX_PACKING_RATIO} times its own size"
            yield Problem(label, f"The archive unpacks to over the limit of {limit}.", UNPACK_IT)
        else:
            self._members_left -= len(named)
            self._bytes_left -= size
            for name, member in sorted(named, key=lambda pair: pair[0]):
                path = self.unique(f"{label}/{name}")
                yield from _oversized(path, member.file_size) or self._member(path, archive, member, depth)

    def _member(
        self, label: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, depth: int
    ) -> Iterator[Source | Problem]:
        if member.flag_bits & 0x1:
            yield Problem(label, "It is locked with the archive's password.", UNPACK_IT)
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound on memory, or not at all.
            yield Problem(label, "It is packed by an unusual method.", UNPACK_IT)
        else:
            try:
                with archive.open(member) as packed:
                    content = packed.read(member.file_size)  # the stated size may be a lie
            except Exception:
                yield Problem(label, "It is damaged inside the archive.", "Download or create the archive again.")
            else:
                yield from self.opened(label, io.BytesIO(content), depth + 1)


def _oversized(label: str, size: int) -> list[Problem]:
    large = suffix_of(label) in LARGE_SUFFIXES
    limit = MAX_TABLE_BYTES if large else MAX_DOCUMENT_BYTES
    fix = "Split it into smaller files." if large else "Save a smaller copy, with fewer or lighter pictures."
    return [Problem(label, f"It is over the limit of {_size(limit)}.", fix)] if size > limit else []


def _size(count: int) -> str:
    return f"{count / 1e9:g} GB" if count >= 1e9 else f"{count / 1e6:g} MB"
