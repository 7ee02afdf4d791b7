"""How good one job's ranking is. People with equal scores share their places fairly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from matcher.arrays import Floats, Ints

DEPTH = 10
TARGET_RECALL = 0.8


@dataclass(frozen=True)
class Standing:
    """All that the measures need of a ranking: each match's gain, and the first and the last place of its tie."""

    gains: Ints
    first: Ints
    last: Ints

    @classmethod
    def of(cls, gains: Ints, scores: Floats) -> Self:
        """Find the matches in a ranking."""
        matches, ordered = np.flatnonzero(gains > 0), np.sort(scores)
        below, up_to = ordered.searchsorted(scores[matches]), ordered.searchsorted(scores[matches], "right")
        return cls(gains[matches], len(scores) - up_to + 1, len(scores) - below)

    @classmethod
    def by_chance(cls, gains: Ints, people: int, random: np.random.Generator) -> Self:
        """Place matches with these gains at random among a number of people."""
        places = random.choice(people, len(gains), replace=False) + 1
        return cls(gains, places, places)

    def ndcg(self, depth: int = DEPTH) -> float:
        """Return sum(gain / log2(rank + 1)) over the first ranks, as a share of the best possible."""
        discount, ideal = 1 / np.log2(np.arange(depth) + 2), np.sort(self.gains)[::-1][:depth]
        return float(self.gains @ self._shares(discount) / (ideal @ discount[: len(ideal)]))

    def recall(self, depth: int = DEPTH) -> float:
        """Return the share of the matches that are in the first ranks."""
        return float(self._shares(np.ones(depth)).mean())

    def average_precision(self) -> float:
        """Return the share of matches among those scored at least as high as a match, averaged over matches."""
        return float(np.mean(np.sort(self.last).searchsorted(self.last, "right") / self.last))

    def reciprocal_rank(self) -> float:
        """Return 1 / (the rank of the first match), taking the last place of a tie."""
        return float(1 / self.last.min())

    def _shares(self, worth: Floats) -> Floats:
        """Given what the first places are worth, return the mean worth of those that each match is tied for."""
        so_far = np.concatenate([[0], worth.cumsum()])
        tied = so_far.take(self.last, mode="clip") - so_far.take(self.first - 1, mode="clip")
        shares: Floats = tied / (self.last - self.first + 1)
        return shares


def ndcg(gains: Ints, scores: Floats, depth: int = DEPTH) -> float:
    """Return the nDCG of some scores."""
    return Standing.of(gains, scores).ndcg(depth)


def depth_to_find(ranks: Ints, share: float = TARGET_RECALL) -> int:
    """Return how far down each job's list one must read to reach a share of these ranks."""
    return int(np.quantile(ranks, share, method="inverted_cdf"))


MEASURES: dict[str, Callable[[Standing], float]] = {
    "ndcg@10": Standing.ndcg,
    "map": Standing.average_precision,
    "recall@10": Standing.recall,
    "mrr": Standing.reciprocal_rank,
}
