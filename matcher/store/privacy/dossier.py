"""All that is held about one person, as a ZIP that they can be sent."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from matcher.errors import MatcherError
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.events import load_events, log_event
from matcher.store.people import load_candidate, load_original
from matcher.store.queries import LISTED, listed
from matcher.store.runs import Runs

_JSON_COLUMNS = ("kept", "demographics", "file_names", "former_identities", "files")


def dossier(database: Database, corpus: Corpus, candidate_id: str) -> bytes:
    """Return their records, résumés, consents, applications, reviews, log entries and original files."""
    ids = corpus.all_ids(candidate_id)
    log_event(database, "export", people=ids[:1], what="personal data")
    held: dict[str, list[Any]] = {}
    with database.transaction() as connection:
        for table in ("candidates", "resumes", "consents", "applications", "reviews", "problems"):
            rows = connection.execute(f"SELECT * FROM {table} WHERE candidate_id IN {LISTED}", [listed(ids)])
            held[table] = [
                {name: json.loads(cell) if name in _JSON_COLUMNS else cell for name, cell in dict(row).items()}
                for row in rows
            ]
    held["log"] = load_events(database, about=ids).to_dict("records")
    held["runs"] = []
    for run in Runs(database).all():
        with suppress(MatcherError):  # a damaged run must not keep anyone from their data
            held["runs"] += [run.run_id] if run.split()["candidate_id"].isin(ids).any() else []
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("person.json", json.dumps(held, indent=1, ensure_ascii=False))
        for number, (digest, path) in enumerate(load_candidate(database, corpus, candidate_id).files.items(), 1):
            archive.writestr(f"files/{number}-{PurePosixPath(path).name}", load_original(database, digest))
    return packed.getvalue()
