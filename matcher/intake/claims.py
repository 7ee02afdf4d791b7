"""Find the table row that a CV belongs to: by file name, ID, email or name, in that order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

from matcher.intake.delivery import File
from matcher.intake.known import Fields
from matcher.intake.redaction import find_emails, find_name, name_key
from matcher.intake.spelling import letters

GENERIC_WORDS = {"cv", "resume", "curriculum", "vitae", "zyciorys", "lebenslauf", "document", "dokument", "scan"}
GENERIC_WORDS |= {"candidate", "applicant", "kandydat", "id", "my", "final", "new", "en", "eng", "pl", "file", "copy"}
GENERIC_WORDS |= {"cover", "letter", "list", "motywacyjny"}


def path_parts(path: str) -> tuple[str, ...]:
    """Split a path or a link from any system, for comparing."""
    return tuple(part for part in re.split(r"[\\/]", unquote(path).casefold().strip()) if part not in ("", "."))


def stem_of(path: str) -> str:
    """Return a file's name without its extension."""
    return PurePosixPath(path).stem


def telling_words(path: str) -> frozenset[str]:
    """Return the words of a file's name that may name a person."""
    return name_key(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=CV)(?=[A-Z])", " ", stem_of(path))) - GENERIC_WORDS


class Claims:
    """The rows that may claim a CV. Only those that are `waiting` for one may do so by email or name."""

    def __init__(self, people: Mapping[str, Fields], waiting: Iterable[str], paths: Iterable[str]) -> None:
        self._people = people
        self._by_file: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        self._by_email: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[frozenset[str], set[str]] = defaultdict(set)
        self._endings = Counter(ending for path in paths for ending in _endings(path_parts(path)))
        for key in waiting:
            person = people[key]
            for reference in {person.get("resume_file", ""), *re.split(r"[;|\n]", person.get("resume_file", ""))}:
                if parts := path_parts(reference):
                    self._by_file[parts[-1]].append((key, parts))
            self._by_email[person.get("email", "").casefold()].add(key)
            self._by_name[name_key(person.get("name", ""))].add(key)

    def claimants(self, file: File) -> set[str]:
        """Return whom a file may belong to. Each clue narrows those before it, and the first sure one decides."""
        possible: set[str] = set()
        for clue, sure in self._clues(file):
            if narrowed := clue & possible if possible else clue:
                possible = narrowed
                if len(possible) == 1 and sure:
                    return possible
        return possible if len(possible) > 1 else set()

    def _clues(self, file: File) -> Iterator[tuple[set[str], bool]]:
        yield self._by_reference(path_parts(file.path))
        yield self._by_id(file.path), True
        emails = [*find_emails(stem_of(file.path)), *find_emails(file.text)[:1]]  # later ones are referees'
        yield {key for email in emails for key in self._by_email.get(email, ())}, True
        folder = PurePosixPath(file.path).parent.name
        for name in (telling_words(file.path), name_key(find_name(file.text)), name_key(folder)):
            yield self._by_name.get(name, set()) if name else set(), True

    def _by_reference(self, parts: tuple[str, ...]) -> tuple[set[str], bool]:
        """Match as many folders as possible. It is sure only if no other file fits the reference as well."""
        best: dict[str, int] = {}
        for key, reference in [*self._by_file.get(parts[-1], []), *self._by_file.get(stem_of(parts[-1]), [])]:
            reference = (*reference[:-1], parts[-1])
            shared = max(len(ending) for ending in _endings(parts) if reference[-len(ending) :] == ending)
            if not self._endings[reference[-shared - 1 :]] or shared == len(reference):
                best[key] = shared
        longest = max(best.values(), default=1)
        return {key for key, shared in best.items() if shared == longest}, self._endings[parts[-longest:]] <= 1

    def _by_id(self, path: str) -> set[str]:
        """Take an ID that is the file's name, or its folder's, or stands beside only a name and words like CV."""
        stem = stem_of(path)
        if stem in self._people:
            return {stem}
        plain = re.sub(r"\(\d+\)", "", stem)  # "cv (2)" is a second download, not candidate 2
        found = set()
        for key in {PurePosixPath(path).parent.name, *re.split(r"[ _]+", plain), *re.split(r"[ _.-]+", plain)}:
            if key in self._people:
                rest = {letters(word) for word in re.split(r"[\W_]+", plain.replace(key, " ", 1))} - {""}
                if rest <= GENERIC_WORDS | name_key(self._people[key].get("name", "")):
                    found.add(key)
        return found


def _endings(parts: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [parts[start:] for start in range(len(parts))]
