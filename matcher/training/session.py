"""Train runs to the end, saving as they go so that they can be stopped and resumed."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from time import monotonic
from typing import Any

import pandas as pd
import torch
from filelock import Timeout

from matcher.encoding.embedder import Embedder
from matcher.errors import MatcherError
from matcher.hardware import Device
from matcher.metrics.splits import SPLITS
from matcher.progress import Progress, Stopped
from matcher.siamese.objectives import Objective, TrainingData, make_objective
from matcher.siamese.recipes import HEADS, Recipe, make_recipe
from matcher.siamese.trainer import Trainer
from matcher.store.corpus import Corpus, load_corpus
from matcher.store.database import Database
from matcher.store.runs import Run, Runs, damaged
from matcher.store.weights import BEST, CHECKPOINT, LAST, load_tensors, save_tensors, tensor_file
from matcher.training.dataset import number_documents, with_pending

CHECKPOINT_SECONDS = 10


@dataclass(frozen=True)
class Session:
    """One spell of training, on one device."""

    database: Database
    corpus: Corpus
    device: Device
    progress: Progress
    conclude: Callable[[Run], None]
    """Called with the last run once it is trained. That run finishes only afterwards, so a crash here is resumed."""

    def start(self, heads: Sequence[str], recipe: Recipe, split: pd.DataFrame, earlier: Sequence[Run]) -> int:
        """Make a run for each head, train them in turn, and return the number that they share.

        A head starts from the weights of its like among the `earlier` runs.
        """
        objective = self._objective(split, recipe)  # first, so that a refusal leaves no empty runs behind
        weights = {run.head: load_tensors(run, BEST) for run in earlier}
        with self.database.locks.named("import"):  # an erasure must see these runs, or have ended already
            corpus = load_corpus(self.database)
            held = split["candidate_id"].isin([*corpus.all_candidates.index, *corpus.merged])
            runs = Runs(self.database).create(list(heads), recipe.name, asdict(recipe), split[held])
            for run in runs if not held.all() else []:
                run.mark_outdated()
        for run in runs:
            if run.head in weights:
                save_tensors(run, BEST, weights[run.head])
        self._train_all(runs, objective)
        return runs[0].number

    def resume(self, runs: Sequence[Run]) -> None:
        """Go on with stopped runs of one training, on the outcomes that they began with."""
        self._train_all(runs, self._objective(runs[0].split(), make_recipe(runs[0].recipe, runs[0].settings)))

    def _objective(self, split: pd.DataFrame, recipe: Recipe) -> Objective:
        outcomes, jobs, resumes = number_documents(self.corpus, split)
        embedder = Embedder(self.database, recipe.encoding, self.progress, self.device.name)
        embedder.embed(self.corpus.digests())
        applications = with_pending(self.corpus, outcomes)
        data = TrainingData(embedder.documents(jobs), embedder.documents(resumes), applications, embedder.padding())
        objective = make_objective(data, recipe, self.device.name)
        for name in ("train", "validation"):
            if not len(objective.samplers[name]):
                raise MatcherError(
                    f"The {name} split has nobody to tell a match apart from; import some applicants who "
                    "were rejected (soft_negative), or outcomes for more jobs."
                )
        return objective

    def _train_all(self, runs: Sequence[Run], objective: Objective) -> None:
        with ExitStack() as claims:
            for run in runs:
                try:
                    claims.enter_context(self.database.locks.named(run.run_id, timeout=2))
                except Timeout as error:
                    raise MatcherError(f"{run.run_id} is being trained already.") from error
            for run in runs:
                inherits = tensor_file(run, BEST).exists() and not tensor_file(run, CHECKPOINT).exists()
                trainer = Trainer(run.head, objective, load_tensors(run, BEST) if inherits else None)
                self._train(run, trainer)
                results = self._results(trainer)
                if run is runs[-1]:
                    self.conclude(run)
                run.finish(results)
                tensor_file(run, CHECKPOINT).unlink(missing_ok=True)

    def _train(self, run: Run, trainer: Trainer) -> None:
        for draft in run.folder.glob("*.safetensors.*.part"):  # left by a crash
            draft.unlink()
        if tensor_file(run, CHECKPOINT).exists():
            _restore(run, trainer)
        run.log(trainer.history, afresh=True)
        saved_at = monotonic()
        try:
            while not trainer.finished:
                self.progress(f"Training {HEADS[run.head]}", trainer.epoch, trainer.recipe.epochs)
                trainer.train_epoch()
                run.log(trainer.history[-1:])
                if monotonic() - saved_at > CHECKPOINT_SECONDS:
                    _checkpoint(run, trainer)
                    saved_at = monotonic()
        except Stopped:  # raised between epochs; an interrupt within one falls back on the last checkpoint
            _checkpoint(run, trainer)
            raise
        _checkpoint(run, trainer)

    def _results(self, trainer: Trainer) -> dict[str, Any]:
        trainer.head.load_state_dict(trainer.best_weights)
        seconds = [epoch["seconds"] for epoch in trainer.history[1:]]
        return {
            "epochs": trainer.epoch,
            "best_epoch": trainer.best_epoch,
            "seconds": sum(seconds),
            "seconds_per_epoch": sum(seconds) / len(seconds),
            "device": self.device.name,
            "hardware": self.device.description,
            **{split: trainer.objective.measure(trainer.head, split) for split in SPLITS},
        }


def _restore(run: Run, trainer: Trainer) -> None:
    state = load_tensors(run, CHECKPOINT)
    try:
        epoch = int(state.pop("epoch"))
        trainer.restore(state, run.history()[: epoch + 1])
    except (KeyError, RuntimeError, ValueError) as error:  # sound as a file, but not this head's
        raise damaged(run.run_id, CHECKPOINT) from error
    if trainer.epoch != epoch:
        raise damaged(run.run_id, "history")


def _checkpoint(run: Run, trainer: Trainer) -> None:
    # Resuming reads this one file only, so a crash between the writes cannot mix two epochs.
    save_tensors(run, CHECKPOINT, trainer.state() | {"epoch": torch.tensor(trainer.epoch)})
    save_tensors(run, LAST, trainer.weights())
    save_tensors(run, BEST, trainer.best_weights)
