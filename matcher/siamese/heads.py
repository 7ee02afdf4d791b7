"""Heads: segment vectors in, one unit vector per document out. Jobs and résumés share the weights."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from matcher.siamese.layers import BahdanauPooling, make_reader
from matcher.siamese.recipes import PaperRecipe, Recipe

Side = Literal["job", "resume"]


class Head(nn.Module):
    """Both towers of the Siamese network."""

    def forward(self, segments: Tensor, present: Tensor, side: Side) -> Tensor:
        """Encode documents-by-segments-by-width vectors; `present` is false where they are filler."""
        raise NotImplementedError


class PaperHead(Head):
    """The head of the paper's section 2.3.3. It reads the [PAD] embedding like any other segment."""

    padding: Tensor

    def __init__(self, kind: str, width: int, recipe: PaperRecipe) -> None:
        super().__init__()
        self.length = recipe.max_segments
        self.register_buffer("padding", torch.zeros(width))
        self.reader = make_reader(kind, width, recipe, sees_order=False)
        self.pooling = BahdanauPooling(recipe.hidden_size)
        self.output = nn.Linear(recipe.hidden_size, recipe.output_size)

    def forward(self, segments: Tensor, present: Tensor, side: Side) -> Tensor:
        shortfall = self.length - segments.shape[1]
        segments = functional.pad(segments, (0, 0, 0, shortfall))
        present = functional.pad(present, (0, shortfall))
        states = self.reader(torch.where(present[..., None], segments, self.padding))
        return functional.normalize(self.output(self.pooling(states)), dim=1)


def make_head(kind: str, width: int, recipe: Recipe) -> Head:
    """Return an untrained head of the recipe's design, for segment vectors of this width."""
    assert isinstance(recipe, PaperRecipe)
    return PaperHead(kind, width, recipe)
