"""Feed documents to a head."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from matcher.arrays import Documents, Floats, Ints
from matcher.siamese.heads import Head
from matcher.siamese.recipes import Side
from matcher.siamese.transfer import send_all

SEGMENTS_PER_PASS = {"cpu": 2048, "cuda": 131_072}
FILLER = -1
# A kernel is compiled for each new shape, which takes longer than running it. So shapes are kept to round numbers.
GROUP_UNIT, ROW_UNIT, LENGTH_UNIT, EXACT_LENGTHS = 32, 8, 4, 16


class Tower:
    """One side's documents, kept on the device."""

    def __init__(self, documents: Documents, side: Side, device: str) -> None:
        self.side = side
        self._starts, self._lengths = documents.starts, documents.lengths
        self._longest = int(documents.lengths.max())
        self._segments = torch.as_tensor(documents.segments, device=device)
        self.segments_per_pass = SEGMENTS_PER_PASS[self._segments.device.type]

    def plan(self, rows: Ints) -> list[Tensor]:
        """Work out, on the host, how to encode some rows. A document that is asked for twice is encoded once.

        The plan is each row's place among the results, and then a documents-by-segments table for each pass.
        """
        distinct, repeats = np.unique(rows, return_inverse=True)
        by_length = np.argsort(self._lengths[distinct], kind="stable")
        tables, places, done = [], [], 0
        for group in self._groups(distinct[by_length]):
            tables.append(self._table(group))
            places.append(done + np.arange(len(group)))
            done += len(tables[-1])
        return send_all([np.concatenate(places)[np.argsort(by_length)[repeats]], *tables], self._segments.device)

    def encode(self, head: Head, plan: Sequence[Tensor]) -> Tensor:
        """Return the head's vector for each row of a plan."""
        places, *tables = plan
        passes = [head(self._segments[table], table != FILLER, self.side) for table in tables]
        # Unlike indexing, an embedding lookup adds up its gradients in a fixed order on the CPU and on CUDA.
        return torch.nn.functional.embedding(places, torch.cat(passes))

    @torch.no_grad()
    def vectors(self, head: Head) -> Floats:
        """Return every document's vector, for ranking."""
        return self.encode(head.eval(), self.plan(np.arange(len(self._lengths)))).cpu().numpy()

    def _groups(self, shortest_first: Ints) -> Iterator[Ints]:
        """Group documents of like length, so that one long résumé does not pad out all the others."""
        while len(shortest_first):
            lengths = self._lengths[shortest_first[: self.segments_per_pass]]
            size = max(1, int(np.sum(lengths * np.arange(1, len(lengths) + 1) <= self.segments_per_pass)))
            if GROUP_UNIT < size < len(shortest_first):
                size -= size % GROUP_UNIT
            yield shortest_first[:size]
            shortest_first = shortest_first[size:]

    def _table(self, group: Ints) -> Ints:
        rows, length = np.resize(group, _rounded_up(len(group), ROW_UNIT)), int(self._lengths[group].max())
        steps = np.arange(length if length < EXACT_LENGTHS else min(_rounded_up(length, LENGTH_UNIT), self._longest))
        return np.where(steps < self._lengths[rows, None], self._starts[rows, None] + steps, FILLER)


def _rounded_up(size: int, unit: int) -> int:
    return size if size < unit else -(-size // unit) * unit
