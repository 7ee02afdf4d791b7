"""Measure a head as the paper's Tables 6 and 7 do."""

import numpy as np
from torch import Tensor

from matcher.arrays import Ints
from matcher.metrics.paper import TOP_KS, mean_reciprocal_rank, pairwise_mrr, top_k
from matcher.siamese.sampling import Triplets
from matcher.siamese.transfer import send, send_all

SCORES_AT_ONCE = 2**24


def paper_figures(jobs: Tensor, resumes: Tensor, triplets: Triplets) -> dict[str, float]:
    """Return the figures for some triplets, whose rows are in these vectors. Every résumé is a rival."""
    anchors, positives, negatives = send_all(triplets[:3], jobs.device)
    positive, negative = ((jobs[anchors] * resumes[rows]).sum(dim=1).cpu().numpy() for rows in (positives, negatives))
    ranks = match_ranks(jobs, resumes, triplets.jobs, triplets.positives)
    return {
        **{f"top_{k}": top_k(ranks, k) for k in TOP_KS},
        "mrr": mean_reciprocal_rank(ranks, triplets.jobs),
        "pairwise_mrr": pairwise_mrr(positive, negative),
        "positive_similarity": float(positive.mean()),
        "negative_similarity": float(negative.mean()),
        "matches": len(ranks),
        "resumes": len(resumes),
    }


def match_ranks(jobs: Tensor, resumes: Tensor, job_rows: Ints, match_rows: Ints) -> Ints:
    """Return the place of each matching résumé among all the résumés, by similarity to its job.

    A tie counts against the match, so that a head that scores everyone alike does not look perfect.
    """
    ranks = np.empty(len(job_rows), dtype=int)
    for some in np.array_split(np.argsort(job_rows), -(-len(job_rows) * len(resumes) // SCORES_AT_ONCE)):
        distinct, repeats = send_all(np.unique(job_rows[some], return_inverse=True), jobs.device)
        scores = (jobs[distinct] @ resumes.T)[repeats]
        own = scores.gather(1, send(match_rows[some, None], jobs.device))
        ranks[some] = scores.ge_(own).sum(dim=1).cpu().numpy()
    return ranks
