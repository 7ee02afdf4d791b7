"""The measures in the paper's Tables 6 and 7."""

import numpy as np

from matcher.arrays import Floats, Ints

TOP_KS = (1, 3, 5, 10, 20, 30, 50, 75, 100)
PLOTTED_KS = (1, 20, 50, 75, 100)


def match_ranks(jobs: Floats, resumes: Floats, job_rows: Ints, match_rows: Ints) -> Ints:
    """Return the place of each matching résumé among all the résumés, by similarity to its job.

    A tie counts against the match, so that a head that scores everyone alike does not look perfect.
    """
    ranks = np.empty(len(job_rows), dtype=int)
    for job in np.unique(job_rows):
        scores = resumes @ jobs[job]
        rows = job_rows == job
        ranks[rows] = len(scores) - np.searchsorted(np.sort(scores), scores[match_rows[rows]])
    return ranks


def top_k(ranks: Ints, k: int) -> float:
    """Return the share of matches that rank in the first k."""
    return float(np.mean(ranks <= k))


def mean_reciprocal_rank(ranks: Ints, job_rows: Ints) -> float:
    """Return 1 / (the rank of a job's first match), averaged over jobs."""
    return float(np.mean([1 / ranks[job_rows == job].min() for job in np.unique(job_rows)]))


def pairwise_mrr(positive: Floats, negative: Floats) -> float:
    """Return the MRR of lists of two, a match and a non-match: the reading that fits the paper's 0.98."""
    return float(np.mean(np.where(positive > negative, 1.0, 0.5)))
