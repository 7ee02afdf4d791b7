"""Decide which row each CV belongs to. A CV on its own is better than one given to the wrong person."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from matcher.intake.attachments import is_reference
from matcher.intake.delivery import File
from matcher.intake.identity import Identity
from matcher.intake.linking.held_records import Person
from matcher.intake.linking.row_index import NOBODY, RowIndex

MAX_IDS_OF_ONE_PERSON = 50


@dataclass(frozen=True)
class Claim:
    """The rows that get a CV, or else how many it could belong to."""

    keys: Set[str] = NOBODY
    rivals: int = 0
    stated: bool = False
    misnamed: bool = False
    """Whether the table's word was taken, although the CV bears another name."""


def claim_all(
    files: Sequence[File], rows: Mapping[str, Person], waiting: Set[str], merged: Mapping[str, str]
) -> dict[File, Claim]:
    """Return each file's claim. A row that is not `waiting` for a CV gets one only by its ID or its file name."""
    if not rows or not files:
        return dict.fromkeys(files, Claim())
    index = RowIndex(rows, [file.path for file in files])
    claims = {file: _claim(file, index, waiting, merged) for file in files}
    # Where CVs with different emails meet at one row, a name alone does not say which is the namesake's.
    cvs = [file for file in files if not file.is_attachment]
    emails: dict[str, set[str]] = defaultdict(set)
    for file in cvs:
        for key in claims[file].keys if file.identity.email else ():
            emails[key].add(file.identity.email)
    for file in cvs:
        contested = [key for key in claims[file].keys if len(emails[key]) > 1]
        if not claims[file].stated and any(file.identity.email != index.identities[key].email for key in contested):
            claims[file] = Claim()
    return claims


def _claim(file: File, index: RowIndex, waiting: Set[str], merged: Mapping[str, str]) -> Claim:
    """Let each clue narrow those before it, until they point to one person whom the CV does not contradict."""
    possible: Set[str] = NOBODY
    for clue in index.clues(file):
        keys = (clue.keys & possible) or clue.keys
        if clue.stated:  # an ID or a file name may have been somebody else's in an earlier export
            keys = keys & waiting or keys
        if len({merged.get(key, key) for key in keys}) == 1:
            keys = {min(keys, key=lambda key: (key not in waiting, key in merged, key))}
        if not _are_one_person(keys, index):
            possible = keys or possible
        elif file.is_attachment:  # it displaces nothing, and the name in it may be a referee's or a school's
            if is_reference(file.path) or not _is_anothers(file.identity, min(keys), index):
                return Claim(keys, stated=clue.stated)
        elif not _contradicts(file.identity, min(keys), index, trusted=clue.stated and keys <= waiting):
            misnamed = file.identity.is_named_otherwise(index.identities[min(keys)])
            return Claim(keys, stated=True, misnamed=misnamed) if clue.stated else Claim(keys & waiting)
    return Claim(rivals=len(possible))


def _are_one_person(keys: Set[str], index: RowIndex) -> bool:
    """Some systems give a new ID with each application. Such rows have one name and one email."""
    if len(keys) > MAX_IDS_OF_ONE_PERSON:
        return False
    people = {index.identities[key] for key in keys}
    return len(keys) == 1 or (len(people) == 1 and all(person.name and person.email for person in people))


def _contradicts(author: Identity, key: str, index: RowIndex, trusted: bool) -> bool:
    """Tell whether a CV is somebody else's. A `trusted` tie falls only if the CV is plainly another row's."""
    row = index.identities[key]
    if trusted:
        return _is_anothers(author, key, index)
    return author.conflicts_with(row) or (author.email != row.email and bool(index.with_email(author.email)))


def _is_anothers(author: Identity, key: str, index: RowIndex) -> bool:
    row = index.identities[key]
    has_anothers_email = author.email != row.email and bool(index.with_email(author.email))
    return author.is_named_otherwise(row) and (has_anothers_email or bool(index.with_name(author.name)))
