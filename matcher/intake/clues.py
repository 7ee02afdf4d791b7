"""Find the rows that a CV points to: by file name, ID, email or name, in that order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from pathlib import PurePosixPath

from matcher.intake.filenames import GENERIC_WORDS, is_generic, path_parts, stem_of, telling_words, uncounted, words_of
from matcher.intake.known import Fields
from matcher.intake.redaction import find_emails, find_name, name_key

Parts = tuple[str, ...]
NOBODY: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Author:
    """Who a CV says that it is from. Either part may be empty."""

    name: frozenset[str]
    email: str

    @classmethod
    def of(cls, text: str) -> "Author":
        """Read a CV. Emails after the first are referees'."""
        return cls(name_key(find_name(text)), next(iter(find_emails(text)), ""))

    @classmethod
    def in_row(cls, row: Fields) -> "Author":
        """Say who a row's CV should be from."""
        return cls(name_key(row.get("name", "")), row.get("email", "").casefold())

    def is_named_otherwise(self, other: "Author") -> bool:
        """Tell two people's names from two forms of one, with a middle name or, under one email, a new surname."""
        shared, same_email = self.name & other.name, bool(self.email) and self.email == other.email
        return shared not in (self.name, other.name) and len(shared) < (1 if same_email else 2)


@dataclass(frozen=True)
class Clue:
    """The rows that one sign points to. It is `stated` if the table itself ties them to this very file."""

    keys: Set[str]
    stated: bool = False


class RowIndex:
    """The people in tables, by everything that a CV may be tied by."""

    def __init__(self, rows: Mapping[str, Fields], paths: Iterable[str]) -> None:
        self.authors = {key: Author.in_row(row) for key, row in rows.items()}
        self._files_ending = Counter(ending for path in paths for ending in _endings(path))
        self._by_ending: dict[Parts, set[str]] = defaultdict(set)
        self._references: set[Parts] = set()
        self._by_email: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[frozenset[str], set[str]] = defaultdict(set)
        for key, row in rows.items():
            cell = row.get("resume_file", "")
            for reference in filter(None, map(path_parts, {cell, *re.split(r"[;|\n]|(?<=\.\w{3}),", cell)})):
                self._references.add(reference)
                for start in range(len(reference)):
                    self._by_ending[reference[start:]].add(key)
            if not row.get("merged_into"):
                self._by_email[self.authors[key].email].add(key)
                self._by_name[self.authors[key].name].add(key)

    def clues(self, path: str, author: Author) -> Iterator[Clue]:
        """Yield what points from a file to rows, the most telling first."""
        yield self._by_reference(path)
        yield from self._by_id(path)
        for email in (*find_emails(stem_of(path)), author.email):
            yield Clue(self.with_email(email))
        for name in (telling_words(path), author.name, name_key(PurePosixPath(path).parent.name)):
            yield Clue(self.with_name(name))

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

    def _by_id(self, path: str) -> Iterator[Clue]:
        """Take an ID that is the file's name, or its folder's, or stands beside only a name and words like CV."""
        if stem_of(path) in self.authors:
            yield Clue({stem_of(path)}, stated=True)
        stem, found = uncounted(stem_of(path)), {}
        for key in {PurePosixPath(path).parent.name, *re.split(r"[ _]+", stem), *re.split(r"[ _.-]+", stem)}:
            if key in self.authors:
                rest = words_of(stem.replace(key, " ", 1)) - GENERIC_WORDS
                if rest <= self.authors[key].name:
                    found[key] = bool(rest) or not key.isdigit()  # the 2 of "scan_2" may be only a count
        yield Clue(found.keys(), stated=all(found.values()))


def _endings(path: str) -> list[Parts]:
    """Return the ways in which a table may refer to a file, the longest first, with and without its extension."""
    parts = path_parts(path)
    spellings = dict.fromkeys([parts, (*parts[:-1], *map(stem_of, parts[-1:]))])
    return [spelling[start:] for start in range(len(parts)) for spelling in spellings]
