"""The training loop, one epoch at a time, so that the caller can report, save and stop between epochs."""

import math
from time import perf_counter

import numpy as np
import torch
from torch import Tensor

from matcher.errors import MatcherError
from matcher.metrics.paper import PLOTTED_KS
from matcher.siamese.objectives import Objective

Weights = dict[str, Tensor]
Epoch = dict[str, float]


class Trainer:
    """One head, its optimiser and its history."""

    def __init__(self, kind: str, objective: Objective, first_weights: Weights | None = None) -> None:
        self.objective, self.recipe = objective, objective.recipe
        torch.manual_seed(self.recipe.seed)
        self.head = objective.new_head(kind).to(objective.device)
        if first_weights:
            self.head.load_state_dict(first_weights)
        self.optimiser = torch.optim.Adam(self.head.parameters(), self.recipe.learning_rate, fused=True)
        self.history: list[Epoch] = []
        self.best_weights: Weights = {}
        self._record(train_loss=math.nan, started=perf_counter())  # the untrained head may stay the best

    @property
    def epoch(self) -> int:
        """How many epochs are done."""
        return len(self.history) - 1

    @property
    def best_epoch(self) -> int:
        """The first epoch with the lowest validation loss."""
        return int(np.argmin([epoch["validation_loss"] for epoch in self.history]))

    @property
    def finished(self) -> bool:
        """Whether the epochs or the patience have run out."""
        return self.epoch >= self.recipe.epochs or 0 < self.recipe.patience <= self.epoch - self.best_epoch

    def train_epoch(self) -> None:
        """Train for one more epoch, in smaller batches if the graphics card runs out of memory."""
        started = perf_counter()
        while True:
            try:
                return self._record(self._steps(), started)
            except torch.OutOfMemoryError as error:
                self.objective.shrink(error)

    def _steps(self) -> float:
        # Each epoch is seeded by its number, so a resumed run goes on exactly as an unbroken one.
        random = np.random.default_rng([self.recipe.seed, self.epoch])
        torch.manual_seed(int(random.integers(2**63)))
        total, count = torch.zeros((), device=self.objective.device), 0
        for loss, size in self.objective.losses(self.head.train(), random):
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            self.optimiser.step()
            total.add_(loss.detach(), alpha=size)  # kept on the device, so that the host need not wait
            count += size
        return float(total) / count

    def weights(self) -> Weights:
        """Return a copy of the head's current weights."""
        return {name: tensor.to("cpu", copy=True) for name, tensor in self.head.state_dict().items()}

    def state(self) -> Weights:
        """Return, as one flat mapping, all the tensors that `restore` needs."""
        groups = {"last": self.weights(), "best": self.best_weights}
        groups |= {str(number): moments for number, moments in self.optimiser.state_dict()["state"].items()}
        return {f"{group}/{name}": t.cpu() for group, tensors in groups.items() for name, t in tensors.items()}

    def restore(self, state: Weights, history: list[Epoch]) -> None:
        """Go on from a saved state."""
        groups: dict[str, Weights] = {}
        for key, tensor in state.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor.clone()
        self.head.load_state_dict(groups.pop("last"))
        self.best_weights, self.history = groups.pop("best"), history
        moments = {int(number): tensors for number, tensors in groups.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})

    def _record(self, train_loss: float, started: float) -> None:
        figures = self.objective.measure(self.head, "validation")
        if not math.isfinite(figures["loss"]):
            raise MatcherError("Training diverged; lower learning_rate and train again.")
        epoch = {"epoch": len(self.history), "validation_loss": figures["loss"]}
        epoch |= {f"top_{k}": figures[f"top_{k}"] for k in PLOTTED_KS}
        if self.history:
            epoch["train_loss"] = train_loss
        self.history.append(epoch | {"seconds": perf_counter() - started})
        if self.best_epoch == self.epoch:
            self.best_weights = self.weights()
