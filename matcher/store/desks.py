"""The state of each job: its requirements, whether it is closed, and who has yet to be read."""

import json
from typing import Any

import pandas as pd

from matcher.intake.records import job_record
from matcher.outcomes import PENDING
from matcher.store.changes import held_row
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.events import append_event, now
from matcher.store.queries import check_job, frame, upsert
from matcher.store.reviews import all_reviews
from matcher.store.settings import increment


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
        check_job(connection, job_id)
        upsert(connection, "desks", {"job_id": job_id, **changes})


def save_advert(database: Database, job_id: str, title: str, description: str) -> None:
    """Create a job or change its text, for good."""
    with database.transaction(write=True) as connection:
        held = held_row(connection, "jobs", job_id=job_id)
        edited = job_record(held, {"title": title, "description": description, "edited": now()})
        upsert(connection, "jobs", {"job_id": job_id} | edited)
        increment(connection, "revision")
        append_event(connection, "job edited", job_id)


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
