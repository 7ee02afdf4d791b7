"""Turn outcomes into what a loss reads: the paper's triplets, or whole lists of applicants."""

from collections.abc import Iterator
from typing import NamedTuple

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
        self._outcomes = outcomes
        self._spared = known[known["gain"] != 0]
        self._rows = list(outcomes.groupby("job").indices.values())

    def draw(self, random: np.random.Generator, size: int) -> Iterator[Lists]:
        """Yield batches of about `size` applications, from at least two jobs where there are two."""
        jobs = random.permutation(len(self._rows))
        for batch in np.array_split(jobs, max(1, min(round(len(self._outcomes) / size), len(jobs) // 2))):
            lists = self._lists(self._outcomes.iloc[np.concatenate([self._rows[job] for job in batch])])
            if len(lists.jobs):
                yield lists

    def _lists(self, outcomes: pd.DataFrame) -> Lists:
        matches = outcomes[outcomes["gain"] > 0]
        jobs, resumes = np.unique(matches["job"]), np.unique(outcomes["resume"])

        def cells(rows: pd.DataFrame) -> tuple[Ints, Ints]:
            return np.searchsorted(jobs, rows["job"]), np.searchsorted(resumes, rows["resume"])

        gains, negatives = np.zeros((len(jobs), len(resumes)), int), np.ones((len(jobs), len(resumes)), bool)
        np.maximum.at(gains, cells(matches), matches["gain"].to_numpy(int))
        spared = self._spared[self._spared["job"].isin(jobs) & self._spared["resume"].isin(resumes)]
        negatives[cells(spared)] = False
        return Lists(jobs, resumes, gains, negatives)
