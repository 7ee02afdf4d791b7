"""Feed documents to a head."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from matcher.arrays import Documents, Floats, Ints
from matcher.hardware import has_bfloat16
from matcher.siamese.heads import Head
from matcher.siamese.recipes import Side

SEGMENTS_PER_PASS = {"cpu": 2048, "cuda": 65_536}


def send(array: NDArray[Any], device: torch.device | str) -> Tensor:
    """Copy a small array to the device without waiting for the work that is queued there."""
    return torch.as_tensor(array).to(device, non_blocking=True)


class Tower:
    """One side's documents, kept on the device."""

    def __init__(self, documents: Documents, side: Side, device: str) -> None:
        self.side = side
        self._host_lengths = documents.lengths
        self._segments = torch.as_tensor(documents.segments, device=device)
        self._starts = torch.as_tensor(documents.starts, device=device)
        self._lengths = torch.as_tensor(documents.lengths, device=device)

    def encode(self, head: Head, rows: Ints) -> Tensor:
        """Return the head's vector for each row. A document that is asked for twice is encoded once."""
        distinct, repeats = np.unique(rows, return_inverse=True)
        by_length = np.argsort(self._host_lengths[distinct], kind="stable")
        device = self._segments.device
        with torch.autocast(device.type, torch.bfloat16, enabled=head.training and has_bfloat16(str(device))):
            vectors = torch.cat([head(*self._pad(group), self.side) for group in self._groups(distinct[by_length])])
        # Unlike indexing, an embedding lookup adds up its gradients in a fixed order on the CPU and on CUDA.
        places = send(np.argsort(by_length)[repeats], device)
        return torch.nn.functional.embedding(places, vectors)

    @torch.no_grad()
    def vectors(self, head: Head, rows: Ints | None = None) -> Floats:
        """Return vectors for ranking, by default of every document."""
        rows = np.arange(len(self._host_lengths)) if rows is None else rows
        return self.encode(head.eval(), rows).cpu().numpy()

    def _groups(self, shortest_first: Ints) -> Iterator[Ints]:
        """Group documents of like length, so that one long résumé does not pad out all the others."""
        budget = SEGMENTS_PER_PASS[self._segments.device.type]
        while len(shortest_first):
            lengths = self._host_lengths[shortest_first[:budget]]
            size = max(1, int(np.sum(lengths * np.arange(1, len(lengths) + 1) <= budget)))
            yield shortest_first[:size]
            shortest_first = shortest_first[size:]

    def _pad(self, rows: Ints) -> tuple[Tensor, Tensor]:
        device = self._segments.device
        chosen = send(rows, device)
        steps = torch.arange(int(self._host_lengths[rows].max()), device=device)
        present = steps < self._lengths[chosen, None]
        return self._segments[self._starts[chosen, None] + steps * present], present
