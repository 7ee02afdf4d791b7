"""Rankers that score by the cosine between one vector of the job and one of each résumé."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from matcher.arrays import Documents, Floats, unit
from matcher.encoding.derived import derived
from matcher.encoding.embedder import Embedder
from matcher.encoding.summaries import summaries
from matcher.hardware import choose_device
from matcher.intake.records import digest
from matcher.ranking.base import Parts
from matcher.siamese.recipes import Side, make_recipe
from matcher.store.corpus import Corpus, Job
from matcher.store.runs import Run

if TYPE_CHECKING:
    from matcher.siamese.heads import Head


class BackboneRanker:
    """The untrained backbone: a document is the mean of its segments."""

    def __init__(self, corpus: Corpus, embedder: Embedder) -> None:
        self._embedder = embedder
        self._resumes = unit(summaries(embedder, corpus.candidates["digest"])[0])

    def parts(self, job: Job) -> Parts:
        return {"backbone": self._resumes @ unit(self._embedder.text(job.text).means())[0]}


@dataclass(frozen=True)
class HeadVectors:
    """A run's vector for each text. They are cached, so that ranking seldom has to import torch."""

    run: Run
    embedder: Embedder

    def of(self, records: pd.DataFrame, side: Side) -> Floats:
        """Return a unit vector for each of some stored jobs or candidates."""

        def encode(some: list[str]) -> Floats:
            return self._encode(self.embedder.documents(some), side)

        return unit(derived(self.embedder.database, self.run.vector_key(side), records["digest"].tolist(), encode))

    def of_job(self, job: Job) -> Floats:
        """Return the unit vector of a job that is not stored."""
        vector: Floats = self._encode(self.embedder.text(job.text), "job")[0]
        return vector

    def attention(self, text: str) -> list[tuple[str, float]]:
        """Return each segment of a résumé, with its share of the head's attention."""
        import torch

        from matcher.encoding.backbone import load_backbone

        encoding = self.embedder.encoding
        (segments,) = load_backbone(encoding.backbone, self._device).cut([text], encoding.segmenting)
        vectors = torch.as_tensor(self.embedder.documents([digest(text)]).segments, device=self._device)
        return list(zip(segments, self._head.attention(vectors).tolist(), strict=True))

    def _encode(self, documents: Documents, side: Side) -> Floats:
        from matcher.siamese.towers import Tower

        return Tower(documents, side, self._device).vectors(self._head)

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
