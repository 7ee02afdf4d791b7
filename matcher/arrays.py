"""Array types and the ragged array that carries documents between the layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def unit(vectors: Floats) -> Floats:
    """Scale each row to length one, leaving zero rows at zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))  # unlike `norm`, this makes no copy
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled


@dataclass(frozen=True)
class Documents:
    """The segment vectors of many documents, end to end. Every document has at least one segment."""

    segments: Floats
    lengths: Ints

    @classmethod
    def of(cls, documents: Sequence[Floats]) -> "Documents":
        """Join one segments-by-width matrix per document."""
        return cls(np.concatenate(documents), np.array([len(d) for d in documents]))

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def starts(self) -> Ints:
        """The row of each document's first segment."""
        return np.cumsum(self.lengths) - self.lengths

    def means(self) -> Floats:
        """Return the mean segment vector of each document."""
        # One at a time: reduceat would first copy all the segments at twice their precision.
        sums = [document.sum(axis=0, dtype=np.float32) for document in np.split(self.segments, self.starts[1:])]
        means: Floats = np.divide(sums, self.lengths[:, None], dtype=np.float32)
        return means
