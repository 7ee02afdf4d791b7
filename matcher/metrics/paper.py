"""The measures in the paper's Tables 6 and 7."""

import numpy as np

from matcher.arrays import Floats, Ints

TOP_KS = (1, 3, 5, 10, 20, 30, 50, 75, 100)
PLOTTED_KS = (1, 20, 50, 75, 100)


def top_k(ranks: Ints, k: int) -> float:
    """Return the share of matches that rank in the first k."""
    return float(np.mean(ranks <= k))


def mean_reciprocal_rank(ranks: Ints, job_rows: Ints) -> float:
    """Return 1 / (the rank of a job's first match), averaged over jobs."""
    best_first = np.argsort(ranks)
    return float(np.mean(1 / ranks[best_first][np.unique(job_rows[best_first], return_index=True)[1]]))


def pairwise_mrr(positive: Floats, negative: Floats) -> float:
    """Return the MRR of lists of two, a match and a non-match: the reading that fits the paper's 0.98."""
    return float(np.mean(np.where(positive > negative, 1.0, 0.5)))
