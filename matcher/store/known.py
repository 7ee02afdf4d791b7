"""What a workspace tells an import before it starts."""

import json
from collections import defaultdict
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
    files = defaultdict(list)
    with database.transaction() as connection:
        jobs = {row[0]: dict(row) for row in connection.execute("SELECT job_id, title, description FROM jobs")}
        people = {row[0]: dict(row) for row in connection.execute(f"SELECT {columns} FROM candidates")}
        query = "SELECT owner, path, digest FROM files WHERE kind = 'candidates' ORDER BY rowid"
        for owner, path, digest in connection.execute(query):
            files[owner].append((path, digest))
    return Known(jobs, people, dict(files), partial(read_before, database))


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
