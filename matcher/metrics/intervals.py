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


def bootstrap(per_job: Floats) -> Estimate:
    """Return the mean and its 95% percentile bootstrap interval, the same on every call."""
    means = np.random.default_rng(0).choice(per_job, (RESAMPLES, len(per_job))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return Estimate(float(per_job.mean()), float(low), float(high))


def student(per_job: Floats, confidence: float = 0.95) -> Estimate:
    """Return the mean and Student's interval. On a handful of jobs, a bootstrap is too sure to rest a claim on."""
    from scipy.special import stdtrit

    mean, error = float(per_job.mean()), per_job.std(ddof=1) / np.sqrt(len(per_job))
    margin = float(stdtrit(len(per_job) - 1, (1 + confidence) / 2) * error)
    return Estimate(mean, mean - margin, mean + margin)
