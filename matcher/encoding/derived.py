"""Cache a row of numbers for each text. It is kept among the vectors, so whatever erases those erases it too."""

from collections.abc import Callable, Iterable

import numpy as np

from matcher.arrays import Floats
from matcher.encoding.embedder import TEXTS_PER_LOAD
from matcher.store.database import Database
from matcher.store.vectors import STORED_TYPE, load_vectors, save_vectors


def derived(database: Database, key: str, digests: Iterable[str], derive: Callable[[list[str]], Floats]) -> Floats:
    """Return each text's row, in order. `derive` gets the digests that have none yet, a batch at a time."""
    digests = list(digests)
    known = load_vectors(database, key, digests)
    missing = [digest for digest in dict.fromkeys(digests) if digest not in known]
    for start in range(0, len(missing), TEXTS_PER_LOAD):
        some = missing[start : start + TEXTS_PER_LOAD]
        # Rounded as they will be stored, so that the next call agrees with this one.
        fresh = dict(zip(some, derive(some)[:, None].astype(STORED_TYPE), strict=True))
        with database.if_free() as cache:
            save_vectors(cache, key, fresh)
        known |= fresh
    rows = [known[digest] for digest in digests]
    return np.concatenate(rows, dtype=np.float32) if rows else np.zeros((0, 0), np.float32)
