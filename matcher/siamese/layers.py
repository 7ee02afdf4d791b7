"""The parts that heads are made of.

A `bias` has an entry for each segment: the logarithm of how many times it counts. Filler counts no times.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from matcher.siamese.recipes import Recipe


class Reader(nn.Module):
    """The layer that gives a head its name: segment vectors in, a state for each out."""

    def forward(self, segments: Tensor, bias: Tensor | None = None) -> Tensor:
        raise NotImplementedError

    def read_padded(self, segments: Tensor, padding: Tensor, copies: int) -> tuple[Tensor, Tensor | None]:
        """Return the states and their bias, as if each document went on with copies of one vector."""
        return self(torch.cat([segments, padding.expand(len(segments), copies, -1)], dim=1)), None


class RecurrentReader(Reader):
    """A GRU or an LSTM over the segments."""

    def __init__(self, kind: str, width: int, recipe: Recipe) -> None:
        super().__init__()
        cell = nn.GRU if kind == "gru" else nn.LSTM
        self.recurrent = cell(width, recipe.hidden_size, recipe.layers, batch_first=True)

    def forward(self, segments: Tensor, bias: Tensor | None = None) -> Tensor:
        # Filler comes last and the cell reads forward, so it cannot reach a real segment's state.
        # Under autocast, cuDNN would work in float16, where small gradients vanish. Left alone, it uses TF32.
        with torch.autocast("cuda", enabled=False):
            states: Tensor = self.recurrent(segments.float() if segments.is_cuda else segments)[0]
        return states

    def read_padded(self, segments: Tensor, padding: Tensor, copies: int) -> tuple[Tensor, Tensor | None]:
        if segments.is_cuda or not copies:  # cuDNN wants its own weights, in one block
            return super().read_padded(segments, padding, copies)
        # The padding is the same at every step, so it is multiplied by the input weights once, not each time.
        states, last = self.recurrent(segments)
        first, *others = self.recurrent.parameters()
        run = torch.gru if isinstance(self.recurrent, nn.GRU) else torch.lstm
        steps, weights = segments.new_ones(len(segments), copies, 1), [(first * padding).sum(1, keepdim=True), *others]
        later = run(steps, last, weights, True, self.recurrent.num_layers, 0.0, self.training, False, True)[0]
        return torch.cat([states, later], dim=1), None


class TransformerReader(Reader):
    """A linear projection, then a Transformer encoder over the segments."""

    def __init__(self, width: int, recipe: Recipe, *, sees_order: bool) -> None:
        super().__init__()
        self.sees_order = sees_order
        self.project = nn.Linear(width, recipe.hidden_size)
        layer = nn.TransformerEncoderLayer(
            recipe.hidden_size, recipe.attention_heads, recipe.feedforward_size, recipe.dropout, batch_first=True
        )
        layer.activation_relu_or_gelu = 0  # turns off a shortcut of torch's that takes any bias for a mask
        self.encoder = nn.TransformerEncoder(layer, recipe.layers, enable_nested_tensor=False)

    def forward(self, segments: Tensor, bias: Tensor | None = None) -> Tensor:
        projected = self.project(segments)
        if self.sees_order:
            projected = projected + _positions(projected)
        states: Tensor = self.encoder(projected, src_key_padding_mask=bias)
        return states

    def read_padded(self, segments: Tensor, padding: Tensor, copies: int) -> tuple[Tensor, Tensor | None]:
        if self.sees_order or not copies:
            return super().read_padded(segments, padding, copies)
        # With no positions, all the copies get the same state, so one that counts as many stands for them.
        bias = functional.pad(segments.new_zeros(segments.shape[:2]), (0, 1), value=math.log(copies))
        return self(torch.cat([segments, padding.expand(len(segments), 1, -1)], dim=1), bias), bias


class BahdanauPooling(nn.Module):
    """Additive attention: the mean of the states h, weighted by softmax(v · tanh(W h))."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))

    def forward(self, states: Tensor, bias: Tensor | None = None) -> Tensor:
        scores: Tensor = self.score(states)
        weights = (scores if bias is None else scores + bias[..., None]).softmax(dim=1)
        return (weights.to(states.dtype) * states).sum(dim=1)


class ByteDropout(nn.Module):
    """Dropout that spends one random byte on each entry. On a CPU, torch's own takes a third of an epoch."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.threshold = round(256 * share)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        words = values.new_empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = words.view(torch.uint8)[: values.numel()].view_as(values).ge_(self.threshold)
        return kept.to(values.dtype).mul_(values).mul_(256 / (256 - self.threshold))


def at_working_precision(values: Tensor) -> Tensor:
    """Return values as bfloat16 under mixed precision, and otherwise as float32."""
    return values.to(torch.bfloat16 if torch.is_autocast_enabled(values.device.type) else torch.float32)


def make_reader(kind: str, width: int, recipe: Recipe, *, sees_order: bool) -> Reader:
    """Return a GRU, LSTM or Transformer reader."""
    if kind == "transformer":
        return TransformerReader(width, recipe, sees_order=sees_order)
    return RecurrentReader(kind, width, recipe)


def _positions(like: Tensor) -> Tensor:
    """Return sinusoidal position codes, which suit documents of any length."""
    _, length, size = like.shape
    channel = torch.arange(size, device=like.device)
    angles = torch.arange(length, device=like.device)[:, None] / 10_000 ** (channel // 2 * 2 / size)
    return torch.where(channel % 2 == 0, angles.sin(), angles.cos())
