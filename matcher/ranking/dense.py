"""Rankers that score by the cosine between one vector of the job and one of each résumé."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from matcher.arrays import Floats, unit
from matcher.encoding.embedder import TEXTS_PER_LOAD, Embedder
from matcher.hardware import choose_device
from matcher.ranking.base import Parts
from matcher.siamese.recipes import Side, make_recipe
from matcher.store.corpus import Corpus, Job
from matcher.store.runs import Run
from matcher.store.vectors import load_vectors, save_vectors

if TYPE_CHECKING:
    from matcher.siamese.heads import Head


class BackboneRanker:
    """The untrained backbone: a document is the mean of its segments."""

    def __init__(self, corpus: Corpus, embedder: Embedder) -> None:
        self._embedder = embedder
        self._resumes = unit(embedder.summaries(corpus.candidates)[0])

    def parts(self, job: Job) -> Parts:
        return {"backbone": self._resumes @ unit(self._embedder.documents([job.text]).means())[0]}


@dataclass(frozen=True)
class HeadVectors:
    """A run's vector for each text. They are cached, so that ranking seldom has to import torch."""

    run: Run
    embedder: Embedder

    def of(self, records: pd.DataFrame, side: Side) -> Floats:
        """Return a unit vector for each of some jobs or candidates."""
        known = self._cached(dict(zip(records["digest"], records["text"], strict=True)), side)
        return unit(np.array([known[digest] for digest in records["digest"]], np.float32))

    def of_job(self, job: Job) -> Floats:
        """Return one job's unit vector."""
        return unit(self._cached({job.digest: job.text}, "job")[job.digest].astype(np.float32))

    def _cached(self, texts: Mapping[str, str], side: Side) -> dict[str, Floats]:
        database, key = self.embedder.database, self.run.vector_key(side)
        known = load_vectors(database, key, texts)
        if missing := [digest for digest in texts if digest not in known]:
            self.embedder.embed(texts[digest] for digest in missing)
            for start in range(0, len(missing), TEXTS_PER_LOAD):
                digests = missing[start : start + TEXTS_PER_LOAD]
                vectors = self._encode([texts[digest] for digest in digests], side)
                save_vectors(database, key, dict(zip(digests, vectors[:, None], strict=True)))
            known |= load_vectors(database, key, missing)  # as stored, so that the next call agrees
        return {digest: matrix[0] for digest, matrix in known.items()}

    def _encode(self, texts: list[str], side: Side) -> Floats:
        from matcher.siamese.towers import Tower

        return Tower(self.embedder.documents(texts), side, self._device).vectors(self._head)

    @cached_property
    def _device(self) -> str:
        return choose_device(self.embedder.device).name

    @cached_property
    def _head(self) -> "Head":
        from matcher.siamese.heads import restore_head
        from matcher.store.weights import BEST, load_tensors

        recipe = make_recipe(self.run.recipe, self.run.settings)
        return restore_head(self.run.head, recipe, load_tensors(self.run, BEST)).to(self._device)


class HeadRanker:
    """One run on its own, with its best weights."""

    def __init__(self, corpus: Corpus, vectors: HeadVectors) -> None:
        self._vectors = vectors
        self._resumes = vectors.of(corpus.candidates, "resume")
        self._jobs = dict(zip(corpus.jobs["digest"], vectors.of(corpus.jobs, "job"), strict=True))

    def parts(self, job: Job) -> Parts:
        vector = self._jobs[job.digest] if job.digest in self._jobs else self._vectors.of_job(job)
        return {self._vectors.run.head: self._resumes @ vector}
