"""Hand arrays to the device."""

from collections.abc import Iterable
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor


def send(array: NDArray[Any], device: torch.device | str) -> Tensor:
    """Copy a small array to the device without waiting for the work that is queued there."""
    tensor = torch.as_tensor(array)
    return tensor if str(device) == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


def send_all(arrays: Iterable[NDArray[Any]], device: torch.device | str) -> list[Tensor]:
    """Copy several arrays in the same way."""
    return [send(array, device) for array in arrays]
