"""From a ranker's name to the runs and the encoding that it stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from matcher.encoding.segments import Encoding
from matcher.errors import MatcherError
from matcher.ranking.signals import UNTRAINED_WEIGHTS
from matcher.siamese.recipes import HEADS, make_recipe
from matcher.store.runs import Run

BUILT_IN = ("best", "keywords", "backbone")


@dataclass(frozen=True)
class Choice:
    """A ranker, before it is built. `kind` is best, keywords, backbone or head."""

    kind: str
    encoding: Encoding | None = None
    runs: tuple[Run, ...] = ()
    weights: Mapping[str, float] = field(default_factory=lambda: UNTRAINED_WEIGHTS)

    @property
    def name(self) -> str:
        """What users call it."""
        return self.runs[0].run_id if self.kind == "head" else self.kind

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for two choices only if they rank alike."""
        return self.kind, self.encoding, *(run.vector_key("job") for run in self.runs)


def choose(name: str, finished: list[Run]) -> Choice:
    """Find a ranker by its own name, a head's name or a run's ID, among runs given newest first."""
    if name == "keywords":
        return Choice(name)
    if name in BUILT_IN:
        for latest in finished:
            if blend := latest.blend():
                runs = tuple(run for run in finished if run.number == latest.number and name == "best")
                return Choice(name, encoding_of(latest), runs, blend["weights"])
        return Choice(name, make_recipe().encoding)
    for run in finished:
        if name in (run.head, run.run_id):
            return Choice("head", encoding_of(run), (run,))
    if name in HEADS:
        raise MatcherError(f"No {HEADS[name]} head has finished training; train one first.")
    names = ", ".join([*BUILT_IN, *HEADS, *(run.run_id for run in finished)])
    raise MatcherError(f"There is no ranker called '{name}'; choose from: {names}.")


def encoding_of(run: Run) -> Encoding:
    """Return the encoding that a run was trained on."""
    return make_recipe(run.recipe, run.settings).encoding
