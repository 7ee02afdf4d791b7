"""Find the rows that a CV points to: by file name, ID, email or name, in that order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import PurePosixPath

from matcher.intake.attachments import is_reference
from matcher.intake.delivery import File
from matcher.intake.filenames import (
    GENERIC_WORDS,
    is_generic,
    named_files,
    path_parts,
    stem_of,
    telling_words,
    uncounted,
    words_of,
)
from matcher.intake.identity import Identity
from matcher.intake.linking.held_records import Person
from matcher.intake.redaction import find_emails, name_key

Parts = tuple[str, ...]
NOBODY: frozenset[str] = frozenset()
MAX_FILES_OF_ONE_PERSON = 12


@dataclass(frozen=True)
class Clue:
    """The rows that one sign points to. It is `stated` if the table itself ties them to this very file."""

    keys: Set[str]
    stated: bool = False


class RowIndex:
    """The people in tables, by everything that a CV may be tied by."""

    def __init__(self, rows: Mapping[str, Person], paths: Sequence[str]) -> None:
        self.identities = {key: row.identity for key, row in rows.items()}
        self._files_ending = Counter(ending for path in paths for ending in _endings(path))
        self._files_in = Counter(PurePosixPath(path).parent for path in paths)
        self._by_ending: dict[Parts, set[str]] = defaultdict(set)
        self._references: set[Parts] = set()
        self._with_id: dict[str, set[str]] = defaultdict(set)
        self._by_email: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[frozenset[str], set[str]] = defaultdict(set)
        for key, row in rows.items():
            for reference in (reference for cell in row.file_names for reference in named_files(cell)):
                self._references.update(_spellings(reference))
                for ending in _endings("/".join(reference)):
                    self._by_ending[ending].add(key)
            for given in key, row.source_id:
                self._with_id[given].add(key)
            self._by_email[row.identity.email].add(key)
            self._by_name[row.identity.name].add(key)

    def clues(self, file: File) -> Iterator[Clue]:
        """Yield what points from a file to rows, the most telling first."""
        path = file.path
        yield self._by_reference(path)
        yield from self._by_id(file)
        author = _author(file)
        for email in find_emails(stem_of(path)):
            yield Clue(self.with_email(email))
        with_email = self.with_email(author.email)
        yield Clue({key for key in with_email if not author.is_named_otherwise(self.identities[key])})
        for name in (telling_words(path), author.name, name_key(PurePosixPath(path).parent.name)):
            yield Clue(self.with_name(name))
        folder = PurePosixPath(path).parent
        is_small = self._files_in[folder] <= MAX_FILES_OF_ONE_PERSON  # or else 2024 may be a year
        is_named = any(telling_words(path) & self.identities[key].name for key in self._with_id.get(folder.name, ()))
        if (file.is_attachment and is_small) or is_named:
            yield Clue(self._with_id.get(folder.name, NOBODY), stated=is_named)

    def with_email(self, email: str) -> Set[str]:
        """Return the rows that have an email address."""
        return self._by_email.get(email, NOBODY) if email else NOBODY

    def with_name(self, name: frozenset[str]) -> Set[str]:
        """Return the rows that have a name."""
        return self._by_name.get(name, NOBODY) if name else NOBODY

    def _by_reference(self, path: str) -> Clue:
        """Match as many folders as possible, unless another file fits as well."""
        ending = next((ending for ending in _endings(path) if ending in self._by_ending), None)
        if ending is None or self._files_ending[ending] > 1:
            return Clue(NOBODY)
        folders_agree = ending in self._references or len(ending) == len(path_parts(path))
        if len(ending) == 1 and is_generic(path):
            return Clue(self._by_ending[ending] if folders_agree else NOBODY)
        return Clue(self._by_ending[ending], stated=folders_agree)

    def _by_id(self, file: File) -> Iterator[Clue]:
        """Take an ID that is the file's name, or its folder's, or stands beside only a name and words like CV."""
        stem, folder = stem_of(file.path), PurePosixPath(file.path).parent.name
        yield Clue(self._with_id.get(stem, NOBODY), stated=True)
        stem, found = uncounted(stem), {}
        for given in {folder, *re.split(r"[ _]+", stem), *re.split(r"[ _.-]+", stem)}:
            rest = words_of(stem.replace(given, " ", 1)) - GENERIC_WORDS
            for key in self._with_id.get(given, NOBODY):
                if rest <= self.identities[key].name:
                    found[key] = bool(rest) or not given.isdigit()  # the 2 of "scan_2" may be only a count
        yield Clue(found.keys(), stated=all(found.values()))


def _author(file: File) -> Identity:
    """Trust an attachment's text only where it is plainly the applicant's own: it may name a referee or a friend."""
    if not file.is_attachment:
        return file.identity
    is_own = telling_words(file.path) <= file.identity.name and not is_reference(file.path)
    return file.identity if is_own else Identity()


def _spellings(parts: Parts) -> list[Parts]:
    """Return a path with and without its extension: a CV that could not be read comes again in another format."""
    return list(dict.fromkeys([parts, (*parts[:-1], *map(stem_of, parts[-1:]))]))


def _endings(path: str) -> list[Parts]:
    """Return the ways in which a table may refer to a file, the longest first."""
    parts = path_parts(path)
    return [spelling[start:] for start in range(len(parts)) for spelling in _spellings(parts)]
