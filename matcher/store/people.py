"""One person at a time, with their résumés and files."""

from collections import defaultdict
from dataclasses import dataclass

from matcher.errors import MatcherError
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.merges import Merges
from matcher.store.queries import LISTED, listed
from matcher.store.resumes import ranked_versions


@dataclass(frozen=True)
class SentResume:
    """One résumé as it was imported. `date` is the day on which it was sent, or else imported."""

    date: str
    resume: str
    is_ranked: bool
    is_attachment: bool


@dataclass(frozen=True)
class Candidate:
    """One person. `resume` is as imported, `text` is as the rankers read it, and `hidden` was invisible in the file."""

    candidate_id: str
    name: str
    email: str
    phone: str
    resume: str
    text: str
    hidden: str
    language: str
    files: dict[str, str]
    """The digest of each original file, and its path."""
    file_dates: dict[str, str]
    resumes: list[SentResume]
    """Every one that they sent: the ranked one, and then the others, the latest first."""


def load_candidate(database: Database, corpus: Corpus, candidate_id: str) -> Candidate:
    """Read one person, however many of their records have been merged."""
    ids = corpus.all_ids(candidate_id)
    with database.transaction() as connection:
        Merges(connection).existing(ids[0])
        ranked = ranked_versions(connection, dict.fromkeys(ids, ids[0]), ids).get(ids[0])
        query = f"""SELECT *, iif(sent_on = '', added_on, sent_on) AS date, resume_id = ? AS is_ranked FROM resumes
            WHERE candidate_id IN {LISTED} ORDER BY is_ranked DESC, date DESC, resume_id DESC"""
        resumes = connection.execute(query, [ranked and ranked.resume_id, listed(ids)]).fetchall()
        query = f"SELECT * FROM files WHERE kind = 'candidates' AND owner IN {LISTED} ORDER BY sent_on DESC, rowid DESC"
        files = connection.execute(query, [listed(ids)]).fetchall()
    person = corpus.all_candidates.loc[ids[0]]
    texts = dict(resumes[0]) if resumes else defaultdict(str)
    return Candidate(
        ids[0],
        name=str(person["name"]),
        email=str(person["email"]),
        phone=str(person["phone"]),
        resume=texts["resume"],
        text=texts["text"],
        hidden=texts["hidden"],
        language=texts["language"],
        files={file["digest"]: file["path"] for file in files},
        file_dates={file["digest"]: file["sent_on"] for file in files},
        resumes=[
            SentResume(row["date"], row["resume"], bool(row["is_ranked"]), bool(row["is_attachment"]))
            for row in resumes
        ],
    )


def last_activity(database: Database) -> dict[str, str]:
    """Return the day of each person's last application, résumé or review; for a record with none, of its import."""
    query = """WITH activity (candidate_id, day) AS (
            SELECT candidate_id, max(applied_on, received_on) FROM applications
            UNION ALL SELECT candidate_id, sent_on FROM resumes
            UNION ALL SELECT candidate_id, active_on FROM candidates
        ), last AS (SELECT candidate_id, nullif(max(day), '') AS day FROM activity GROUP BY 1)
        SELECT candidate_id, coalesce(day, added_on) FROM candidates LEFT JOIN last USING (candidate_id)
        UNION ALL SELECT candidate_id, substr(max(decided_at, noted_at), 1, 10) FROM reviews ORDER BY 2"""
    with database.transaction() as connection:
        merges = Merges(connection)
        return {merges.current_id(key): day for key, day in connection.execute(query)}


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
