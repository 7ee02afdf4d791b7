"""A whole training, from the request to a ranker that is ready. torch is imported only once it starts."""

from collections.abc import Sequence
from contextlib import suppress

from matcher.errors import MatcherError
from matcher.hardware import choose_device
from matcher.progress import Progress, Stopped
from matcher.ranking.choices import Choice, choose, encoding_of
from matcher.ranking.rankers import Rankers
from matcher.siamese.recipes import HEADS, Recipe
from matcher.store.corpus import Corpus
from matcher.store.runs import Run, Runs
from matcher.training.blending import fit_blend
from matcher.training.dataset import split_outcomes


def check_training(corpus: Corpus, heads: Sequence[str], recipe: Recipe) -> None:
    """Refuse unknown heads and too few outcomes, before any slow work."""
    if not heads or not set(heads) <= HEADS.keys():
        raise MatcherError(f"Choose one or more heads from: {', '.join(HEADS)}.")
    split_outcomes(corpus, recipe)


def start_training(
    rankers: Rankers, heads: Sequence[str], recipe: Recipe, device: str | None, progress: Progress
) -> list[Run]:
    """Train new runs, and return them."""
    check_training(rankers.corpus, heads, recipe)
    from matcher.training.session import Session

    session = Session(rankers.database, rankers.corpus, choose_device(device), progress)
    return _put_to_use(rankers, session.start(list(dict.fromkeys(heads)), recipe), progress)


def resume_training(rankers: Rankers, run_id: str, device: str | None, progress: Progress) -> list[Run]:
    """Finish a stopped run, and those that were started with it."""
    runs = Runs(rankers.database)
    run = runs.get(run_id)
    if run.state != "stopped":
        raise MatcherError(f"{run_id} is {run.state}; only a stopped run can be resumed.")
    from matcher.training.session import Session

    stopped = [other for other in runs.all() if other.number == run.number and other.state == "stopped"]
    Session(rankers.database, rankers.corpus, choose_device(device), progress).resume(stopped)
    return _put_to_use(rankers, run.number, progress)


def _put_to_use(rankers: Rankers, number: int, progress: Progress) -> list[Run]:
    """Cache the heads' vectors and, after a tuned training, let `best` learn from it."""
    runs = Runs(rankers.database).training(number)
    with suppress(Stopped):  # too late to stop: finished runs cannot be resumed
        progress("Preparing the rankers", 0, 1)
    for run in runs:
        rankers.get(choose(run.run_id, runs))
    if runs[0].recipe == "tuned":
        outcomes = rankers.corpus.readable(runs[0].split())
        seen = outcomes[outcomes["split"] != "test"]
        blend = rankers.blend(Choice("best", encoding_of(runs[0]), tuple(runs), {"heads": 1}), seen)
        learned = fit_blend(rankers.corpus, blend, seen)
        for run in runs:
            run.keep_blend(learned)
    return runs
