"""Learn the blend's weights, and keep the untrained ones unless jobs that the fit never saw show a gain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from matcher.arrays import Flags, Floats, Ints
from matcher.metrics.ranking import ndcg

FOLDS = 5
MIN_JOBS = 10  # with fewer, a gain is too often a fluke
PULL = 0.5
SHORTLIST = 100
MAX_PAIRS = 5000
HEAD_SHARES = (0.125, 0.25)


@dataclass(frozen=True)
class Example:
    """One past job: a row of signals and a gain for each person, and who of them applied."""

    signals: Floats
    gains: Ints
    applied: Flags
    untrained: Floats

    def quality(self, scores: Floats) -> float:
        """Return the mean of nDCG@10 among the applicants and among everyone."""
        return (ndcg(self.gains[self.applied], scores[self.applied]) + ndcg(self.gains, scores)) / 2

    @cached_property
    def pairs(self) -> tuple[Floats, Floats]:
        """Better minus worse signals and their importance, among the applicants and among the first hundred."""
        differences, importance = [], []
        leaders = np.argsort(-self.signals @ self.untrained, kind="stable")[:SHORTLIST]
        for group in np.flatnonzero(self.applied), leaders:
            better, worse = group[self.gains[group] > 0], group[self.gains[group] < 2]
            count = len(better) * len(worse)
            cells = np.random.default_rng(0).choice(count, min(count, MAX_PAIRS), replace=False)
            better, worse = better[cells // max(len(worse), 1)], worse[cells % max(len(worse), 1)]
            gaps = self.gains[better] - self.gains[worse]
            differences.append((self.signals[better] - self.signals[worse])[gaps > 0])
            importance.append(gaps[gaps > 0] / max(gaps.sum(), 1))
        return np.concatenate(differences), np.concatenate(importance)


def learn_weights(examples: Sequence[Example], untrained: Floats) -> tuple[Floats, float]:
    """Return weights, and what learning gained in cross-validation over jobs. A gain must exceed its standard error."""
    if len(examples) < MIN_JOBS:
        return untrained, 0.0
    lifts = []
    for fold in range(FOLDS):
        weights = _fit([job for number, job in enumerate(examples) if number % FOLDS != fold], untrained)
        for job in examples[fold::FOLDS]:
            lifts.append(job.quality(job.signals @ weights) - job.quality(job.signals @ untrained))
    lift = float(np.mean(lifts))
    return _fit(examples, untrained) if lift > np.std(lifts, ddof=1) / np.sqrt(len(lifts)) else untrained, lift


def weigh_heads(unseen: Sequence[tuple[Example, Floats]], weights: Floats) -> float:
    """Return the heads' weight, judged by their scores on jobs that they did not train on."""
    if len(unseen) < FOLDS:
        return 0.0

    def quality(weight: float) -> float:
        return sum(job.quality(job.signals @ weights + weight * heads) for job, heads in unseen)

    return max([0.0, *(share * float(weights.sum()) for share in HEAD_SHARES)], key=quality)


def _fit(examples: Sequence[Example], untrained: Floats) -> Floats:
    """Minimise a pairwise logistic loss. Its sharpness is free, so the pull acts on proportions alone."""
    from scipy.optimize import minimize
    from scipy.special import expit
    from threadpoolctl import threadpool_limits

    differences, importance = map(np.concatenate, zip(*(job.pairs for job in examples), strict=True))

    def loss_and_slope(point: Floats) -> tuple[float, Floats]:
        weights, sharpness = point[:-1], np.exp(point[-1])
        margins, drift = sharpness * (differences @ weights), weights - untrained
        slopes = -importance * expit(-margins)
        loss = importance @ np.logaddexp(0, -margins) + PULL * drift @ drift
        return loss, np.r_[sharpness * (slopes @ differences) + 2 * PULL * drift, slopes @ margins]

    bounds = [*[(0, None)] * len(untrained), (-4, 2)]
    with threadpool_limits(1):  # NumPy's and SciPy's thread pools would fight over these small products
        weights: Floats = minimize(loss_and_slope, np.r_[untrained, -1], jac=True, bounds=bounds).x[:-1]
    return weights
