"""What each recipe trains on, and what it minimises."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from matcher.arrays import Documents, Flags, Floats, Ints
from matcher.hardware import halved, has_bfloat16
from matcher.metrics.splits import SPLITS
from matcher.siamese.heads import Head, PaperHead, TunedHead
from matcher.siamese.losses import graded_softmax_loss, gradual_triplet_loss
from matcher.siamese.measuring import paper_figures
from matcher.siamese.recipes import PaperRecipe, Recipe, TunedRecipe
from matcher.siamese.sampling import ListSampler, Triplets, TripletSampler
from matcher.siamese.towers import Tower
from matcher.siamese.transfer import send_all

MEASURED_AT_ONCE = 2048
Plans = tuple[list[Tensor], list[Tensor]]
"""One for the jobs, and one for the résumés."""


@dataclass(frozen=True)
class TrainingData:
    """Documents, and outcomes whose `job` and `resume` are rows in them, each with a `gain` and a `split`.

    An application that is still pending has a gain of -1 and belongs to no split.
    """

    jobs: Documents
    resumes: Documents
    outcomes: pd.DataFrame
    padding: Floats


class Draw(NamedTuple):
    """The rows of some jobs and résumés, what the loss needs to know of them, and how much that loss counts."""

    jobs: Ints
    resumes: Ints
    targets: list[Ints | Flags]
    weight: int


class PreparedSplit(NamedTuple):
    """How to encode a split's documents; and its triplets and draws, with their rows counted among those."""

    plans: Plans
    triplets: Triplets
    draws: list[list[Tensor]]
    weights: list[int]


