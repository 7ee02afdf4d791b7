"""Learn from one job's decisions at once, with no training: people like those who were liked move up."""

from dataclasses import dataclass

import numpy as np

from matcher.arrays import Floats, Ints
from matcher.ranking.blend import Blend

TARGETS = {"shortlist": 1.0, "maybe": 0.5, "no": 0.0}
MAX_DECISIONS = 300
NOISE = 1.0
STRENGTH = 9.0
PRIOR_MIDPOINT = 3.5  # the z-score at which a yes is as likely as a no: most people are a no, so a yes says more


@dataclass(frozen=True)
class Lesson:
    """For each person: how far their score should move, in standard deviations, and how unsure that still is."""

    shift: Floats
    doubt: Floats


def learn(blend: Blend, job_id: str, scores: Floats, people: Ints, decided: Ints, targets: Floats) -> Lesson:
    """Fit a Gaussian process to how far each decision was from what the score foretold.

    `scores` covers the whole corpus; `people` and `decided` are rows in it.
    """
    decided, targets = decided[-MAX_DECISIONS:], targets[-MAX_DECISIONS:]
    expected = 1 / (1 + np.exp(PRIOR_MIDPOINT - (scores - scores.mean()) / (scores.std() + 1e-9)))
    likeness = blend.texts.overlap.between_people(np.concatenate([people, decided]), decided)
    across, among = np.split(likeness, [len(people)])
    solved = np.linalg.solve(among + NOISE * np.eye(len(decided)), across.T).T
    surprise = targets - expected[decided]
    shift = STRENGTH * solved @ surprise
    shift += blend.history.company(job_id, decided, surprise)[people]
    unexplained = 1 - np.sum(solved * across, axis=1)
    return Lesson(shift, unexplained * expected[people] * (1 - expected[people]))
