"""Recognise an erased person in a later import, while keeping nothing that names them."""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from matcher.intake.redaction import name_key


class Tombstones:
    """One-way hashes of a person's ID, of their email with their name, and of their files."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._held = {row[0] for row in connection.execute("SELECT fingerprint FROM erased")}

    def add(self, person: Mapping[str, Any], file_digests: Iterable[str]) -> None:
        """Remember that a person was erased."""
        rows = [[fingerprint] for fingerprint in _fingerprints(person, file_digests)]
        self._connection.executemany("INSERT OR IGNORE INTO erased VALUES (?)", rows)

    def cover(self, person: Mapping[str, Any], file_digests: Iterable[str]) -> bool:
        """Tell whether this is someone who was erased."""
        return bool(self._held) and not self._held.isdisjoint(_fingerprints(person, file_digests))


def _fingerprints(person: Mapping[str, Any], file_digests: Iterable[str]) -> list[str]:
    marks = [f"file {digest}" for digest in file_digests if digest and person["text"]]
    if person["origin"] != "file" or not person["text"]:  # somebody else's cv.pdf may get the same ID
        marks.append(f"id {person['candidate_id']}")
    if person["email"]:
        marks.append(f"email {person['email'].casefold()} {sorted(name_key(person['name']))}")
    return [hashlib.sha256(mark.encode()).hexdigest() for mark in marks]
