"""How sure a mean over jobs is."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Floats

RESAMPLES = 2000


class Estimate(NamedTuple):
    """A mean with its interval."""

    mean: float
    low: float
    high: float


def bootstrap(per_job: Floats, confidence: float = 0.95) -> Estimate:
    """Return the mean and its percentile bootstrap interval, the same on every call."""
    means = np.random.default_rng(0).choice(per_job, (RESAMPLES, len(per_job))).mean(axis=1)
    low, high = np.quantile(means, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Estimate(float(per_job.mean()), float(low), float(high))
