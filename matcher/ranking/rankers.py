"""Build the rankers of one corpus, each once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from matcher.arrays import Ints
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
from matcher.store.corpus import PAIR, Corpus, Job
from matcher.store.database import Database
from matcher.store.runs import Run, Runs
from matcher.store.terms import uncounted

QUICK_TO_COUNT = 2000
T = TypeVar("T")


class Rankers:
    """The rankers of one revision of a workspace."""

    def __init__(self, database: Database, corpus: Corpus) -> None:
        self.database, self.corpus = database, corpus
        self._built: dict[object, Any] = {}
        self._complete: set[Encoding | None] = set()

    def once(self, key: object, build: Callable[[], T]) -> T:
        """Return something that holds for the whole revision, building it the first time."""
        if key not in self._built:
            self._built[key] = build()
        built: T = self._built[key]
        return built

    def missing(self, encoding: Encoding | None) -> set[str]:
        """Return the digests that an encoding lacks or, with None, those whose words have not been counted."""
        if encoding in self._complete:
            return set()
        digests = self.corpus.digests()
        missing = (
            Embedder(self.database, encoding).missing(digests) if encoding else set(uncounted(self.database, digests))
        )
        if not missing:
            self._complete.add(encoding)
        return missing

    def covering(self, choice: Choice, job: Job, rows: Ints, progress: Progress) -> "Rankers":
        """Read a job and some people now, and return rankers over all that has been read so far."""
        missing = self.missing(choice.encoding)
        if not missing or (choice.encoding is None and len(missing) < QUICK_TO_COUNT):
            return self
        needed = {job.digest, *self.corpus.candidates["digest"].iloc[rows]}
        if choice.encoding:
            Embedder(self.database, choice.encoding, progress).embed(sorted(needed & missing))
        rest = missing - needed
        return Rankers(self.database, self.corpus.without(rest)) if rest else self

    def get(self, choice: Choice, progress: Progress = silent) -> Ranker:
        """Return a ranker, first embedding whatever it lacks."""
        if choice.kind == "keywords":
            return self.once("keywords", lambda: Keywords(self._terms))
        if choice.kind == "best":
            return self.best(choice, progress)
        embedder = self._embedder(choice, progress)
        if choice.kind == "backbone":
            return self.once(choice.key, lambda: BackboneRanker(self.corpus, embedder))
        self._check(choice)
        return self._head(choice.runs[0], embedder)

    def best(self, choice: Choice, progress: Progress = silent) -> Blend:
        """Return the blend, whose history is today's outcomes and the decisions that it was trained on."""

        def build() -> Blend:
            self._check(choice)
            known = pd.concat(
                [self.corpus.outcomes, *(self.corpus.readable(run.decisions()) for run in choice.runs[:1])]
            )
            return self.blend(choice, known.drop_duplicates(PAIR), progress)

        return self.once(choice.key, build)

    def blend(self, choice: Choice, outcomes: pd.DataFrame, progress: Progress = silent) -> Blend:
        """Return `best` as it would be if these were the only past outcomes."""
        embedder = self._embedder(choice, progress)
        texts = self.once(embedder.encoding, lambda: TextSignals(self.corpus, self._terms, embedder))
        heads = [self._head(run, embedder) for run in choice.runs if "heads" in choice.weights]
        return Blend(choice.weights, texts, History(self.corpus, texts, outcomes), heads)

    def _check(self, choice: Choice) -> None:
        """Name a damaged run, whose cached vectors would hide the damage, or whose absence would reorder the list."""
        number = choice.runs[0].number if choice.runs else 0
        head = choice.runs[0].head if choice.kind == "head" else None
        self.once(("checked", choice.key), lambda: Runs(self.database).check_since(number, head))

    def _head(self, run: Run, embedder: Embedder) -> HeadRanker:
        return self.once(run.vector_key("job"), lambda: HeadRanker(self.corpus, HeadVectors(run, embedder)))

    def _embedder(self, choice: Choice, progress: Progress) -> Embedder:
        assert choice.encoding is not None
        if self.missing(choice.encoding):
            Embedder(self.database, choice.encoding, progress).embed(self.corpus.digests())
        return Embedder(self.database, choice.encoding)  # without the progress, which a cached ranker outlives

    @cached_property
    def _terms(self) -> TermTable:
        return TermTable.of(self.database, self.corpus.candidates)
