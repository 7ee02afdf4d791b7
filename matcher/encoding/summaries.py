"""Two vectors that sum a text up."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from matcher.arrays import Floats
from matcher.encoding.embedder import TEXTS_PER_LOAD, Embedder


def summaries(embedder: Embedder, digests: Iterable[str]) -> tuple[Floats, Floats]:
    """Return the mean and the first segment of each text, never holding all their segments at once."""
    means, firsts, rest = [], [], iter(digests)
    while some := list(islice(rest, TEXTS_PER_LOAD)):
        documents = embedder.documents(some)
        means.append(documents.means())
        firsts.append(documents.segments[documents.starts].astype(np.float32))
    return np.concatenate(means), np.concatenate(firsts)
