"""The `best` ranker: a weighted sum of signals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matcher.arrays import Floats
from matcher.ranking.base import Parts, Ranker, total
from matcher.ranking.history import HISTORY_SIGNALS, History
from matcher.ranking.signals import TextSignals
from matcher.store.corpus import Job


@dataclass(frozen=True)
class Blend:
    """Signals from the texts, from past outcomes and from the heads. One without a weight is not computed."""

    weights: Mapping[str, float]
    texts: TextSignals
    history: History
    heads: Sequence[Ranker]

    def parts(self, job: Job) -> Parts:
        return weighed(self.signals(job), self.weights)

    def scores(self, job: Job) -> Floats:
        """Return everyone's score."""
        return total(self.parts(job))

    def signals(self, job: Job, *, count_reposts: bool = True) -> Parts:
        """Return the signals before they are weighted."""
        query = self.texts.query(job)
        signals = self.texts.of(query)
        if self.weights.keys() & HISTORY_SIGNALS:
            signals |= self.history.of(query, count_reposts=count_reposts)
        if "heads" in self.weights:
            each = {str(number): total(head.parts(job)) for number, head in enumerate(self.heads)}
            signals["heads"] = self.texts.standardise(total(each))
        return signals


def weighed(signals: Parts, weights: Mapping[str, float]) -> Parts:
    """Return the signals that have a weight, each times its own."""
    return {name: weight * signals[name] for name, weight in weights.items()}
