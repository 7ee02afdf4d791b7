"""What outcomes on similar past jobs say about each candidate. Rejections are never read, so they can only lift."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from matcher.arrays import Floats, Ints
from matcher.ranking.base import Parts
from matcher.ranking.overlap import cosines
from matcher.ranking.signals import Query, TextSignals
from matcher.store.corpus import Corpus

HISTORY_SIGNALS = ("own", "peers")
PRIOR = 0.1  # keeps the signals small for a job that resembles no past job


class History:
    """`own`: this person advanced for similar jobs. `peers`: other people with similar résumés did."""

    def __init__(self, corpus: Corpus, texts: TextSignals, outcomes: pd.DataFrame) -> None:
        self._texts = texts
        job_rows, self._jobs = pd.factorize(outcomes["job_id"])
        self._digests = corpus.jobs.loc[self._jobs, "digest"].to_numpy()
        self._adverts = texts.adverts.get_indexer(pd.Index(self._digests))
        people = corpus.candidates.index.get_indexer(pd.Index(outcomes["candidate_id"]))
        shape = len(corpus.candidates), len(self._jobs)
        self._gains = csr_array((outcomes["gain"].to_numpy(np.float32), (people, job_rows)), shape)

    def of(self, query: Query, *, count_reposts: bool = True) -> Parts:
        """Return both signals for everyone, leaving out the job's own outcomes."""
        overlap = self._texts.overlap
        likeness = (self._texts.job_vectors @ query.vector + cosines(overlap.jobs, query.words))[self._adverts] / 2
        itself = self._jobs == query.job.job_id if count_reposts else self._digests == query.job.digest
        weights = np.where(itself, 0, likeness.clip(0) ** 2)
        shares = weights / (weights.sum() + PRIOR)
        own = self._gains @ shares
        return {"own": own, "peers": (overlap.resumes @ (self._words @ shares) - own).clip(0)}

    def company(self, job_id: str, decided: Ints, surprise: Floats) -> Floats:
        """Lift the people who advanced for the past jobs that went the way of today's decisions."""
        agreement = self._gains[decided].T @ surprise * (self._jobs != job_id)
        lift: Floats = self._gains @ agreement.clip(0) ** 2
        lift /= lift.std() + PRIOR
        return lift

    @cached_property
    def _words(self) -> csc_array:
        """The words of those who advanced, summed for each past job, which spares a pass over every résumé."""
        return (self._texts.overlap.resumes.T @ self._gains).tocsc()
