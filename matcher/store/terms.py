"""Word counts, kept under the digest of their text."""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from matcher.arrays import Ints
from matcher.store.database import Database


def load_terms(database: Database, digests: Iterable[str]) -> dict[str, Ints]:
    """Return the rows of checksum and count for each digest that has them."""
    query = "SELECT digest, counts FROM terms WHERE digest IN (SELECT value FROM json_each(?))"
    with database.transaction() as connection:
        rows = connection.execute(query, [json.dumps(list(digests))])
        return {digest: np.frombuffer(blob, "<u4").reshape(-1, 2) for digest, blob in rows}


def save_terms(database: Database, terms: Mapping[str, Ints]) -> None:
    """Keep each digest's rows."""
    with database.transaction(write=True) as connection:
        rows = ((digest, counts.tobytes()) for digest, counts in terms.items())
        connection.executemany("INSERT OR IGNORE INTO terms VALUES (?, ?)", rows)
