"""What the heads minimise."""

import torch
from torch import Tensor
from torch.nn import functional


def gradual_triplet_loss(
    anchor: Tensor, positive: Tensor, negative: Tensor, label: Tensor, margin: float, scaler: float
) -> Tensor:
    """Return the paper's equation 2, averaged: max(d(A, P) - d(A, N) + margin * (5 - label) / scaler, 0).

    The distance d is Euclidean, between unit vectors. The label is 1 for a hire and 2 for an advance.
    """
    gap = (anchor - positive).norm(dim=1) - (anchor - negative).norm(dim=1)
    loss: Tensor = (gap + margin * (5 - label) / scaler).clamp(min=0).mean()
    return loss


def graded_softmax_loss(logits: Tensor, gains: Tensor, negatives: Tensor) -> Tensor:
    """Return -log(e^match / (e^match + the sum of e^negative)), averaged over matches by gain, then over jobs.

    Each argument is jobs by résumés. A match competes with its job's negatives only, never with another match.
    """
    rivals = logits.masked_fill(~negatives, torch.finfo(logits.dtype).min).logsumexp(dim=1, keepdim=True)
    losses = functional.softplus(rivals - logits)
    return ((losses * gains).sum(dim=1) / gains.sum(dim=1)).mean()
