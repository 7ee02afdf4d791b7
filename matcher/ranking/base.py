"""What all rankers have in common."""

from typing import Protocol

from matcher.arrays import Floats
from matcher.store.corpus import Job

Parts = dict[str, Floats]
"""Named arrays with a value for each of the corpus's candidates. They add up to the score."""


class Ranker(Protocol):
    """Anything that scores the candidates of one corpus."""

    def parts(self, job: Job) -> Parts:
        """Score everyone for a job."""
        ...


def total(parts: Parts) -> Floats:
    """Add the parts up."""
    first, *others = parts.values()
    return sum(others, first)
