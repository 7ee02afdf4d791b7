"""Turn outcomes into the paper's triplets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from matcher.arrays import Ints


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
        jobs, positives, gains = (
            self.matches[column].to_numpy(copy=True) for column in ("job", "resume", "gain")
        )
        negatives = np.empty_like(positives)
        undrawn = np.arange(len(jobs))
        while len(undrawn):
            negatives[undrawn] = random.choice(self.resumes, len(undrawn))
            undrawn = undrawn[np.isin(jobs[undrawn] * self._stride + negatives[undrawn], self._advanced)]
        return Triplets(jobs, positives, negatives, 3 - gains)
