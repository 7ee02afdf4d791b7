"""Heads: segment vectors in, one unit vector per document out. Jobs and résumés share the weights."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from matcher.siamese.layers import BahdanauPooling, ByteDropout, at_working_precision, make_reader
from matcher.siamese.recipes import PaperRecipe, Recipe, Side, TunedRecipe

INPUT_SCALE = 10  # the entries of a unit vector are too small for a freshly initialised layer to notice


class Head(nn.Module):
    """Both towers of the Siamese network."""

    pooling: BahdanauPooling

    def forward(self, segments: Tensor, present: Tensor, side: Side) -> Tensor:
        """Encode documents-by-segments-by-width vectors; `present` is false where they are filler."""
        raise NotImplementedError

    @torch.no_grad()
    def attention(self, segments: Tensor) -> Tensor:
        """Return the share of the pooling's attention that each segment of one résumé gets."""
        scores: list[Tensor] = []
        with self.pooling.score.register_forward_hook(lambda _, __, output: scores.append(output)):
            self.eval()(
                segments[None], torch.ones(1, len(segments), dtype=torch.bool, device=segments.device), "resume"
            )
        return scores[0][0, : len(segments), 0].softmax(dim=0)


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
        padding = at_working_precision(self.padding)
        segments = torch.where(present[..., None], at_working_precision(segments), padding)
        states, bias = self.reader.read_padded(segments, padding, self.length - segments.shape[1])
        return functional.normalize(self.output(self.pooling(states, bias)).float(), dim=1)


class TunedHead(Head):
    """The centred mean of the segments, plus a learned correction that starts at zero."""

    centres: Tensor
    """The mean job and the mean résumé. What all documents of a side share tells none of them apart."""

    def __init__(self, kind: str, width: int, recipe: TunedRecipe) -> None:
        super().__init__()
        self.register_buffer("centres", torch.zeros(2, width))
        self.dropout = ByteDropout(recipe.input_dropout)
        self.reader = make_reader(kind, width, recipe, sees_order=True)
        self.pooling = BahdanauPooling(recipe.hidden_size)
        self.output = nn.Linear(recipe.hidden_size, width, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, segments: Tensor, present: Tensor, side: Side) -> Tensor:
        centred = (segments - self.centres[int(side == "resume")]).mul_(present[..., None])
        mean = centred.sum(dim=1) / present.sum(dim=1, keepdim=True)
        size = mean.norm(dim=1, keepdim=True).clamp(min=1e-6)
        bias = present.float().log()
        states = self.reader(self.dropout(at_working_precision(centred.mul_(INPUT_SCALE / size[..., None]))), bias)
        correction = self.output(self.pooling(states, bias)) / self.output.in_features**0.5
        return functional.normalize(mean / size + correction, dim=1)


def restore_head(kind: str, recipe: Recipe, weights: dict[str, Tensor]) -> Head:
    """Rebuild a trained head."""
    head: Head
    if isinstance(recipe, TunedRecipe):
        head = TunedHead(kind, weights["centres"].shape[1], recipe)
    else:
        assert isinstance(recipe, PaperRecipe)
        head = PaperHead(kind, len(weights["padding"]), recipe)
    head.load_state_dict(weights)
    return head
