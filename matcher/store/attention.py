"""What a workspace holds, and what in it needs the user's attention."""

import sqlite3
from dataclasses import dataclass

import pandas as pd

from matcher.intake.linking.files import INVISIBLE_TEXT
from matcher.intake.linking.owners import UNCLAIMED_FIX
from matcher.outcomes import MEANINGS, PENDING
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.queries import LISTED, frame, listed

COLUMNS = ["job_id", "candidate_id", "path", "reason", "fix"]


@dataclass(frozen=True)
class Status:
    """The counts of a workspace. `outcomes` counts the applications that have one."""

    jobs: int
    candidates: int
    applications: int
    outcomes: int
    needs_attention: int
    labels: dict[str, int]
    job_languages: dict[str, int]
    candidate_languages: dict[str, int]


def load_status(database: Database, corpus: Corpus) -> Status:
    """Count the records."""
    labels = corpus.applications["outcome"].value_counts()
    return Status(
        jobs=len(corpus.all_jobs),
        candidates=len(corpus.all_candidates),
        applications=len(corpus.applications),
        outcomes=int(labels.drop(PENDING, errors="ignore").sum()),
        needs_attention=len(needing_attention(database, corpus)),
        labels={outcome or "pending": int(labels.get(outcome, 0)) for outcome in MEANINGS},
        job_languages=_languages(corpus.jobs),
        candidate_languages=_languages(corpus.candidates),
    )


def needing_attention(database: Database, corpus: Corpus) -> pd.DataFrame:
    """List the files that gave trouble, and the people and jobs that have no text, each with a way to fix it."""
    unread = corpus.unread()
    with database.transaction() as connection:
        problems = _open_problems(connection, corpus, unread)
        unexplained = listed(set(unread) - set(problems["candidate_id"]))
        query = f"""SELECT candidate_id, coalesce((SELECT min(key) FROM json_each(file_names)), ''),
            candidate_id IN (SELECT candidate_id FROM resumes)
            FROM candidates WHERE candidate_id IN {LISTED} ORDER BY 1"""
        found = connection.execute(query, [unexplained])
        rows = [("", key, path, *_why_unread(path, has_resume)) for key, path, has_resume in found]
    for job_id in corpus.all_jobs.index.difference(corpus.jobs.index):
        rows.append((job_id, "", "", "The job has no title or description.", "Import its advert, or edit the job."))
    listing = pd.concat([problems, pd.DataFrame(rows, columns=COLUMNS, dtype=object)], ignore_index=True)
    names = corpus.all_candidates["name"].reindex(listing["candidate_id"], fill_value="")
    listing.insert(2, "name", names.tolist())
    return listing


def dismiss_problems(database: Database) -> None:
    """Stop listing the files that have been looked at. A person with no résumé stays listed."""
    with database.transaction(write=True) as connection:
        connection.execute("UPDATE problems SET dismissed = 1")


def _open_problems(connection: sqlite3.Connection, corpus: Corpus, unread: list[str]) -> pd.DataFrame:
    """A merge settles a file's problems, but for invisible text. Whatever explains an unread person stays listed."""
    problems = frame(connection, "SELECT '' AS job_id, * FROM problems ORDER BY path")
    is_merged = problems["candidate_id"].isin(list(corpus.merged)) & (problems["reason"] != INVISIBLE_TEXT)
    is_merged |= problems["candidate_id"].isin(list(corpus.merged.values())) & (problems["fix"] == UNCLAIMED_FIX)
    problems["candidate_id"] = problems["candidate_id"].map(lambda key: corpus.merged.get(key, key))
    is_open = problems["candidate_id"].isin(unread) | ~(is_merged | problems["dismissed"].astype(bool))
    return problems.loc[is_open, COLUMNS]


def _why_unread(path: str, has_resume: bool) -> tuple[str, str]:
    if has_resume:
        return "The résumé holds nothing but personal details.", "Ask for a full CV."
    if path:
        return "The CV that their row names has not been imported.", "Import that file."
    return "No CV has been imported for them.", "Import one with their ID, email or name as its file name."


def _languages(records: pd.DataFrame) -> dict[str, int]:
    return {str(language): count for language, count in records["language"].value_counts().items()}
