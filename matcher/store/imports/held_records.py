"""What a workspace tells an import before it starts."""

import json
import sqlite3
from collections import defaultdict

from matcher.intake.documents import Document
from matcher.intake.linking.held_records import HeldRecords, Person, Posting
from matcher.store.database import Database
from matcher.store.merges import Merges
from matcher.store.privacy.tombstones import Traits, application_fingerprint, file_fingerprint, load_fingerprints


def load_held_records(connection: sqlite3.Connection, with_erased: bool = True) -> HeldRecords:
    """Read what is needed to tell new records from held ones. It is good for as long as the transaction lasts."""

    def column(query: str, key: str) -> list[str]:
        return [row[0] for row in connection.execute(query, [key])]

    def is_erased_file(digest: str) -> bool:
        # A form letter is nobody's in particular while somebody else has it.
        return file_fingerprint(digest) in erased and not column("SELECT 1 FROM files WHERE digest = ?", digest)

    erased = load_fingerprints(connection) if with_erased else set()
    merged = Merges(connection).current_ids()
    jobs = connection.execute("SELECT job_id, source_id, title, description, edited != '' FROM jobs")
    return HeldRecords(
        jobs={key: Posting(source_id or key, *rest) for key, source_id, *rest in jobs},
        candidates=_people(connection, merged),
        merged=merged,
        files=_files(connection, "candidates"),
        adverts=_files(connection, "jobs"),
        document=lambda digest: _document(connection, digest),
        resumes=lambda key: column(
            "SELECT resume FROM resumes WHERE candidate_id = ? ORDER BY is_attachment DESC, resume_id", key
        ),
        resume_sources=lambda key: column("SELECT source FROM resumes WHERE candidate_id = ?", key),
        applications=lambda key: dict(
            connection.execute("SELECT job_id, applied_on FROM applications WHERE candidate_id = ?", [key])
        ),
        applicants=lambda job_id: column("SELECT candidate_id FROM applications WHERE job_id = ?", job_id),
        is_erased=lambda person: bool(Traits(person).matches(erased)),
        is_erased_application=lambda *application: application_fingerprint(*application) in erased,
        is_erased_file=is_erased_file,
    )


def read_before(database: Database, digest: str) -> Document | None:
    """Return the text of a file that has been imported already."""
    with database.transaction() as connection:
        return _document(connection, digest)


def _document(connection: sqlite3.Connection, digest: str) -> Document | None:
    query = "SELECT text, hidden, scanned FROM originals WHERE digest = ? AND text != ''"
    row = connection.execute(query, [digest]).fetchone()
    return Document(row["text"], row["hidden"], bool(row["scanned"])) if row else None


def _people(connection: sqlite3.Connection, merged: dict[str, str]) -> dict[str, Person]:
    query = "SELECT candidate_id FROM resumes WHERE language != '' AND NOT is_attachment"
    with_resume = {merged.get(key, key) for (key,) in connection.execute(query)}
    query = "SELECT candidate_id, file_names, former_identities, source_id, origin, name, email, phone FROM candidates"
    people = {}
    for key, file_names, former, *details in connection.execute(query):
        people[key] = person = Person(*details)
        person.file_names, person.former = json.loads(file_names), json.loads(former)
        person.has_resume = merged.get(key, key) in with_resume
    return people


def _files(connection: sqlite3.Connection, kind: str) -> dict[str, list[tuple[str, str]]]:
    files = defaultdict(list)
    query = "SELECT owner, path, digest FROM files WHERE kind = ? ORDER BY rowid"
    for owner, path, digest in connection.execute(query, [kind]):
        files[owner].append((path, digest))
    return dict(files)
