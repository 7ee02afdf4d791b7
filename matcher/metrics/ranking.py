"""How good one job's ranking is. People with equal scores share their places fairly."""

import numpy as np

from matcher.arrays import Flags, Floats, Ints

DEPTH = 10
TARGET_RECALL = 0.8


def ndcg(gains: Ints, scores: Floats, depth: int = DEPTH) -> float:
    """Return sum(gain / log2(rank + 1)) over the first ranks, as a share of the best possible."""
    ranked, ideal = _shared_in_rank_order(gains, scores)[:depth], np.sort(gains)[::-1][:depth]
    discount = 1 / np.log2(np.arange(len(ideal)) + 2)
    return float(ranked @ discount / (ideal @ discount))


def recall(gains: Ints, scores: Floats, depth: int = DEPTH) -> float:
    """Return the share of the matches that are in the first ranks."""
    found = _shared_in_rank_order((gains > 0).astype(int), scores)
    return float(found[:depth].sum() / found.sum())


def average_precision(gains: Ints, scores: Floats) -> float:
    """Return the share of matches among those scored at least as high as a match, averaged over matches."""
    matches = scores[gains > 0]
    return float(np.mean(_ranks(matches, matches) / _ranks(scores, matches)))


def reciprocal_rank(gains: Ints, scores: Floats) -> float:
    """Return 1 / (the rank of the first match), taking the last place of a tie."""
    return float(1 / places(gains > 0, scores).min())


def places(wanted: Flags, scores: Floats) -> Ints:
    """Return the rank of each wanted person, taking the last place of a tie."""
    return _ranks(scores, scores[wanted])


def depth_to_find(ranks: Ints, share: float = TARGET_RECALL) -> int:
    """Return how far down each job's list one must read to reach a share of these ranks."""
    return int(np.quantile(ranks, share, method="inverted_cdf"))


MEASURES = {"ndcg@10": ndcg, "map": average_precision, "recall@10": recall, "mrr": reciprocal_rank}


def _ranks(scores: Floats, of: Floats) -> Ints:
    return len(scores) - np.searchsorted(np.sort(scores), of)


def _shared_in_rank_order(values: Ints, scores: Floats) -> Floats:
    _, tie, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    return np.repeat(np.bincount(tie, values) / sizes, sizes)
