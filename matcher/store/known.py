"""What a workspace tells an import before it starts."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Container
from dataclasses import asdict
from functools import partial

from matcher.intake.documents import Document
from matcher.intake.known import Known
from matcher.intake.mappings import Mappings
from matcher.store.database import Database
from matcher.store.settings import get_setting, put_setting


def load_known(database: Database) -> Known:
    """Read what is needed to tell new records from held ones."""
    columns = "candidate_id, name, email, origin, merged_into, resume_file, language AS has_resume"
    with database.transaction() as connection:
        jobs = {row[0]: dict(row) for row in connection.execute("SELECT job_id, title, description FROM jobs")}
        people = {row[0]: dict(row) for row in connection.execute(f"SELECT {columns} FROM candidates")}
        for key in read_through_merges(connection) & people.keys():
            people[key]["has_resume"] = "yes"
        files, adverts = _files(connection, "candidates", people), _files(connection, "jobs", jobs)
    return Known(jobs, people, files, adverts, partial(read_before, database))


def read_through_merges(connection: sqlite3.Connection) -> set[str]:
    """Return the people into whom a record with a résumé has been merged, directly or not."""
    query = """WITH RECURSIVE kept (id) AS (
            SELECT merged_into FROM candidates WHERE merged_into != '' AND language != ''
            UNION SELECT merged_into FROM candidates JOIN kept ON candidate_id = id WHERE merged_into != ''
        ) SELECT id FROM kept"""
    return {row[0] for row in connection.execute(query)}


def read_before(database: Database, digest: str) -> Document | None:
    """Return the text of a file that has been imported already."""
    query = "SELECT text, hidden, scanned FROM originals WHERE digest = ? AND text != ''"
    with database.transaction() as connection:
        row = connection.execute(query, [digest]).fetchone()
    return Document(row["text"], row["hidden"], bool(row["scanned"])) if row else None


def load_mappings(database: Database) -> Mappings:
    """Return the corrections that earlier imports were given."""
    return Mappings(**json.loads(get_setting(database, "mappings", "{}")))


def save_mappings(database: Database, mappings: Mappings) -> None:
    """Remember corrections for the next export."""
    put_setting(database, "mappings", json.dumps(asdict(mappings)))


def _files(connection: sqlite3.Connection, kind: str, owners: Container[str]) -> dict[str, list[tuple[str, str]]]:
    files = defaultdict(list)
    query = "SELECT owner, path, digest FROM files WHERE kind = ? ORDER BY rowid"
    for owner, path, digest in connection.execute(query, [kind]):
        if owner in owners:
            files[owner].append((path, digest))
    return dict(files)
