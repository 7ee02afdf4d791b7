"""One person at a time, with their files; and the columns of an export that filters and audits read."""

import json
from dataclasses import dataclass

import pandas as pd

from matcher.errors import MatcherError
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.queries import LISTED, listed


@dataclass(frozen=True)
class Candidate:
    """One person. `resume` is as imported, `text` is as the rankers read it, and `hidden` was invisible in the file."""

    candidate_id: str
    name: str
    email: str
    resume: str
    text: str
    hidden: str
    language: str
    files: dict[str, str]
    """The digest of each original file, and its path."""


def load_candidate(database: Database, corpus: Corpus, candidate_id: str) -> Candidate:
    """Read one person, however many of their records have been merged."""
    ids = corpus.all_ids(candidate_id)
    person = corpus.all_candidates.loc[ids[0]]
    with database.transaction() as connection:
        query = f"""SELECT resume, text, hidden, language FROM candidates
            WHERE candidate_id IN {LISTED} ORDER BY digest = ? DESC"""
        texts = connection.execute(query, [listed(ids), person["digest"]]).fetchone()
        query = f"SELECT digest, path FROM files WHERE kind = 'candidates' AND owner IN {LISTED} ORDER BY rowid DESC"
        files = dict(connection.execute(query, [listed(ids)]))
    if texts is None:
        raise MatcherError(f"There is no candidate with the ID '{candidate_id}'.")
    return Candidate(ids[0], str(person["name"]), str(person["email"]), **texts, files=files)


def job_files(database: Database, job_id: str) -> dict[str, str]:
    """Return the digest and the path of a job's original adverts."""
    with database.transaction() as connection:
        return dict(connection.execute("SELECT digest, path FROM files WHERE kind = 'jobs' AND owner = ?", [job_id]))


def load_original(database: Database, digest: str) -> bytes:
    """Return a file exactly as it was imported."""
    with database.transaction() as connection:
        row = connection.execute("SELECT content FROM originals WHERE digest = ?", [digest]).fetchone()
    if row is None:
        raise MatcherError("That file is no longer in the workspace.")
    return bytes(row["content"])


def kept_columns(database: Database, corpus: Corpus, job_id: str, people: list[str] | None = None) -> pd.DataFrame:
    """Return the other columns of each person: from their application for this job, or else their latest."""
    wanted = "kept != '{}'" + (f" AND candidate_id IN {LISTED}" if people else "")
    ids = [listed([*people, *corpus.merged])] if people else []
    query = f"""
        SELECT candidate_id, kept, iif(job_id = ?, 2, 0) AS precedence, applied_on FROM applications WHERE {wanted}
        UNION ALL SELECT candidate_id, kept, 1, '' FROM candidates WHERE {wanted} ORDER BY 3, 4"""
    return _columns(database, corpus, query, [job_id, *ids, *ids])


def demographics(database: Database, corpus: Corpus) -> pd.DataFrame:
    """Return what people reported about themselves. Nothing but the audit reads this."""
    return _columns(
        database, corpus, "SELECT candidate_id, demographics FROM candidates WHERE demographics != '{}'", []
    )


def _columns(database: Database, corpus: Corpus, query: str, parameters: list[str]) -> pd.DataFrame:
    found: dict[str, dict[str, str]] = {}
    with database.transaction() as connection:
        for candidate_id, cells, *_ in connection.execute(query, parameters):
            found.setdefault(corpus.merged.get(candidate_id, candidate_id), {}).update(json.loads(cells))
    return pd.DataFrame(list(found.values()), pd.Index(list(found), dtype=object), dtype=object)
