"""Two vectors that sum a text up. They are cached, so that ranking need not read every segment."""

from collections.abc import Iterable

import numpy as np

from matcher.arrays import Floats
from matcher.encoding.derived import derived
from matcher.encoding.embedder import Embedder


def summaries(embedder: Embedder, digests: Iterable[str]) -> tuple[Floats, Floats]:
    """Return the mean and the first segment of each text."""

    def summarise(some: list[str]) -> Floats:
        documents = embedder.documents(some)
        return np.hstack([documents.means(), documents.segments[documents.starts]])

    means, firsts = np.hsplit(derived(embedder.database, f"{embedder.encoding.key} summary", digests, summarise), 2)
    return means, firsts
