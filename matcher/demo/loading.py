"""Put the sample company into a workspace, and keep it apart from real people."""

from dataclasses import replace

from matcher.demo.company import sample_company
from matcher.errors import MatcherError
from matcher.intake.batch import Batch
from matcher.intake.delivery import Delivery
from matcher.intake.known import Known
from matcher.intake.sheets import Sheet
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, put_setting

SAMPLE_JOB = "demo-job-01"


def sample_delivery(database: Database, corpus: Corpus) -> Delivery:
    """Return the sample company as if it were an export, unless the workspace holds real data."""
    if len(corpus.all_jobs) + len(corpus.all_candidates) and not holds_sample(database, corpus):
        raise MatcherError(
            "This workspace holds your own data, which the sample company must not mix with; "
            "set MATCHER_HOME to an empty folder to try it."
        )
    put_setting(database, "sample", "loaded")
    rows = sample_company()
    return Delivery(sheets=[Sheet("sample", list(rows.columns), rows.set_axis(range(rows.shape[1]), axis=1))])


def holds_sample(database: Database, corpus: Corpus) -> bool:
    """Tell whether any of the records are fictional."""
    return SAMPLE_JOB in corpus.all_jobs.index and bool(get_setting(database, "sample", ""))


def by_id_only(database: Database, known: Known) -> Known:
    """Hide the sample's titles and emails, so that a real 'Data Analyst' is not taken for the fictional one."""
    if SAMPLE_JOB not in known.jobs or not get_setting(database, "sample", ""):
        return known
    sample = sample_company()
    jobs = {key: known.jobs[key] | {"title": ""} for key in known.jobs.keys() & set(sample["job_id"])}
    people = {
        key: known.candidates[key] | {"email": ""} for key in known.candidates.keys() & set(sample["candidate_id"])
    }
    return replace(known, jobs=known.jobs | jobs, candidates=known.candidates | people)


def make_way(database: Database, corpus: Corpus, batch: Batch) -> dict[str, set[str]]:
    """Return the sample's IDs by table if real people are arriving, and delete the runs that learned from it.

    The sample stays if the user builds on it, as by importing CVs for one of its jobs.
    """
    if not batch.candidates or not holds_sample(database, corpus):
        return {}
    sample = sample_company()
    jobs, people = set(sample["job_id"]), set(sample["candidate_id"])
    held = corpus.applications[~corpus.applications["candidate_id"].isin(people)]
    used_jobs = {*batch.jobs, *(job_id for job_id, _ in batch.applications), *held["job_id"]}
    if used_jobs & jobs or batch.candidates.keys() & people:
        return {}
    runs = Runs(database)
    for run in runs.all():
        runs.delete(run.run_id)
    batch.notes.append("The sample company and its runs were removed, to make way for your own data.")
    return {"jobs": jobs, "candidates": people}
