"""The recruiter's own work: decisions, notes, requirements, and which jobs are closed."""

import json
from typing import Any

import pandas as pd

from matcher.errors import MatcherError
from matcher.outcomes import DECISIONS, PENDING
from matcher.store.corpus import PAIR, Corpus
from matcher.store.database import Database
from matcher.store.events import append_event, now
from matcher.store.queries import LISTED, frame, listed, upsert

MAX_NOTE_CHARACTERS = 10_000
Review = tuple[str, str]
"""A decision and a note. Both are empty for someone who has only been read."""


def load_reviews(database: Database, corpus: Corpus, job_id: str) -> dict[str, Review]:
    """Return a job's reviews by candidate ID. Of a merged person's, the latest counts."""
    query = "SELECT candidate_id, decision, note FROM reviews WHERE job_id = ? ORDER BY decided_at"
    with database.transaction() as connection:
        rows = connection.execute(query, [job_id]).fetchall()
    return {corpus.merged.get(key, key): (decision, note) for key, decision, note in rows}


def all_reviews(database: Database, corpus: Corpus, people: list[str] | None = None) -> pd.DataFrame:
    """Return the reviews of all jobs, of everyone or of some candidate IDs."""
    query = f"SELECT * FROM reviews {f'WHERE candidate_id IN {LISTED}' if people else ''} ORDER BY decided_at"
    with database.transaction() as connection:
        reviews = frame(connection, query, [listed(people)] if people else [])
    reviews["candidate_id"] = pd.Series([corpus.merged.get(key, key) for key in reviews["candidate_id"]], dtype=object)
    return reviews.drop_duplicates(PAIR, keep="last")


def save_review(database: Database, job_id: str, candidate_id: str, before: Review, review: Review) -> None:
    """Record a decision or a note, so that it survives a crash the moment this returns."""
    decision, note = review
    if decision and decision not in DECISIONS:
        raise MatcherError(f"A decision is one of {', '.join(DECISIONS)}, not '{decision}'.")
    if len(note) > MAX_NOTE_CHARACTERS:
        raise MatcherError(f"A note may have up to {MAX_NOTE_CHARACTERS:,} characters.")
    row = {"job_id": job_id, "candidate_id": candidate_id, "decision": decision, "note": note, "decided_at": now()}
    with database.transaction(write=True) as connection:
        upsert(connection, "reviews", row)
        if decision != before[0]:
            append_event(connection, "decision", job_id, [candidate_id], decision=decision, before=before[0])


def mark_read(database: Database, job_id: str, candidate_id: str) -> None:
    """Record that a résumé has been opened."""
    with database.transaction(write=True) as connection:
        connection.execute("INSERT OR IGNORE INTO reviews VALUES (?, ?, '', '', '')", [job_id, candidate_id])


def load_requirements(database: Database, job_id: str) -> list[dict[str, Any]] | None:
    """Return a job's requirements, if the recruiter has edited them."""
    with database.transaction() as connection:
        row = connection.execute("SELECT requirements FROM desks WHERE job_id = ?", [job_id]).fetchone()
    found: list[dict[str, Any]] | None = json.loads(row[0] or "null") if row else None
    return found


def closed_jobs(database: Database) -> set[str]:
    """Return the IDs of the jobs that have been closed."""
    with database.transaction() as connection:
        return {row[0] for row in connection.execute("SELECT job_id FROM desks WHERE closed")}


def update_desk(database: Database, job_id: str, **changes: object) -> None:
    """Set a job's `closed`, `seen_revision` or `requirements`."""
    with database.transaction(write=True) as connection:
        upsert(connection, "desks", {"job_id": job_id, **changes})


def job_overview(database: Database, corpus: Corpus) -> pd.DataFrame:
    """Count each job's applicants: `unread` await an outcome and a look, and `new` ones came since the last visit."""
    with database.transaction() as connection:
        desks = frame(connection, "SELECT job_id, closed, seen_revision FROM desks").set_index("job_id")
    reviews = all_reviews(database, corpus)
    rows = corpus.applications.merge(reviews[["job_id", "candidate_id", "decision"]], how="left")
    unread = rows["decision"].isna() & (rows["outcome"] == PENDING)
    seen = rows["job_id"].map(desks["seen_revision"]).fillna(0)
    rows = rows.assign(applicants=1, unread=unread, new=unread & (rows["revision"] > seen))
    counts = rows.groupby("job_id")[["applicants", "new", "unread"]].sum()
    shortlisted = reviews.loc[reviews["decision"] == "shortlist", "job_id"].value_counts().rename("shortlisted")
    jobs = counts.join([shortlisted, desks["closed"]], how="outer").reindex(corpus.all_jobs.index).fillna(0).astype(int)
    latest = rows.sort_values("applied_on").drop_duplicates("job_id", keep="last").set_index("job_id")["applied_on"]
    jobs = jobs.assign(title=corpus.all_jobs["title"], latest=latest.reindex(jobs.index, fill_value=""))
    jobs = jobs.assign(closed=jobs["closed"] > 0, waiting=jobs["unread"] > 0)
    return jobs.sort_values(["waiting", "latest"], ascending=False, kind="stable").drop(columns="waiting")
