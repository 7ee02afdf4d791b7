"""The parts that heads are made of."""

import torch
from torch import Tensor, nn

from matcher.siamese.recipes import Recipe


class RecurrentReader(nn.Module):
    """A GRU or an LSTM over the segments."""

    def __init__(self, kind: str, width: int, recipe: Recipe) -> None:
        super().__init__()
        cell = nn.GRU if kind == "gru" else nn.LSTM
        self.recurrent = cell(width, recipe.hidden_size, recipe.layers, batch_first=True)

    def forward(self, segments: Tensor, present: Tensor | None = None) -> Tensor:
        # Padding comes last and the cell reads forward, so it cannot reach a real segment's state.
        states: Tensor = self.recurrent(segments)[0]
        return states


class TransformerReader(nn.Module):
    """A linear projection, then a Transformer encoder over the segments."""

    def __init__(self, width: int, recipe: Recipe, *, sees_order: bool) -> None:
        super().__init__()
        self.sees_order = sees_order
        self.project = nn.Linear(width, recipe.hidden_size)
        layer = nn.TransformerEncoderLayer(
            recipe.hidden_size,
            recipe.attention_heads,
            recipe.feedforward_size,
            recipe.dropout,
            batch_first=True,
        )
        self.encoder = nn.TransformerEncoder(layer, recipe.layers, enable_nested_tensor=False)

    def forward(self, segments: Tensor, present: Tensor | None = None) -> Tensor:
        projected = self.project(segments)
        if self.sees_order:
            projected = projected + _positions(projected)
        states: Tensor = self.encoder(projected, src_key_padding_mask=None if present is None else ~present)
        return states


class BahdanauPooling(nn.Module):
    """Additive attention: the mean of the states h, weighted by softmax(v · tanh(W h))."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))

    def forward(self, states: Tensor, present: Tensor | None = None) -> Tensor:
        scores: Tensor = self.score(states)
        if present is not None:
            scores = scores.masked_fill(~present[..., None], -torch.inf)
        return (scores.softmax(dim=1) * states).sum(dim=1)


def make_reader(kind: str, width: int, recipe: Recipe, *, sees_order: bool) -> nn.Module:
    """Return the layer that gives a head its name."""
    if kind == "transformer":
        return TransformerReader(width, recipe, sees_order=sees_order)
    return RecurrentReader(kind, width, recipe)


def _positions(like: Tensor) -> Tensor:
    """Return sinusoidal position codes, which suit documents of any length."""
    _, length, size = like.shape
    channel = torch.arange(size, device=like.device)
    angles = torch.arange(length, device=like.device)[:, None] / 10_000 ** (channel // 2 * 2 / size)
    return torch.where(channel % 2 == 0, angles.sin(), angles.cos())
