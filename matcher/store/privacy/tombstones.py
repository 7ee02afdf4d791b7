"""Recognise an erased person in a later import or an earlier backup, while keeping nothing that names them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from itertools import combinations
from uuid import uuid4

from matcher.intake.identity import Identity
from matcher.intake.linking.known import Person
from matcher.intake.records import digest
from matcher.store.queries import LISTED, listed

NAME_PARTS = 6


@dataclass(frozen=True)
class Traits:
    """What a record can be recognised by: who it is, its résumés, and the digests of its files."""

    person: Person
    resumes: tuple[str, ...] = ()
    cv_files: tuple[str, ...] = ()
    other_files: tuple[str, ...] = ()
    """Letters and the like, which other people may have sent too."""
    former: tuple[Person, ...] = ()
    """Who the record was before its name or its email changed."""

    def fingerprints(self) -> set[str]:
        """Return the one-way hashes that an erasure keeps."""
        identity = self.person.identity
        by_id = ["", *_kinds(identity), *_details(identity)] if self._has_telling_id() else []
        own = self._by_id(by_id) | self._by_content() | set(map(file_fingerprint, self.other_files))
        return own.union(*(replace(self, person=person, former=()).fingerprints() for person in self.former))

    def matches(self, fingerprints: Set[str]) -> set[str]:
        """Return those of some fingerprints that show this record to be the erased person's."""
        found = self._by_content()
        if self._has_telling_id():
            # A stranger may have the same ID in another export, and then a name or an email says so.
            details = self._by_id(_details(self.person.identity)) & fingerprints
            can_compare = self._by_id(_kinds(self.person.identity)) & fingerprints
            found |= details if can_compare else self._by_id([""])
        if self.person.origin == "file" and not self.cv_files:
            found |= set(map(file_fingerprint, self.other_files))
        return found & fingerprints

    def _has_telling_id(self) -> bool:
        return self.person.origin != "file" or not self.resumes  # somebody else's cv.pdf may get the same ID

    def _by_id(self, details: Iterable[str]) -> set[str]:
        return {_hashed(f"id {self.person.source_id}{detail}") for detail in details}

    def _by_content(self) -> set[str]:
        name, email = sorted(self.person.identity.name), self.person.identity.email
        marks = [f"email {email} {name}"] if email else []
        marks += [f"resume {digest(resume)} {name}" for resume in self.resumes] if name else []
        return {*map(_hashed, marks), *map(file_fingerprint, self.cv_files)}


def load_traits(connection: sqlite3.Connection, candidate_id: str) -> Traits | None:
    """Return those of a stored record."""
    query = "SELECT source_id, origin, name, email, former_identities FROM candidates WHERE candidate_id = ?"
    if not (person := connection.execute(query, [candidate_id]).fetchone()):
        return None
    resumes = connection.execute("SELECT resume FROM resumes WHERE candidate_id = ?", [candidate_id])
    query = """SELECT digest, is_attachment OR text = '' FROM files JOIN originals USING (digest)
        WHERE kind = 'candidates' AND owner = ? AND length(content) > 0"""
    files = connection.execute(query, [candidate_id]).fetchall()
    return Traits(
        Person(*person[:4]),
        tuple(row[0] for row in resumes),
        cv_files=tuple(key for key, is_other in files if not is_other),
        other_files=tuple(key for key, is_other in files if is_other),
        former=tuple(Person(*person[:2], *former) for former in json.loads(person["former_identities"])),
    )


def load_fingerprints(connection: sqlite3.Connection) -> set[str]:
    """Return those of everyone who has been erased."""
    return {row[0] for row in connection.execute("SELECT fingerprint FROM erased")}


def add_tombstone(connection: sqlite3.Connection, fingerprints: Iterable[str]) -> None:
    """Remember one person's erasure."""
    erasure = uuid4().hex
    connection.executemany("INSERT INTO erased VALUES (?, ?)", ((each, erasure) for each in fingerprints))


def tombstones_with(connection: sqlite3.Connection, fingerprints: Set[str]) -> list[sqlite3.Row]:
    """Return all the rows of the erasures that have any of some fingerprints."""
    query = f"SELECT * FROM erased WHERE erasure IN (SELECT erasure FROM erased WHERE fingerprint IN {LISTED})"
    return connection.execute(query, [listed(fingerprints)]).fetchall() if fingerprints else []


def file_fingerprint(file_digest: str) -> str:
    """Return that of a file."""
    return _hashed(f"file {file_digest}")


def _kinds(identity: Identity) -> list[str]:
    return ["\0email"] * bool(identity.email) + [f"\0name of {min(len(identity.name), 2)}"] * bool(identity.name)


def _details(identity: Identity) -> list[str]:
    """Pairs of a name's parts know it again with a middle name more or less, and are harder to guess than parts."""
    parts = sorted(identity.name)[:NAME_PARTS]
    names = combinations(parts, min(len(parts), 2)) if parts else []
    return [f"\0{detail}" for detail in (identity.email, *map(" ".join, names)) if detail]


def _hashed(mark: str) -> str:
    return hashlib.sha256(mark.encode()).hexdigest()
