"""Hand batches to the device."""

from collections.abc import Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

Batch = Sequence[Sequence[NDArray[Any]]]
"""All that differs from one step to the next, as groups of arrays."""
SentBatch = list[list[Tensor]]


def send(array: NDArray[Any], device: torch.device | str) -> Tensor:
    """Copy a small array to the device without waiting for the work that is queued there."""
    tensor = torch.as_tensor(array)
    return tensor if str(device) == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


def send_batch(batch: Batch, device: str) -> SentBatch:
    """Copy every array of a batch to the device."""
    return [[send(array, device) for array in group] for group in batch]
