"""What the texts alone say about each candidate for a job."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from matcher.arrays import Floats, Ints, unit
from matcher.encoding.embedder import Embedder
from matcher.encoding.summaries import summaries
from matcher.encoding.terms import TermTable
from matcher.ranking.base import Parts, total
from matcher.ranking.overlap import Bag, Overlap, cosines
from matcher.store.corpus import Corpus, Job

UNTRAINED_WEIGHTS = {"words": 1.0, "meaning": 0.5, "opening": 0.5, "feedback": 0.5}
JOB_CENTRE = 0.75  # the rest of the jobs' centre is the mean résumé, so that a lone job is not centred away
LANGUAGE_PRIOR = 5  # a language with n résumés is centred by n / (n + 5) of its own mean
FEEDBACK_DEPTH = 5


@dataclass(frozen=True)
class Query:
    """A job, ready to be compared."""

    job: Job
    words: Bag
    vector: Floats


class TextSignals:
    """Four signals, each in standard deviations from the job's mean over all candidates."""

    def __init__(self, corpus: Corpus, terms: TermTable, embedder: Embedder) -> None:
        self._embedder = embedder
        adverts = corpus.jobs.drop_duplicates("digest")
        self.adverts = pd.Index(adverts["digest"])
        self.overlap = Overlap(TermTable.of(embedder.database, adverts, terms.vocabulary), terms)
        self._languages, self._language_names = pd.factorize(corpus.candidates["language"])
        means, openings = summaries(embedder, corpus.candidates["digest"])
        job_means = summaries(embedder, self.adverts)[0] if len(adverts) else means[:0]
        self._mean_resume, self._job_sum = means.mean(axis=0), job_means.sum(axis=0)
        self.job_vectors = unit(job_means - self._job_centre())
        self.resumes, self._openings = (_centred(vectors, self._languages) for vectors in (means, openings))

    def query(self, job: Job) -> Query:
        """Prepare a job, stored or not."""
        if job.digest in self.adverts:
            vector = self.job_vectors[self.adverts.get_loc(job.digest)]
        else:
            mean = self._embedder.text(job.text).means()[0]
            vector = unit(mean - self._job_centre(mean))
        return Query(job, self.overlap.bag(job.text, stored=job.digest in self.adverts), vector)

    def of(self, query: Query) -> Parts:
        """Return each signal for everyone."""
        meaning = self.standardise(self.resumes @ query.vector)
        words = self.standardise(cosines(self.overlap.resumes, query.words))
        # A résumé in another language shares few words through no fault of its own, so meaning stands in.
        same_language = (self._language_names == query.job.language)[self._languages]
        signals = {
            "words": np.where(same_language, words, np.maximum(words, meaning)),
            "meaning": meaning,
            "opening": self.standardise(self._openings @ query.vector),
        }
        so_far = total({name: UNTRAINED_WEIGHTS[name] * values for name, values in signals.items()})
        leaders = np.argpartition(-so_far, min(FEEDBACK_DEPTH, len(so_far)) - 1)[:FEEDBACK_DEPTH]
        return signals | {"feedback": self.standardise(self.resumes @ self.resumes[np.sort(leaders)].mean(axis=0))}

    def people_like(self, person: int) -> Floats:
        """Return how alike everyone is to one person, by words and by meaning."""
        words = self.overlap.between_people(np.arange(len(self.resumes)), np.array([person]))[:, 0]
        both: Floats = words + self.resumes @ self.resumes[person]
        return both

    def adverts_for(self, person: int) -> Floats:
        """Return how well each stored advert suits one person."""
        words = self.overlap.jobs @ self.overlap.of_people(np.array([person])).toarray()[0]
        meaning = self.job_vectors @ self.resumes[person]
        fit: Floats = words / (words.std() + 1e-9) + meaning / (meaning.std() + 1e-9)
        return fit

    def standardise(self, scores: Floats) -> Floats:
        """Return z-scores, having cut the lead of a thin résumé: a short list of keywords matches too easily."""
        lead = scores - scores.mean()
        lead = np.minimum(lead, lead * self.overlap.substance**2)
        standard: Floats = (lead - lead.mean()) / (lead.std() + 1e-6)
        return standard

    def _job_centre(self, *others: Floats) -> Floats:
        mean_job = sum(others, self._job_sum) / max(len(self.adverts) + len(others), 1)
        centre: Floats = JOB_CENTRE * mean_job + (1 - JOB_CENTRE) * self._mean_resume
        return centre


def _centred(vectors: Floats, languages: Ints) -> Floats:
    """Take away what all résumés share, and then what those in one language do."""
    vectors = vectors - vectors.mean(axis=0)
    speakers = csr_array((np.ones(len(languages), np.float32), (languages, np.arange(len(languages)))))
    vectors -= (speakers @ vectors / (speakers.sum(axis=1)[:, None] + LANGUAGE_PRIOR))[languages]
    return unit(vectors)
