"""A whole training, from the request to a ranker that is ready. torch is imported only once it starts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from matcher.errors import MatcherError
from matcher.hardware import choose_device
from matcher.progress import Progress, Stopped
from matcher.ranking.choices import Choice, choose, encoding_of
from matcher.ranking.rankers import Rankers
from matcher.siamese.recipes import HEADS, Recipe, make_recipe
from matcher.store.activity import training
from matcher.store.corpus import PAIR, Corpus, load_corpus
from matcher.store.database import Database
from matcher.store.privacy.wiping import finish_wiping
from matcher.store.reviews import all_reviews
from matcher.store.runs import Run, Runs
from matcher.training.blending import fit_blend
from matcher.training.dataset import DECISION_GAINS, training_split

if TYPE_CHECKING:
    from matcher.training.session import Session

ENOUGH_NEW, ENOUGH_NEW_SHARE = 20, 0.05
_FREE_TO_CHANGE = {"epochs", "patience", "batch_size", "learning_rate", "seed"}


@contextmanager
def under_way(database: Database, current: Callable[[], Corpus]) -> Iterator["Trainings"]:
    """Keep restores away from a training. The data is read only now, as one may just have replaced it."""
    with training(database):
        finish_wiping(database)  # that restore's runs may have yet to be put in place
        yield Trainings(database, current())


@dataclass(frozen=True)
class Trainings:
    """Starts and resumes trainings on one revision of a workspace."""

    database: Database
    corpus: Corpus

    def plan(
        self, heads: Sequence[str], recipe_name: str, settings: Mapping[str, Any], warm: bool
    ) -> tuple[Recipe, pd.DataFrame, list[Run]]:
        """Return the recipe, the split and the runs to start from; or refuse, before any slow work."""
        if not heads or not set(heads) <= HEADS.keys():
            raise MatcherError(f"Choose one or more heads from: {', '.join(HEADS)}.")
        recipe = make_recipe(recipe_name, settings)
        earlier = self._latest_like(recipe) if warm else []
        reviews = all_reviews(self.database, self.corpus)
        return recipe, training_split(self.corpus, recipe, reviews, earlier[0] if earlier else None), earlier

    def start(
        self, heads: Sequence[str], plan: tuple[Recipe, pd.DataFrame, list[Run]], device: str | None, progress: Progress
    ) -> list[Run]:
        """Train new runs, and return them."""
        number = self._session(device, progress).start(list(dict.fromkeys(heads)), *plan)
        return Runs(self.database).training(number)

    def resume(self, run_id: str, device: str | None, progress: Progress) -> list[Run]:
        """Finish a stopped run, and those that were started with it."""
        run = Runs(self.database).get(run_id)
        if run.state != "stopped":
            raise MatcherError(f"{run_id} is {run.state}; only a stopped run can be resumed.")
        stopped = [
            other for other in Runs(self.database).all() if (other.number, other.state) == (run.number, "stopped")
        ]
        self._session(device, progress).resume(stopped)
        return Runs(self.database).training(run.number)

    def advice(self) -> str:
        """Say why it is time to train, or nothing if it is not."""
        for run in Runs(self.database).all():
            if run.state == "damaged":
                return f"{run.run_id} is damaged, and no ranking uses it. Delete that run and train again."
        latest = next(iter(Runs(self.database).finished()), None)
        if latest and latest.outdated:
            return "The last training learned from someone who has since been erased. Train again."
        reviews = all_reviews(self.database, self.corpus)
        decided = reviews["decision"].isin(list(DECISION_GAINS))
        if latest is None:
            with suppress(MatcherError):
                split = training_split(self.corpus, make_recipe(), reviews)
                return f"There are enough outcomes and decisions to train on ({len(split):,})."
            return ""
        try:
            known = latest.split()
        except MatcherError as error:
            return str(error)
        unchanged = len(self.corpus.outcomes[[*PAIR, "gain"]].merge(known[[*PAIR, "gain"]]))
        new = len(self.corpus.outcomes) - unchanged + (decided & (reviews["decided_at"] > latest.created_at)).sum()
        enough = new >= max(ENOUGH_NEW, ENOUGH_NEW_SHARE * len(known))
        return f"{new:,} outcomes and decisions are new since the last training. Train again." if enough else ""

    def _latest_like(self, recipe: Recipe) -> list[Run]:
        def shape(of: Recipe) -> dict[str, Any]:
            return {name: value for name, value in asdict(of).items() if name not in _FREE_TO_CHANGE}

        runs = Runs(self.database)
        for run in runs.finished():
            if not run.outdated and shape(make_recipe(run.recipe, run.settings)) == shape(recipe):
                return runs.training(run.number)
        raise MatcherError("There is no run to start from that has these settings and none of an erased person's data.")

    def _session(self, device: str | None, progress: Progress) -> "Session":
        from matcher.training.session import Session

        return Session(self.database, self.corpus, choose_device(device), progress, partial(self._put_to_use, progress))

    def _put_to_use(self, progress: Progress, last: Run) -> None:
        """Cache the heads' vectors and, after a tuned training, let `best` learn from it."""
        runs = sorted([*Runs(self.database).training(last.number), last], key=lambda run: run.head)
        with suppress(Stopped):  # too late to be worth stopping
            progress("Preparing the rankers", 0, 1)
        corpus = load_corpus(self.database)  # it may have changed during the training
        everything = Rankers(self.database, corpus)
        rankers = Rankers(self.database, corpus.without(everything.missing(encoding_of(runs[0]))))
        for run in runs:
            rankers.get(choose(run.run_id, runs))
        if runs[0].recipe == "tuned":
            seen = rankers.corpus.readable(runs[0].split()).query("split != 'test'")
            blend = rankers.blend(Choice("best", encoding_of(runs[0]), tuple(runs), {"heads": 1}), seen)
            learned = fit_blend(rankers.corpus, blend, seen)
            for run in runs:
                run.keep_blend(learned)
