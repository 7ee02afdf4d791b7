"""Feed documents to a head."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from matcher.arrays import Documents, Floats, Ints
from matcher.siamese.heads import Head
from matcher.siamese.recipes import Side
from matcher.siamese.sending import send

SEGMENTS_PER_PASS = {"cpu": 2048, "cuda": 131_072}
FILLER = -1


class Tower:
    """One side's documents, kept on the device."""

    def __init__(self, documents: Documents, side: Side, device: str) -> None:
        self.side = side
        self._starts, self._lengths = documents.starts, documents.lengths
        self._segments = torch.as_tensor(documents.segments, device=device)
        self.segments_per_pass = SEGMENTS_PER_PASS[self._segments.device.type]

    def plan(self, rows: Ints) -> list[Ints]:
        """Work out, on the host, how to encode some rows. A document that is asked for twice is encoded once.

        The plan is each row's place among the results, and then a documents-by-segments table for each pass.
        """
        distinct, repeats = np.unique(rows, return_inverse=True)
        by_length = np.argsort(self._lengths[distinct], kind="stable")
        return [np.argsort(by_length)[repeats], *map(self._table, self._groups(distinct[by_length]))]

    def encode(self, head: Head, plan: Sequence[Tensor]) -> Tensor:
        """Return the head's vector for each row of a plan."""
        places, *tables = plan
        passes = [head(self._segments[table], table != FILLER, self.side) for table in tables]
        # Unlike indexing, an embedding lookup adds up its gradients in a fixed order on the CPU and on CUDA.
        return torch.nn.functional.embedding(places, torch.cat(passes))

    @torch.no_grad()
    def vectors(self, head: Head) -> Floats:
        """Return every document's vector, for ranking."""
        plan = [send(array, self._segments.device) for array in self.plan(np.arange(len(self._lengths)))]
        return self.encode(head.eval(), plan).cpu().numpy()

    def _groups(self, shortest_first: Ints) -> Iterator[Ints]:
        """Group documents of like length, so that one long résumé does not pad out all the others."""
        while len(shortest_first):
            lengths = self._lengths[shortest_first[: self.segments_per_pass]]
            size = max(1, int(np.sum(lengths * np.arange(1, len(lengths) + 1) <= self.segments_per_pass)))
            yield shortest_first[:size]
            shortest_first = shortest_first[size:]

    def _table(self, rows: Ints) -> Ints:
        steps = np.arange(self._lengths[rows].max())
        return np.where(steps < self._lengths[rows, None], self._starts[rows, None] + steps, FILLER)
