"""Recognise an erased person in a later import or an earlier backup, while keeping nothing that names them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from itertools import combinations
from uuid import uuid4

from matcher.intake.identity import Identity, phone_key
from matcher.intake.linking.held_records import Person
from matcher.intake.records import digest
from matcher.store.queries import LISTED, listed

NAME_PARTS = 6


@dataclass(frozen=True)
class Traits:
    """What a record can be recognised by. A résumé, a phone or an application counts only beside a name."""

    person: Person
    resumes: tuple[str, ...] = ()
    cv_files: tuple[str, ...] = ()
    other_files: tuple[str, ...] = ()
    """The digests of letters and the like, which other people may have sent too."""
    applications: tuple[tuple[str, str], ...] = ()
    """Each a job and a date."""
    former: tuple[Person, ...] = ()
    """Who the record was before its name or its email changed."""

    def fingerprints(self) -> set[str]:
        """Return the one-way hashes that an erasure keeps."""
        identity, by_id = self.person.identity, self._id()
        marks = _with_name([*self._signs(), *self._dated_applications()], identity)
        marks += [f"email {identity.email} []"] if identity.email else []  # for a row with no name
        if by_id:
            marks += [by_id, *_with_email(by_id, identity), *_with_name([by_id], identity)]
            marks += [f"{by_id}\0{kind}" for kind in _kinds(identity)]
        own = {*map(_hashed, marks), *map(file_fingerprint, self.cv_files + self.other_files)}
        own |= {application_fingerprint(self.person.source_id, job_id) for job_id, _ in self.applications}
        former = (replace(self, person=person, former=()) for person in self.former)
        return own.union(*(each.fingerprints() for each in former))

    def matches(self, fingerprints: Set[str]) -> set[str]:
        """Return those of some fingerprints that show this record to be the erased person's."""
        identity, by_id, signs = self.person.identity, self._id(), self._signs()
        if self.person.origin == "row" and not identity.email:
            signs += self._dated_applications()
        marks = _like_name(signs, identity)
        if by_id:
            # A stranger may have the same ID in another export, and then a name or an email says so.
            can_compare = any(_hashed(f"{by_id}\0{kind}") in fingerprints for kind in _kinds(identity))
            marks += _with_email(by_id, identity) + _like_name([by_id], identity) if can_compare else [by_id]
        is_only_letters = self.person.origin == "file" and not self.cv_files
        files = self.other_files if is_only_letters else self.cv_files
        return {*map(_hashed, marks), *map(file_fingerprint, files)} & fingerprints

    def _id(self) -> str:
        is_telling = self.person.origin != "file" or not self.resumes  # another's cv.pdf may get the same ID
        return f"id {self.person.source_id}" if is_telling else ""

    def _signs(self) -> list[str]:
        contact = {"email": self.person.identity.email, "phone": phone_key(self.person.phone)}
        signs = [f"{kind} {value}" for kind, value in contact.items() if value]
        return signs + [f"resume {digest(resume)}" for resume in self.resumes]

    def _dated_applications(self) -> list[str]:
        return [f"application {job_id} {day}" for job_id, day in self.applications if day]


def load_traits(connection: sqlite3.Connection, candidate_id: str) -> Traits | None:
    """Return those of a stored record."""
    query = "SELECT source_id, origin, name, email, phone, former_identities FROM candidates WHERE candidate_id = ?"
    if not (person := connection.execute(query, [candidate_id]).fetchone()):
        return None
    resumes = connection.execute("SELECT resume FROM resumes WHERE candidate_id = ?", [candidate_id])
    query = """SELECT digest, is_attachment OR text = '' FROM files JOIN originals USING (digest)
        WHERE kind = 'candidates' AND owner = ? AND length(content) > 0"""
    files = connection.execute(query, [candidate_id]).fetchall()
    query = "SELECT job_id, applied_on FROM applications WHERE candidate_id = ?"
    return Traits(
        Person(*person[:5]),
        tuple(row[0] for row in resumes),
        cv_files=tuple(key for key, is_other in files if not is_other),
        other_files=tuple(key for key, is_other in files if is_other),
        applications=tuple(map(tuple, connection.execute(query, [candidate_id]))),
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


def path_fingerprint(path: str) -> str:
    """Return that of a file which was only listed."""
    return _hashed(f"path {path}")


def application_fingerprint(source_id: str, job_id: str) -> str:
    """Return that of an application, which tells an erased person from a stranger with their ID."""
    return _hashed(f"id {source_id}\0for {job_id}")


def _kinds(identity: Identity) -> list[str]:
    """Name what there is to compare. A name of one word cannot be compared with a full one."""
    return ["email"] * bool(identity.email) + [f"name of {min(len(identity.name), 2)}"] * bool(identity.name)


def _with_email(sign: str, identity: Identity) -> list[str]:
    return [f"{sign}\0{identity.email}"] if identity.email else []


def _with_name(signs: list[str], identity: Identity) -> list[str]:
    """Mark each sign with a whole name, and as lying within it for each shorter form."""
    if not identity.name:
        return []
    names = [f"{sorted(identity.name)}", *(f"within {parts}" for parts in _shorter_forms(identity))]
    return [f"{sign} {name}" for sign in signs for name in names]


def _like_name(signs: list[str], identity: Identity) -> list[str]:
    """Return the marks of the same name, of a longer form of it, and of each shorter one."""
    whole = sorted(identity.name)
    names = [whole, f"within {whole}", *_shorter_forms(identity)]
    return [f"{sign} {name}" for sign in signs for name in names]


def _shorter_forms(identity: Identity) -> list[list[str]]:
    parts = sorted(identity.name)[:NAME_PARTS]
    return [list(some) for count in range(2, len(parts)) for some in combinations(parts, count)]


def _hashed(mark: str) -> str:
    return hashlib.sha256(mark.encode()).hexdigest()
