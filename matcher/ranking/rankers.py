"""Build the rankers of one corpus, each once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from matcher.encoding.embedder import Embedder
from matcher.encoding.segments import Encoding
from matcher.encoding.terms import TermTable
from matcher.progress import Progress, silent
from matcher.ranking.base import Ranker
from matcher.ranking.blend import Blend
from matcher.ranking.choices import Choice
from matcher.ranking.dense import BackboneRanker, HeadRanker, HeadVectors
from matcher.ranking.history import History
from matcher.ranking.keywords import Keywords
from matcher.ranking.signals import TextSignals
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.runs import Run

T = TypeVar("T")


class Rankers:
    """The rankers of one revision of a workspace."""

    def __init__(self, database: Database, corpus: Corpus) -> None:
        self.database, self.corpus = database, corpus
        self._built: dict[object, Any] = {}
        self._complete: set[Encoding] = set()

    def unembedded(self, encoding: Encoding | None) -> int:
        """Count the texts that an encoding lacks."""
        if encoding is None or encoding in self._complete:
            return 0
        missing = Embedder(self.database, encoding).missing(
            [*self.corpus.jobs["digest"], *self.corpus.candidates["digest"]]
        )
        if not missing:
            self._complete.add(encoding)
        return len(missing)

    def get(self, choice: Choice, progress: Progress = silent) -> Ranker:
        """Return a ranker, first embedding whatever it lacks."""
        if choice.kind == "keywords":
            return self._once("keywords", lambda: Keywords(self._terms))
        embedder = self._embedder(choice, progress)
        if choice.kind == "backbone":
            return self._once(choice.key, lambda: BackboneRanker(self.corpus, embedder))
        if choice.kind == "head":
            return self._head(choice.runs[0], embedder)
        return self._once(choice.key, lambda: self.blend(choice, self.corpus.outcomes))

    def blend(self, choice: Choice, outcomes: pd.DataFrame, progress: Progress = silent) -> Blend:
        """Return `best` as it would be if these were the only past outcomes."""
        embedder = self._embedder(choice, progress)
        texts = self._once(embedder.encoding, lambda: TextSignals(self.corpus, self._terms, embedder))
        heads = [self._head(run, embedder) for run in choice.runs if "heads" in choice.weights]
        return Blend(choice.weights, texts, History(self.corpus, texts, outcomes), heads)

    def _head(self, run: Run, embedder: Embedder) -> HeadRanker:
        return self._once(run.vector_key("job"), lambda: HeadRanker(self.corpus, HeadVectors(run, embedder)))

    def _embedder(self, choice: Choice, progress: Progress) -> Embedder:
        assert choice.encoding is not None
        if self.unembedded(choice.encoding):
            Embedder(self.database, choice.encoding, progress).embed(self.corpus.texts())
        return Embedder(self.database, choice.encoding)  # without the progress, which a cached ranker outlives

    @cached_property
    def _terms(self) -> TermTable:
        return TermTable.of(self.database, self.corpus.candidates)

    def _once(self, key: object, build: Callable[[], T]) -> T:
        if key not in self._built:
            self._built[key] = build()
        built: T = self._built[key]
        return built
