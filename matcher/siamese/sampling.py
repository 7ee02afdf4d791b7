"""Turn outcomes into what a loss reads: the paper's triplets, or whole lists of applicants."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from matcher.arrays import Flags, Ints


class Triplets(NamedTuple):
    """Rows of a job, a match and a non-match, with the match's label: 1 hired, 2 advanced."""

    jobs: Ints
    positives: Ints
    negatives: Ints
    labels: Ints


class TripletSampler:
    """One triplet for each match in some outcomes, which have the whole numbers `job`, `resume` and `gain`.

    A negative is any résumé in those outcomes that, by all that is `known`, did not advance for the job.
    """

    def __init__(self, outcomes: pd.DataFrame, known: pd.DataFrame) -> None:
        self.resumes: Ints = np.unique(outcomes["resume"])
        advanced = known[(known["gain"] > 0) & known["resume"].isin(self.resumes)]
        advanced = advanced.drop_duplicates(["job", "resume"])
        self._stride = int(known["resume"].max()) + 1
        self._advanced = advanced["job"].to_numpy() * self._stride + advanced["resume"].to_numpy()
        has_negative = outcomes["job"].map(advanced["job"].value_counts()) < len(self.resumes)
        self.matches = outcomes[(outcomes["gain"] > 0) & has_negative]

    def __len__(self) -> int:
        return len(self.matches)

    def draw(self, random: np.random.Generator) -> Triplets:
        """Draw a fresh negative for every match."""
        jobs, positives, gains = (self.matches[column].to_numpy(copy=True) for column in ("job", "resume", "gain"))
        negatives = np.empty_like(positives)
        undrawn = np.arange(len(jobs))
        while len(undrawn):
            negatives[undrawn] = random.choice(self.resumes, len(undrawn))
            undrawn = undrawn[np.isin(jobs[undrawn] * self._stride + negatives[undrawn], self._advanced)]
        return Triplets(jobs, positives, negatives, 3 - gains)


class Lists(NamedTuple):
    """Some jobs and résumés, with a jobs-by-résumés table of gains and one of who may serve as a negative."""

    jobs: Ints
    resumes: Ints
    gains: Ints
    negatives: Flags


class ListSampler:
    """Whole jobs at a time, each against its own rejected applicants and the other jobs' applicants.

    Nobody is a job's negative who, by all that is `known`, advanced for it or still awaits an answer.
    """

    def __init__(self, outcomes: pd.DataFrame, known: pd.DataFrame) -> None:
        self._count = len(outcomes)
        self._job_rows = _by_job(outcomes)
        self._spared = _by_job(known[known["gain"] != 0])

    def draw(self, random: np.random.Generator, size: int) -> Iterator[Lists]:
        """Yield batches of about `size` applications, from at least two jobs where there are two."""
        jobs = random.permutation(list(self._job_rows))
        for batch in np.array_split(jobs, max(1, min(round(self._count / size), len(jobs) // 2))):
            job, resume, gain = np.concatenate([self._job_rows[job] for job in batch]).T
            if gain.any():
                yield self._lists(np.unique(job[gain > 0]), np.unique(resume))

    def _lists(self, jobs: Ints, resumes: Ints) -> Lists:
        gains, negatives = np.zeros((len(jobs), len(resumes)), np.int8), np.ones((len(jobs), len(resumes)), bool)
        job, resume, gain = np.concatenate([self._job_rows[job] for job in jobs]).T
        np.maximum.at(gains, (jobs.searchsorted(job), resumes.searchsorted(resume)), gain)
        spared = np.concatenate([self._spared[job] for job in jobs])
        job, resume, _ = spared[np.isin(spared[:, 1], resumes)].T
        negatives[jobs.searchsorted(job), resumes.searchsorted(resume)] = False
        return Lists(jobs, resumes, gains, negatives)


def _by_job(outcomes: pd.DataFrame) -> dict[Any, Ints]:
    """Return each job's rows of job, résumé and gain. Plain arrays keep the drawing ahead of a graphics card."""
    table = outcomes[["job", "resume", "gain"]].to_numpy(int)
    return {job: table[rows] for job, rows in outcomes.groupby("job").indices.items()}
