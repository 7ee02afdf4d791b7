"""Put the sample company into a workspace, and keep it apart from real people."""

import sqlite3
from dataclasses import replace

from matcher.demo.company import sample_company
from matcher.errors import MatcherError
from matcher.intake.delivery import Delivery
from matcher.intake.linking.batch import Batch
from matcher.intake.linking.held_records import HeldRecords
from matcher.intake.tables.sheets import RawSheet
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.imports.held_records import load_held_records
from matcher.store.privacy.removal import delete_candidates, delete_jobs
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, put_setting, read_setting


def sample_delivery(database: Database, corpus: Corpus) -> Delivery:
    """Return the sample company as if it were an export, unless the workspace holds real data."""
    if len(corpus.all_jobs) + len(corpus.all_candidates) and not holds_sample(database, corpus):
        raise MatcherError(
            "This workspace holds your own data, which the sample company must not mix with; "
            "set MATCHER_HOME to an empty folder to try it."
        )
    put_setting(database, "sample", "loaded")
    rows = sample_company()
    return Delivery(sheets=[RawSheet("sample", list(enumerate([list(rows.columns), *rows.to_numpy().tolist()])))])


def holds_sample(database: Database, corpus: Corpus) -> bool:
    """Tell whether any of the records are fictional."""
    return bool(get_setting(database, "sample", "")) and any(map(_is_sample_job, corpus.all_jobs.index))


def by_id_only(connection: sqlite3.Connection, known: HeldRecords) -> HeldRecords:
    """Hide the sample's titles and names, so that a real 'Data Analyst' is not taken for the fictional one."""
    jobs, people = _sample_ids(connection, known)
    untitled = {key: replace(known.jobs[key], title="") for key in jobs}
    unnamed = {key: replace(known.candidates[key], name="", email="") for key in people}
    return replace(known, jobs=known.jobs | untitled, candidates=known.candidates | unnamed)


def replaces_sample(connection: sqlite3.Connection, known: HeldRecords, batch: Batch) -> bool:
    """Tell whether real people are arriving beside the sample, and note so in the batch.

    The sample stays if the user builds on it, as by importing CVs for one of its jobs.
    """
    jobs, people = _sample_ids(connection, known)
    if not jobs or not batch.candidates or batch.candidates.keys() & people:
        return False
    used_jobs = {*batch.jobs, *(job_id for job_id, _ in batch.applications)}
    if used_jobs & jobs or any(set(known.applicants(job_id)) - people for job_id in jobs):
        return False
    batch.notes.append("The sample company and its runs make way for your own data, and are removed.")
    return True


def delete_sample_runs(database: Database) -> None:
    """Delete the runs, which learned from the sample."""
    runs = Runs(database)
    for run in runs.all():
        runs.delete(run.run_id)


def delete_sample(connection: sqlite3.Connection) -> None:
    """Delete its jobs and its people."""
    jobs, people = _sample_ids(connection, load_held_records(connection))
    delete_candidates(connection, sorted(people))
    delete_jobs(connection, sorted(jobs))


def _sample_ids(connection: sqlite3.Connection, known: HeldRecords) -> tuple[set[str], set[str]]:
    if not any(map(_is_sample_job, known.jobs)) or not read_setting(connection, "sample", ""):
        return set(), set()
    sample = sample_company()
    return known.jobs.keys() & set(sample["job_id"]), known.candidates.keys() & set(sample["candidate_id"])


def _is_sample_job(job_id: str) -> bool:
    return job_id.startswith("demo-job-")
