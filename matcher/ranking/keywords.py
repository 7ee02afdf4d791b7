"""Keyword search, the baseline that everything else must beat."""

import numpy as np

from matcher.arrays import Floats
from matcher.encoding.terms import TermTable
from matcher.ranking.base import Parts
from matcher.store.corpus import Job

K1, B = 1.5, 0.75


class Keywords:
    """BM25 as Lucene has it: the sum over the job's words of idf * tf / (tf + k1 * (1 - b + b * length))."""

    def __init__(self, resumes: TermTable) -> None:
        self._resumes = resumes
        lengths, holders = resumes.counts.sum(axis=1), resumes.holders()
        self._rarity = np.log1p((len(lengths) - holders + 0.5) / (holders + 0.5))
        damping = K1 * (1 - B + B * lengths / max(lengths.mean(), 1e-9))
        self._weights = resumes.counts.tocsc()
        self._weights.data /= self._weights.data + damping[self._weights.indices]

    def parts(self, job: Job) -> Parts:
        columns, counts = self._resumes.look_up(job.text)
        scores: Floats = self._weights[:, columns] @ (counts * self._rarity[columns])
        return {"keywords": scores}
