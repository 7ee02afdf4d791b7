"""Give a file that was tied to the wrong person, or to nobody, to its owner."""

import json
import sqlite3

from matcher.errors import MatcherError
from matcher.intake.delivery import File
from matcher.intake.documents import Document
from matcher.intake.linking.batch import Batch
from matcher.intake.linking.files import attach
from matcher.intake.linking.held_records import HeldRecords
from matcher.intake.linking.owners import MISNAMED, UNCLAIMED_FIX
from matcher.intake.redaction import find_phone
from matcher.intake.resumes import Readings
from matcher.store.changes import apply
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.imports.candidate_changes import CandidateUpdate
from matcher.store.imports.held_records import load_held_records
from matcher.store.merges import Merges, point
from matcher.store.queries import LISTED, listed
from matcher.store.settings import increment


def give_file(database: Database, holder: str, path: str, owner: str) -> None:
    """Move a file. One that is a candidate of its own is merged into its owner, which can be undone."""
    with database.transaction(write=True) as connection:
        merges, known = Merges(connection), load_held_records(connection)
        holder, owner = merges.existing(holder), merges.existing(owner)
        records = merges.records_of([holder])
        held = [(key, digest) for key in records for own_path, digest in known.files.get(key, []) if own_path == path]
        if not held:
            raise MatcherError(f"The candidate '{holder}' has no file {path}.")
        record, digest = held[-1]
        is_kept_record = record in merges.into.values()
        if holder != owner and not is_kept_record and _is_only_this_file(known, record, digest):
            point(connection, record, owner)
        elif holder != owner:
            _move(connection, known, record, digest, owner)
        settled = f"""UPDATE problems SET dismissed = 1
            WHERE path = ? AND candidate_id IN {LISTED} AND (reason = ? OR fix = ?)"""
        connection.execute(settled, [path, listed(records), MISNAMED, UNCLAIMED_FIX])


def _is_only_this_file(known: HeldRecords, record: str, digest: str) -> bool:
    """Tell a record that stands for one file, and perhaps its letters, from a person who has a CV besides."""
    others = [file for key, file in _files_of(known, record).items() if key != digest]
    return known.candidates[record].origin == "file" and all(file.is_attachment for file in others)


def _files_of(known: HeldRecords, record: str) -> dict[str, File]:
    return {key: File(path, key, known.document(key) or Document("")) for path, key in known.files[record]}


def _move(connection: sqlite3.Connection, known: HeldRecords, record: str, digest: str, owner: str) -> None:
    """Drop the résumés that were read from the file, and read both people's files anew."""
    files = _files_of(known, record)
    moved = files.pop(digest)
    query = "DELETE FROM resumes WHERE candidate_id = ? AND instr(files, ?) RETURNING files"
    read_with_it = {key for row in connection.execute(query, [record, digest]).fetchall() for key in json.loads(row[0])}
    connection.execute("DELETE FROM files WHERE (kind, owner, digest) = ('candidates', ?, ?)", [record, digest])
    its_problems = "candidate_id = ? AND path = ?"
    connection.execute(f"DELETE FROM problems WHERE {its_problems} AND reason = ?", [record, moved.path, MISNAMED])
    connection.execute(
        f"UPDATE OR REPLACE problems SET candidate_id = ? WHERE {its_problems}", [owner, record, moved.path]
    )
    connection.execute("DELETE FROM journal WHERE candidate_id = ? AND instr(key, ?)", [record, digest])
    for column, found in ("email", moved.identity.email), ("phone", find_phone(moved.text)):  # they came from the file
        connection.execute(
            f"UPDATE candidates SET {column} = '' WHERE candidate_id = ? AND {column} = ?", [record, found]
        )
    batch, revision = Batch(), increment(connection, "revision")
    attach(batch, owner, [moved], known)
    attach(batch, record, [file for key, file in files.items() if key in read_with_it], HeldRecords())
    for key, applicant in batch.candidates.items():
        update = CandidateUpdate(connection, key, applicant)
        update.read(Readings())
        for change in update.changes(revision, is_applying=False):
            apply(connection, change)
    append_event(connection, "file moved", people=[owner, record])
