"""What the heads minimise."""

from torch import Tensor


def gradual_triplet_loss(
    anchor: Tensor, positive: Tensor, negative: Tensor, label: Tensor, margin: float, scaler: float
) -> Tensor:
    """Return the paper's equation 2, averaged: max(d(A, P) - d(A, N) + margin * (5 - label) / scaler, 0).

    The distance d is Euclidean, between unit vectors. The label is 1 for a hire and 2 for an advance.
    """
    gap = (anchor - positive).norm(dim=1) - (anchor - negative).norm(dim=1)
    loss: Tensor = (gap + margin * (5 - label) / scaler).clamp(min=0).mean()
    return loss
