"""Cosines between bags of words. Unlike BM25's scores, they do not grow with a résumé's length."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from matcher.arrays import Floats, Ints, unit
from matcher.encoding.terms import TermTable

Bag = tuple[Ints, Floats]
"""The columns of some words, and their weights."""

THIN = 0.5


class Overlap:
    """Each side weighs a word by its rarity among its own kind, which mutes the boilerplate of adverts."""

    def __init__(self, jobs: TermTable, resumes: TermTable) -> None:
        self._terms = resumes
        self._job_count, self._job_holders = jobs.counts.shape[0], jobs.holders()
        self.jobs = _weighted(jobs, np.log((self._job_count + 1) / self._job_holders.clip(1)))
        self.resumes = _weighted(resumes, np.log((resumes.counts.shape[0] + 1) / (resumes.holders() + 0.5)))
        distinct = np.diff(resumes.counts.indptr)
        self.substance: Floats = np.minimum(1, distinct / (THIN * np.median(distinct) + 1e-9)).astype(np.float32)
        """Below one for a résumé with under half the usual number of distinct words, such as a bare list."""

    def bag(self, text: str, *, stored: bool) -> Bag:
        """Weigh a job's words, counting the job in if it is not among the stored ones."""
        columns, counts = self._terms.look_up(text)
        extra = 0 if stored else 1
        rarity = np.log((self._job_count + extra + 1) / (self._job_holders[columns] + extra).clip(1))
        return columns, unit((1 + np.log(counts)) * rarity).astype(np.float32)

    def between_people(self, few: Ints) -> Floats:
        """Return everyone's cosine with each of a few people."""
        found: Floats = (self.resumes @ self.resumes[few].T.tocsc()).toarray()
        return found


def cosines(documents: csc_array, bag: Bag) -> Floats:
    """Return each document's cosine with a bag of words."""
    found: Floats = documents[:, bag[0]] @ bag[1]
    return found


def _weighted(table: TermTable, rarity: Floats) -> csc_array:
    """Return rows of length one. This works in place, as a large workspace has tens of millions of entries."""
    counts = table.counts
    weights = np.log(counts.data)
    weights += 1
    weights *= rarity.astype(np.float32)[counts.indices]
    lengths = np.sqrt(csr_array((weights**2, counts.indices, counts.indptr), counts.shape).sum(axis=1))
    weights /= np.repeat(lengths, np.diff(counts.indptr))
    return csr_array((weights, counts.indices, counts.indptr), counts.shape).tocsc()
