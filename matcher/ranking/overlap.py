"""Cosines between bags of words. Unlike BM25's scores, they do not grow with a résumé's length."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from matcher.arrays import Floats, Ints, unit
from matcher.encoding.terms import TermTable

Bag = tuple[Ints, Floats]
"""The columns of some words, and their weights."""

THIN = 0.5
FEW = 0.1  # up to this share of the résumés, weighing them anew is quicker than a pass over all


class Overlap:
    """Each side weighs a word by its rarity among its own kind, which mutes the boilerplate of adverts."""

    def __init__(self, jobs: TermTable, resumes: TermTable) -> None:
        self._terms = resumes
        self._job_count, self._job_holders = jobs.counts.shape[0], jobs.holders()
        self.jobs = _weighted(jobs.counts, np.log((self._job_count + 1) / self._job_holders.clip(1)))
        self._rarity = np.log((resumes.counts.shape[0] + 1) / (resumes.holders() + 0.5))
        self.resumes = _weighted(resumes.counts, self._rarity)
        distinct = np.diff(resumes.counts.indptr)
        self.substance: Floats = np.minimum(1, distinct / (THIN * np.median(distinct) + 1e-9)).astype(np.float32)
        """Below one for a résumé with under half the usual number of distinct words, such as a bare list."""

    def bag(self, text: str, *, stored: bool) -> Bag:
        """Weigh a job's words, counting the job in if it is not among the stored ones."""
        columns, counts = self._terms.look_up(text)
        extra = 0 if stored else 1
        rarity = np.log((self._job_count + extra + 1) / (self._job_holders[columns] + extra).clip(1))
        return columns, unit((1 + np.log(counts)) * rarity).astype(np.float32)

    def of_people(self, rows: Ints) -> csc_array:
        """Return a few rows of `resumes`, without the pass over all of them that indexing would take."""
        return _weighted(self._terms.counts[rows], self._rarity)

    def between_people(self, people: Ints, few: Ints) -> Floats:
        """Return some people's cosine with each of a few."""
        theirs = self.of_people(few).T.tocsc()
        if len(people) <= FEW * self.resumes.shape[0]:
            found: Floats = (self.of_people(people) @ theirs).toarray()
        else:
            found = (self.resumes @ theirs).toarray()[people]
        return found


def cosines(documents: csc_array, bag: Bag) -> Floats:
    """Return each document's cosine with a bag of words."""
    found: Floats = documents[:, bag[0]] @ bag[1]
    return found


def _weighted(counts: csr_array, rarity: Floats) -> csc_array:
    """Return rows of length one. This works in place, as a large workspace has tens of millions of entries."""
    weights = np.log(counts.data)
    weights += 1
    weights *= rarity.astype(np.float32)[counts.indices]
    lengths = np.sqrt(csr_array((weights**2, counts.indices, counts.indptr), counts.shape).sum(axis=1))
    weights /= np.repeat(lengths, np.diff(counts.indptr))
    return csr_array((weights, counts.indices, counts.indptr), counts.shape).tocsc()
