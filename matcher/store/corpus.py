"""Read jobs, candidates and applications back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from matcher.errors import MatcherError
from matcher.outcomes import GAINS, MEANINGS, PENDING
from matcher.store.database import Database
from matcher.store.settings import get_setting


@dataclass(frozen=True)
class Status:
    """What a workspace holds. `outcomes` counts applications that have one."""

    jobs: int
    candidates: int
    applications: int
    outcomes: int
    needs_attention: int
    labels: dict[str, int]
    job_languages: dict[str, int]
    candidate_languages: dict[str, int]


@dataclass(frozen=True)
class Job:
    """A posting as the rankers read it. Its text is its title and its description."""

    job_id: str
    title: str
    text: str
    digest: str
    language: str


@dataclass(frozen=True, eq=False)
class Corpus:
    """One revision of a workspace's records, sorted by ID so that the order of importing never matters."""

    revision: int
    all_jobs: pd.DataFrame
    all_candidates: pd.DataFrame
    applications: pd.DataFrame

    @cached_property
    def jobs(self) -> pd.DataFrame:
        """The jobs that have a text to read."""
        return self.all_jobs[self.all_jobs["text"] != ""]

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """The candidates who have a text to read."""
        return self.all_candidates[self.all_candidates["text"] != ""]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """The applications to learn from, each with its `gain`."""
        ended = self.readable(self.applications[self.applications["outcome"] != PENDING])
        return ended.assign(gain=ended["outcome"].map(GAINS).astype(int))

    def job(self, job_id: str) -> Job:
        """Return a job that can be ranked for."""
        if job_id not in self.all_jobs.index:
            raise MatcherError(f"There is no job with the ID '{job_id}'.")
        if job_id not in self.jobs.index:
            raise MatcherError(f"The job '{job_id}' has no title or description yet; import one.")
        return Job(job_id, *self.jobs.loc[[job_id]].to_numpy()[0])

    @cached_property
    def job_list(self) -> pd.DataFrame:
        """The `title` and number of `applicants` of each job that has a text, the latest applied to first."""
        counts = self.applications.groupby("job_id")["applied_on"].agg(applicants="size", latest="max")
        jobs = self.jobs[["title"]].join(counts).fillna({"applicants": 0, "latest": ""})
        return jobs.astype({"applicants": int}).sort_values("latest", ascending=False, kind="stable")

    def applicants(self, job_id: str) -> "pd.Series[str]":
        """Return the outcome of each person who applied for a job, by candidate ID."""
        rows = self._applications_by_job.get(job_id, [])
        found: pd.DataFrame = self.applications.iloc[rows]
        return found.set_index("candidate_id")["outcome"]

    @cached_property
    def _applications_by_job(self) -> dict[Any, Any]:
        return self.applications.groupby("job_id").indices

    def texts(self) -> list[str]:
        """Return all there is to embed."""
        return [*self.jobs["text"], *self.candidates["text"]]

    def readable(self, applications: pd.DataFrame) -> pd.DataFrame:
        """Keep the applications that have a text on both sides."""
        has_job = applications["job_id"].isin(self.jobs.index)
        has_resume = applications["candidate_id"].isin(self.candidates.index)
        return applications[has_job & has_resume].reset_index(drop=True)

    def unread(self, job_id: str | None = None) -> list[str]:
        """Return the IDs of the people who have no résumé: those who applied for a job, or all."""
        people = self.all_candidates.index if job_id is None else self.applicants(job_id).index
        return people.difference(self.candidates.index).tolist()

    def without_text(self) -> pd.DataFrame:
        """List the jobs and candidates that cannot be ranked until their text arrives."""
        jobs = self.all_jobs.index.difference(self.jobs.index)
        candidates = self.all_candidates.index.difference(self.candidates.index)
        rows = [("job", key) for key in jobs] + [("candidate", key) for key in candidates]
        return pd.DataFrame(rows, columns=["kind", "id"])

    def status(self) -> Status:
        """Count the records."""
        labels = self.applications["outcome"].value_counts()
        return Status(
            jobs=len(self.all_jobs),
            candidates=len(self.all_candidates),
            applications=len(self.applications),
            outcomes=int(labels.drop(PENDING, errors="ignore").sum()),
            needs_attention=len(self.without_text()),
            labels={outcome or "pending": int(labels.get(outcome, 0)) for outcome in MEANINGS},
            job_languages=_languages(self.jobs),
            candidate_languages=_languages(self.candidates),
        )


def current_revision(database: Database) -> int:
    """Return a number that grows with every import that changes something."""
    return int(get_setting(database, "revision", "0"))


def load_corpus(database: Database) -> Corpus:
    """Read all records, apart from the unredacted résumés."""
    revision = current_revision(database)
    with database.transaction() as connection:

        def frame(table: str, columns: str, order: str) -> pd.DataFrame:
            rows = connection.execute(f"SELECT {columns} FROM {table} ORDER BY {order}")
            return pd.DataFrame(map(tuple, rows), columns=columns.split(", "), dtype=object)

        jobs = frame("jobs", "job_id, title, text, digest, language", "1")
        candidates = frame("candidates", "candidate_id, name, text, digest, language", "1")
        applications = frame("applications", "job_id, candidate_id, outcome, applied_on, is_test", "1, 2")
    applications = applications.astype({"is_test": bool})
    return Corpus(revision, jobs.set_index("job_id"), candidates.set_index("candidate_id"), applications)


@dataclass(frozen=True)
class Candidate:
    """One person. `resume` is as imported; `text` is as the rankers read it."""

    candidate_id: str
    name: str
    resume: str
    text: str
    language: str


def load_candidate(database: Database, candidate_id: str) -> Candidate:
    """Read one candidate."""
    query = "SELECT candidate_id, name, resume, text, language FROM candidates WHERE candidate_id = ?"
    with database.transaction() as connection:
        row = connection.execute(query, [candidate_id]).fetchone()
    if row is None:
        raise MatcherError(f"There is no candidate with the ID '{candidate_id}'.")
    return Candidate(**row)


def _languages(records: pd.DataFrame) -> dict[str, int]:
    return {str(language): count for language, count in records["language"].value_counts().items()}
