"""What each recipe trains on, and how it is measured."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from matcher.arrays import Documents, Floats
from matcher.metrics.paper import TOP_KS, match_ranks, mean_reciprocal_rank, pairwise_mrr, top_k
from matcher.metrics.splits import SPLITS
from matcher.siamese.heads import Head, PaperHead, TunedHead
from matcher.siamese.losses import graded_softmax_loss, gradual_triplet_loss
from matcher.siamese.recipes import PaperRecipe, Recipe, TunedRecipe
from matcher.siamese.sampling import Lists, ListSampler, TripletSampler
from matcher.siamese.towers import Tower, send

MEASURED_AT_ONCE = 2048


@dataclass(frozen=True)
class TrainingData:
    """Documents, and outcomes whose `job` and `resume` are rows in them, each with a `gain` and a `split`.

    An application that is still pending has a gain of -1 and belongs to no split.
    """

    jobs: Documents
    resumes: Documents
    outcomes: pd.DataFrame
    padding: Floats


class Objective:
    """A recipe's way of learning from some data, on one device."""

    def __init__(self, data: TrainingData, recipe: Recipe, device: str) -> None:
        self.data, self.recipe, self.device = data, recipe, device
        self.batch_size = recipe.batch_size
        self.jobs = Tower(data.jobs, "job", device)
        self.resumes = Tower(data.resumes, "resume", device)
        self.outcomes = {split: data.outcomes[data.outcomes["split"] == split] for split in SPLITS}
        self.samplers = {split: TripletSampler(rows, data.outcomes) for split, rows in self.outcomes.items()}

    def new_head(self, kind: str) -> Head:
        """Return an untrained head, on the CPU."""
        raise NotImplementedError

    def batch_losses(self, head: Head, random: np.random.Generator) -> Iterator[tuple[Tensor, int]]:
        """Yield the mean loss and the size of each batch in one epoch."""
        raise NotImplementedError

    def loss(self, split: str, jobs: Floats, resumes: Floats) -> float:
        """Return a split's loss, given the vectors of all jobs and résumés."""
        raise NotImplementedError

    def measure(self, head: Head, split: str) -> dict[str, float]:
        """Return a split's figures for Tables 6 and 7. Its negatives are the same on every call."""
        sampler = self.samplers[split]
        if not len(sampler):
            return {}
        jobs = self._vectors(head, self.jobs, self.outcomes[split]["job"], len(self.data.jobs))
        resumes = self._vectors(head, self.resumes, self.outcomes[split]["resume"], len(self.data.resumes))
        triplets = sampler.draw(np.random.default_rng(self.recipe.seed))
        places = np.searchsorted(sampler.resumes, triplets.positives)
        ranks = match_ranks(jobs, resumes[sampler.resumes], triplets.jobs, places)
        positive = np.sum(jobs[triplets.jobs] * resumes[triplets.positives], axis=1)
        negative = np.sum(jobs[triplets.jobs] * resumes[triplets.negatives], axis=1)
        return {
            **{f"top_{k}": top_k(ranks, k) for k in TOP_KS},
            "mrr": mean_reciprocal_rank(ranks, triplets.jobs),
            "pairwise_mrr": pairwise_mrr(positive, negative),
            "loss": self.loss(split, jobs, resumes),
            "positive_similarity": float(positive.mean()),
            "negative_similarity": float(negative.mean()),
            "matches": len(sampler),
            "resumes": len(sampler.resumes),
        }

    @staticmethod
    def _vectors(head: Head, tower: Tower, used: "pd.Series[int]", count: int) -> Floats:
        """Return a row for every document, encoding only those that are used."""
        rows = np.unique(used)
        encoded = tower.vectors(head, rows)
        vectors = np.zeros((count, encoded.shape[1]), np.float32)
        vectors[rows] = encoded
        return vectors


class TripletObjective(Objective):
    """The paper's: each match against one résumé drawn at random."""

    recipe: PaperRecipe

    def new_head(self, kind: str) -> Head:
        head = PaperHead(kind, len(self.data.padding), self.recipe)
        head.padding.copy_(torch.tensor(self.data.padding))
        return head

    def batch_losses(self, head: Head, random: np.random.Generator) -> Iterator[tuple[Tensor, int]]:
        triplets = self.samplers["train"].draw(random)
        order = random.permutation(len(triplets.jobs))
        for start in range(0, len(order), self.batch_size):
            jobs, positives, negatives, labels = (c[order[start : start + self.batch_size]] for c in triplets)
            positive, negative = self.resumes.encode(head, np.concatenate([positives, negatives])).chunk(2)
            label = send(labels, self.device)
            yield self._loss(self.jobs.encode(head, jobs), positive, negative, label), len(jobs)

    def loss(self, split: str, jobs: Floats, resumes: Floats) -> float:
        triplets = self.samplers[split].draw(np.random.default_rng(self.recipe.seed))
        parts = jobs[triplets.jobs], resumes[triplets.positives], resumes[triplets.negatives], triplets.labels
        return float(self._loss(*map(torch.as_tensor, parts)))

    def _loss(self, anchor: Tensor, positive: Tensor, negative: Tensor, label: Tensor) -> Tensor:
        return gradual_triplet_loss(anchor, positive, negative, label, self.recipe.margin, self.recipe.scaler)


class ListObjective(Objective):
    """The tuned recipe's: each match against all of its job's non-matches at once."""

    recipe: TunedRecipe

    def __init__(self, data: TrainingData, recipe: TunedRecipe, device: str) -> None:
        super().__init__(data, recipe, device)
        self._lists = {split: ListSampler(rows, data.outcomes) for split, rows in self.outcomes.items()}

    def new_head(self, kind: str) -> Head:
        head = TunedHead(kind, len(self.data.padding), self.recipe)
        centres = [side.means().mean(axis=0) for side in (self.data.jobs, self.data.resumes)]
        head.centres.copy_(torch.tensor(np.array(centres)))
        return head

    def batch_losses(self, head: Head, random: np.random.Generator) -> Iterator[tuple[Tensor, int]]:
        for lists in self._lists["train"].draw(random, self.batch_size):
            jobs, resumes = self.jobs.encode(head, lists.jobs), self.resumes.encode(head, lists.resumes)
            yield self._loss(jobs, resumes, lists), len(lists.jobs)

    def loss(self, split: str, jobs: Floats, resumes: Floats) -> float:
        batches = list(self._lists[split].draw(np.random.default_rng(self.recipe.seed), MEASURED_AT_ONCE))
        losses = [self._loss(torch.tensor(jobs[b.jobs]), torch.tensor(resumes[b.resumes]), b) for b in batches]
        return float(np.average([float(loss) for loss in losses], weights=[len(b.jobs) for b in batches]))

    def _loss(self, jobs: Tensor, resumes: Tensor, lists: Lists) -> Tensor:
        gains, negatives = (send(table, jobs.device) for table in (lists.gains, lists.negatives))
        return graded_softmax_loss(jobs @ resumes.T / self.recipe.temperature, gains, negatives)


def make_objective(data: TrainingData, recipe: Recipe, device: str) -> Objective:
    """Return the recipe's objective."""
    if isinstance(recipe, TunedRecipe):
        return ListObjective(data, recipe, device)
    return TripletObjective(data, recipe, device)
