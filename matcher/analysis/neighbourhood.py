"""A map of the real pool around one job, with clusters named by the words that set them apart."""

from collections import Counter

import numpy as np
import pandas as pd

from matcher.analysis.projections import MIN_POINTS, flatten
from matcher.encoding.terms import words
from matcher.errors import MatcherError
from matcher.ranking.signals import TextSignals
from matcher.store.corpus import Corpus, Job, load_texts
from matcher.store.database import Database

PEOPLE = 300
MAX_CLUSTERS, NAME_WORDS = 8, 3


def neighbourhood(
    database: Database, corpus: Corpus, texts: TextSignals, job: Job, shortlist: pd.DataFrame
) -> pd.DataFrame:
    """Add `x`, `y` and `cluster` to a shortlist, and a last row, with no candidate ID, for the job itself."""
    from sklearn.cluster import KMeans

    rows = corpus.candidates.index.get_indexer(pd.Index(shortlist["candidate_id"]))
    digests = corpus.candidates["digest"].iloc[rows].tolist()
    if (distinct := len(set(digests))) < MIN_POINTS:
        raise MatcherError(f"A map needs at least {MIN_POINTS} different résumés.")
    flat = flatten(np.vstack([texts.resumes[rows], texts.query(job).vector]), "tsne")
    # Clustered as drawn, so that each name sits on one patch of the map.
    clusters = KMeans(min(MAX_CLUSTERS, round((distinct / 2) ** 0.5)), n_init=5, random_state=0).fit_predict(flat[:-1])
    resumes = load_texts(database, digests)
    names = _names([set(words(resumes[digest])) for digest in digests], clusters.tolist())
    people = shortlist.assign(cluster=[names[cluster] for cluster in clusters])
    itself = pd.DataFrame([{"job_id": job.job_id, "candidate_id": "", "name": job.title}])
    return pd.concat([people, itself], ignore_index=True).assign(x=flat[:, 0], y=flat[:, 1])


def _names(resumes: list[set[str]], clusters: list[int]) -> dict[int, str]:
    """Name each cluster by the words that most of its people use and few of the others do."""
    everywhere = Counter(word for resume in resumes for word in resume)
    names = {}
    for cluster, size in Counter(clusters).items():
        inside = Counter(
            word for resume, own in zip(resumes, clusters, strict=True) if own == cluster for word in resume
        )
        lead = {
            word: count / size * np.log(count / size / ((everywhere[word] - count + 1) / (len(resumes) - size + 1)))
            for word, count in sorted(inside.items())
            if len(word) > 2 and word[0].isalpha()
        }
        names[cluster] = ", ".join(sorted(lead, key=lambda word: -lead[word])[:NAME_WORDS])
    return names
