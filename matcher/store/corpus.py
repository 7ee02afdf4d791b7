"""The jobs, candidates and applications of one revision, in memory. Résumés stay on disk until they are needed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from matcher.arrays import Flags, Ints
from matcher.errors import MatcherError
from matcher.outcomes import GAINS, PENDING
from matcher.store.consents import load_consents
from matcher.store.database import Database
from matcher.store.merges import Merges
from matcher.store.queries import LISTED, frame, listed
from matcher.store.resumes import ranked_versions
from matcher.store.settings import read_revision

PAIR = ["job_id", "candidate_id"]
"""The columns that name one application."""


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
    """Records sorted by ID, so that the order of importing never matters. Merged people appear as one."""

    revision: int
    all_jobs: pd.DataFrame
    all_candidates: pd.DataFrame
    applications: pd.DataFrame
    merged: dict[str, str]
    """The ID that each merged-away ID now goes by."""

    @cached_property
    def jobs(self) -> pd.DataFrame:
        """The jobs that have a text to read."""
        return self.all_jobs[self.all_jobs["language"] != ""]

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """The candidates who have a text to read."""
        return self.all_candidates[self.all_candidates["language"] != ""]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """The applications to learn from, each with its `gain`."""
        ended = self.readable(self.applications[self.applications["outcome"] != PENDING])
        return ended.assign(gain=ended["outcome"].map(GAINS).astype(int))

    @cached_property
    def consenting(self) -> Flags:
        """Whether each candidate may be put forward for jobs that they did not apply for."""
        return (self.candidates["consent"] != "no").to_numpy()

    @cached_property
    def times_advanced(self) -> Ints:
        """For how many jobs each candidate was hired or advanced."""
        advanced = self.applications.loc[self.applications["outcome"].map(GAINS) > 0, "candidate_id"]
        return advanced.value_counts().reindex(self.candidates.index, fill_value=0).to_numpy(int)

    def job(self, job_id: str) -> Job:
        """Return a job that can be ranked for."""
        if job_id not in self.all_jobs.index:
            raise MatcherError(f"There is no job with the ID '{job_id}'.")
        if job_id not in self.jobs.index:
            raise MatcherError(f"The job '{job_id}' has no title or description yet; import one.")
        return Job(job_id, *map(str, self.jobs.loc[job_id]))

    def current_id(self, candidate_id: str) -> str:
        """Return the ID that a person goes by, following any merge."""
        current = self.merged.get(candidate_id, candidate_id)
        if current not in self.all_candidates.index:
            raise MatcherError(f"There is no candidate with the ID '{candidate_id}'.")
        return current

    def all_ids(self, candidate_id: str) -> list[str]:
        """Return the IDs of all of a person's records, the current one first."""
        current = self.current_id(candidate_id)
        return [current, *(other for other, into in self.merged.items() if into == current)]

    def applicants(self, job_id: str) -> "pd.Series[str]":
        """Return the outcome of each person who applied for a job, by candidate ID."""
        return self._outcome_by_person.take(self._applications_by_job.get(job_id, []))

    def among(self, candidate_ids: Iterable[str]) -> Flags:
        """Return whether each candidate is one of some people. Unlike `isin`, this looks up only those."""
        rows = self.candidates.index.get_indexer(pd.Index(list(candidate_ids), dtype=object))
        flags = np.zeros(len(self.candidates), bool)
        flags[rows[rows >= 0]] = True
        return flags

    @cached_property
    def _outcome_by_person(self) -> "pd.Series[str]":
        return self.applications.set_index("candidate_id")["outcome"]

    @cached_property
    def _applications_by_job(self) -> dict[Any, Any]:
        return self.applications.groupby("job_id").indices

    def digests(self) -> list[str]:
        """Return all there is to embed."""
        return [*self.jobs["digest"].tolist(), *self.candidates["digest"].tolist()]

    def readable(self, applications: pd.DataFrame) -> pd.DataFrame:
        """Keep the applications that have a text on both sides."""
        has_job = applications["job_id"].isin(self.jobs.index)
        has_resume = applications["candidate_id"].isin(self.candidates.index)
        return applications[has_job & has_resume].reset_index(drop=True)

    def unread(self, job_id: str | None = None) -> list[str]:
        """Return the IDs of the people who have no readable résumé: those who applied for a job, or all."""
        people = self.all_candidates if job_id is None else self.all_candidates.loc[self.applicants(job_id).index]
        return people.index[people["language"] == ""].tolist()

    def without(self, digests: Collection[str]) -> "Corpus":
        """Return the corpus as it would be if these texts were not in it."""
        jobs, people = (records[~records["digest"].isin(digests)] for records in (self.all_jobs, self.all_candidates))
        return replace(self, all_jobs=jobs, all_candidates=people)


def current_revision(database: Database) -> int:
    """Return a number that grows with every change to the records."""
    with database.transaction() as connection:
        return read_revision(connection)


def load_corpus(database: Database) -> Corpus:
    """Read all records."""
    with database.transaction() as connection:
        revision, merged = read_revision(connection), Merges(connection).current_ids()
        jobs = frame(connection, "SELECT job_id, title, text, digest, language FROM jobs ORDER BY 1")
        people = frame(connection, "SELECT candidate_id, name, email, phone FROM candidates ORDER BY 1")
        columns = "job_id, candidate_id, outcome, applied_on, is_test, revision"
        applications = frame(connection, f"SELECT {columns} FROM applications ORDER BY 1, 2")
        resumes, consents = ranked_versions(connection, merged), load_consents(connection, merged)
    people = people.set_index("candidate_id")
    if merged:
        people, applications = _merge_people(people, merged), _merge_applications(applications, merged)
    keys = people.index.tolist()
    columns_of_person = {
        "digest": [resumes[key].digest if key in resumes else "" for key in keys],
        "language": [resumes[key].language if key in resumes else "" for key in keys],
        "consent": [consents.get(key, "") for key in keys],
    }
    people = people.join(pd.DataFrame(columns_of_person, people.index, dtype=object))
    return Corpus(revision, jobs.set_index("job_id"), people, applications.astype({"is_test": bool}), merged)


def load_texts(database: Database, digests: Iterable[str]) -> dict[str, str]:
    """Return the text behind each digest that is still held."""
    with database.transaction() as connection:
        return dict(connection.execute(f"SELECT digest, text FROM texts WHERE digest IN {LISTED}", [listed(digests)]))


def _merge_people(people: pd.DataFrame, merged: dict[str, str]) -> pd.DataFrame:
    """Fill in what a kept record lacks from those that were merged into it."""
    others = people.loc[list(merged)].set_axis(list(merged.values()))
    kept = people.drop(index=list(merged))
    lent = others.where(others != "").groupby(level=0).first().reindex(kept.index).fillna("")
    return kept.where(kept != "", lent).astype(object)


def _merge_applications(applications: pd.DataFrame, merged: dict[str, str]) -> pd.DataFrame:
    renamed = applications.assign(candidate_id=[merged.get(key, key) for key in applications["candidate_id"]])
    furthest_first = renamed.sort_values("outcome", key=lambda outcomes: -outcomes.map(GAINS), kind="stable")
    return furthest_first.drop_duplicates(PAIR).sort_values(PAIR, ignore_index=True).astype(object)
