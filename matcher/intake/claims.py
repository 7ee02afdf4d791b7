"""Decide which row each CV belongs to. A CV on its own is better than one given to the wrong person."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from matcher.intake.clues import NOBODY, Author, RowIndex
from matcher.intake.delivery import File
from matcher.intake.known import Fields

MAX_IDS_OF_ONE_PERSON = 50


@dataclass(frozen=True)
class Claim:
    """The rows that get a CV, or else how many it could belong to."""

    keys: Set[str] = NOBODY
    rivals: int = 0
    stated: bool = False
    misnamed: bool = False
    """Whether the table's word was taken, although the CV bears another name."""


def claim_all(files: Sequence[File], rows: Mapping[str, Fields], waiting: Set[str]) -> dict[File, Claim]:
    """Return each file's claim. A row that is not `waiting` for a CV gets one only by its ID or its file name."""
    if not rows or not files:
        return dict.fromkeys(files, Claim())
    index = RowIndex(rows, [file.path for file in files])
    authors = {file: Author.of(file.text) for file in files}
    claims = {file: _claim(file, authors[file], index, waiting) for file in files}
    # Where CVs with different emails meet at one row, a name alone does not say which is the namesake's.
    emails: dict[str, set[str]] = defaultdict(set)
    for file, claim in claims.items():
        for key in claim.keys if authors[file].email else ():
            emails[key].add(authors[file].email)
    for file, claim in claims.items():
        doubted = (len(emails[key]) > 1 and authors[file].email != index.authors[key].email for key in claim.keys)
        if not claim.stated and any(doubted):
            claims[file] = Claim()
    return claims


def _claim(file: File, author: Author, index: RowIndex, waiting: Set[str]) -> Claim:
    """Let each clue narrow those before it, until they point to one person whom the CV does not contradict."""
    possible: Set[str] = NOBODY
    for clue in index.clues(file.path, author):
        keys = (clue.keys & possible) or clue.keys
        if not _are_one_person(keys, index):
            possible = keys or possible
        elif not _contradicts(author, min(keys), index, trusted=clue.stated and keys <= waiting):
            misnamed = author.is_named_otherwise(index.authors[min(keys)])
            return Claim(keys, stated=True, misnamed=misnamed) if clue.stated else Claim(keys & waiting)
    return Claim(rivals=len(possible))


def _are_one_person(keys: Set[str], index: RowIndex) -> bool:
    """Some systems give a new ID with each application. Such rows have one name and one email."""
    if len(keys) > MAX_IDS_OF_ONE_PERSON:
        return False
    people = {index.authors[key] for key in keys}
    return len(keys) == 1 or (len(people) == 1 and all(person.name and person.email for person in people))


def _contradicts(author: Author, key: str, index: RowIndex, trusted: bool) -> bool:
    """Tell whether a CV is somebody else's. A `trusted` tie falls only if the CV is plainly another row's."""
    row = index.authors[key]
    has_anothers_email = author.email != row.email and bool(index.with_email(author.email))
    if trusted:
        return author.is_named_otherwise(row) and (has_anothers_email or bool(index.with_name(author.name)))
    return author.is_named_otherwise(row) or has_anothers_email
