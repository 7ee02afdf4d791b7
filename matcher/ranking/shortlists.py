"""From scores to the table that people read."""

import numpy as np
import pandas as pd

from matcher.arrays import Ints
from matcher.errors import MatcherError
from matcher.progress import Progress
from matcher.ranking.base import Parts, Ranker, total
from matcher.ranking.choices import Choice
from matcher.ranking.rankers import Rankers
from matcher.store.corpus import Corpus, Job

POOLS = {"applicants": "Applicants", "others": "Did not apply", "all": "Everyone"}
COLUMNS = ["job_id", "candidate_id", "rank", "score", "name", "band", "applied", "outcome", "past_finalist"]
PART = "part_"
BANDS = np.array(["Read first", "Worth a look", "Further down"], object)
BAND_SHARES, BAND_LIMITS = np.array([0.1, 0.35]), [25, 100]  # a band says where someone stands, not how well they fit


def members(corpus: Corpus, job: Job, pool: str, stored: bool = True) -> Ints:
    """Return the rows of a pool's candidates."""
    if pool not in POOLS:
        raise MatcherError(f"The pool must be one of {', '.join(POOLS)}, not '{pool}'.")
    applied = corpus.among(corpus.applicants(job.job_id if stored else "").index)
    others = corpus.consenting & ~applied
    return np.flatnonzero({"applicants": applied, "others": others, "all": applied | others}[pool])


def shortlist(
    rankers: Rankers, choice: Choice, job: Job, stored: bool, rows: Ints, top: int, progress: Progress
) -> pd.DataFrame:
    """Return the first of some candidates, with the parts of each score. Ties go by candidate ID."""
    ready = rankers.covering(choice, job, rows, progress)
    if ready is not rankers:
        rows = ready.corpus.candidates.index.get_indexer(rankers.corpus.candidates.index[rows])
    return _table(ready.corpus, ready.get(choice, progress), job, stored, rows, top)


def _table(corpus: Corpus, ranker: Ranker, job: Job, stored: bool, rows: Ints, top: int) -> pd.DataFrame:
    parts: Parts = {name: values[rows].astype(np.float64) for name, values in ranker.parts(job).items()}
    scores = total(parts)
    order = np.flatnonzero(scores >= np.partition(scores, -top)[-top]) if 0 < top < len(rows) else np.arange(len(rows))
    order = order[np.argsort(-scores[order], kind="stable")][: top or None]
    people = corpus.candidates["name"].iloc[rows[order]]
    outcomes = corpus.applicants(job.job_id if stored else "").reindex(people.index)
    advanced_here = outcomes.isin(["positive", "soft_positive"]).to_numpy()
    bands = np.searchsorted(np.minimum(BAND_SHARES * len(rows), BAND_LIMITS), np.arange(len(order)), side="right")
    return pd.DataFrame(
        {
            "job_id": job.job_id,
            "candidate_id": people.index,
            "rank": np.arange(1, len(order) + 1),
            "score": scores[order],
            "name": people.to_numpy(),
            "band": BANDS[bands],
            "applied": outcomes.notna().to_numpy(),
            "outcome": outcomes.fillna("").to_numpy(),
            "past_finalist": corpus.times_advanced[rows[order]] > advanced_here,
            **{PART + name: values[order] for name, values in parts.items()},
        }
    )