class Objective:
    """A recipe's way of learning from some data, on one device."""

    def __init__(self, data: TrainingData, recipe: Recipe, device: str) -> None:
        self.data, self.recipe, self.device = data, recipe, device
        self.batch_size = recipe.batch_size
        self.jobs = Tower(data.jobs, "job", device)
        self.resumes = Tower(data.resumes, "resume", device)
        self.outcomes = {split: data.outcomes[data.outcomes["split"] == split] for split in SPLITS}
        self.samplers = {split: TripletSampler(rows, data.outcomes) for split, rows in self.outcomes.items()}
        self._prepared: dict[str, PreparedSplit] = {}

    def new_head(self, kind: str) -> Head:
        """Return an untrained head, on the CPU."""
        raise NotImplementedError

    def losses(self, head: Head, random: np.random.Generator) -> Iterator[tuple[Tensor, int]]:
        """Yield the mean loss of each batch of one epoch, and its weight."""
        for draw in self._draws("train", random, self.batch_size):
            encoded = self._encode(head, self._plans(draw.jobs, draw.resumes))
            yield self._loss(*encoded, *send_all(draw.targets, self.device)), draw.weight

    @torch.no_grad()
    def measure(self, head: Head, split: str) -> dict[str, float]:
        """Return a split's loss and its figures for Tables 6 and 7. Its negatives are the same on every call."""
        if not len(self.samplers[split]):
            return {}
        prepared = self._prepared[split] = self._prepared.get(split) or self._prepare(split)
        jobs, resumes = self._encode(head.eval(), prepared.plans)
        losses = [self._loss(jobs[job], resumes[resume], *targets) for job, resume, *targets in prepared.draws]
        loss = float(np.average(torch.stack(losses).cpu(), weights=prepared.weights))
        return paper_figures(jobs, resumes, prepared.triplets) | {"loss": loss}

    def shrink(self, out_of_memory: Exception) -> None:
        """Work on half as much at a time."""
        self.batch_size = halved(self.batch_size, out_of_memory)
        for tower in (self.jobs, self.resumes):
            tower.segments_per_pass = max(1, tower.segments_per_pass // 2)
        self._prepared.clear()

    def _draws(self, split: str, random: np.random.Generator, size: int) -> Iterator[Draw]:
        raise NotImplementedError

    def _loss(self, jobs: Tensor, resumes: Tensor, *targets: Tensor) -> Tensor:
        raise NotImplementedError

    def _plans(self, jobs: Ints, resumes: Ints) -> Plans:
        return self.jobs.plan(jobs), self.resumes.plan(resumes)

    def _encode(self, head: Head, plans: Plans) -> tuple[Tensor, Tensor]:
        mixed = head.training and has_bfloat16(self.device)  # a head is measured at the precision that it ranks in
        with torch.autocast(torch.device(self.device).type, torch.bfloat16, enabled=mixed):
            return self.jobs.encode(head, plans[0]), self.resumes.encode(head, plans[1])

    def _prepare(self, split: str) -> PreparedSplit:
        jobs, resumes = np.unique(self.outcomes[split]["job"]), self.samplers[split].resumes
        anchors, matches, others, labels = self.samplers[split].draw(np.random.default_rng(self.recipe.seed))
        draws = list(self._draws(split, np.random.default_rng(self.recipe.seed), MEASURED_AT_ONCE))
        renumbered = [[jobs.searchsorted(d.jobs), resumes.searchsorted(d.resumes), *d.targets] for d in draws]
        return PreparedSplit(
            self._plans(jobs, resumes),
            Triplets(jobs.searchsorted(anchors), resumes.searchsorted(matches), resumes.searchsorted(others), labels),
            [send_all(arrays, self.device) for arrays in renumbered],
            [draw.weight for draw in draws],
        )


class TripletObjective(Objective):
    """The paper's: each match against one résumé drawn at random."""

    recipe: PaperRecipe

    def new_head(self, kind: str) -> Head:
        head = PaperHead(kind, len(self.data.padding), self.recipe)
        head.padding.copy_(torch.tensor(self.data.padding))
        return head

    def _draws(self, split: str, random: np.random.Generator, size: int) -> Iterator[Draw]:
        triplets = self.samplers[split].draw(random)
        order = random.permutation(len(triplets.jobs))
        for start in range(0, len(order), size):
            jobs, positives, negatives, labels = (column[order[start : start + size]] for column in triplets)
            yield Draw(jobs, np.concatenate([positives, negatives]), [labels], len(jobs))

    def _loss(self, jobs: Tensor, resumes: Tensor, *targets: Tensor) -> Tensor:
        positives, negatives = resumes.chunk(2)
        return gradual_triplet_loss(jobs, positives, negatives, targets[0], self.recipe.margin, self.recipe.scaler)


class ListObjective(Objective):
    """The tuned recipe's: each match against all of its job's non-matches at once."""

    recipe: TunedRecipe

    def __init__(self, data: TrainingData, recipe: TunedRecipe, device: str) -> None:
        super().__init__(data, recipe, device)
        self._lists = {split: ListSampler(rows, data.outcomes) for split, rows in self.outcomes.items()}
        self._centres = np.array([side.means().mean(axis=0) for side in (data.jobs, data.resumes)])

    def new_head(self, kind: str) -> Head:
        head = TunedHead(kind, len(self.data.padding), self.recipe)
        head.centres.copy_(torch.tensor(self._centres))
        return head

    def _draws(self, split: str, random: np.random.Generator, size: int) -> Iterator[Draw]:
        for jobs, resumes, gains, negatives in self._lists[split].draw(random, size):
            yield Draw(jobs, resumes, [gains, negatives], len(jobs))

    def _loss(self, jobs: Tensor, resumes: Tensor, *targets: Tensor) -> Tensor:
        return graded_softmax_loss(jobs @ resumes.T / self.recipe.temperature, *targets)


def make_objective(data: TrainingData, recipe: Recipe, device: str) -> Objective:
    """Return the recipe's objective."""
    if isinstance(recipe, TunedRecipe):
        return ListObjective(data, recipe, device)
    return TripletObjective(data, recipe, device)
