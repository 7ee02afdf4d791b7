"""Segment vectors, kept under the encoding that made them and the digest of their text."""

from collections.abc import Iterable, Mapping

import numpy as np

from matcher.arrays import Floats
from matcher.store.database import Database
from matcher.store.queries import LISTED, listed

# Half precision halves the file, and is finer than the backbone's own bfloat16.
STORED_TYPE = np.dtype("<f2")
PADDING_TEXT = "[PAD]"
"""The one text that has vectors although it is nobody's."""
_WANTED = f"FROM vectors WHERE encoding = ? AND digest IN {LISTED}"


def stored_digests(database: Database, encoding: str, digests: Iterable[str]) -> set[str]:
    """Return those of the digests that have vectors."""
    with database.transaction() as connection:
        rows = connection.execute(f"SELECT digest {_WANTED}", [encoding, listed(digests)])
        return {row["digest"] for row in rows}


def load_vectors(database: Database, encoding: str, digests: Iterable[str]) -> dict[str, Floats]:
    """Return a segments-by-width matrix for each digest that has one."""
    query = f"SELECT digest, width, segments {_WANTED}"
    with database.transaction() as connection:
        rows = connection.execute(query, [encoding, listed(digests)])
        return {digest: np.frombuffer(blob, STORED_TYPE).reshape(-1, width) for digest, width, blob in rows}


def save_vectors(database: Database, encoding: str, vectors: Mapping[str, Floats], *, any_text: bool = False) -> None:
    """Keep each digest's matrix; by default only while its text is held, as it may have been erased meanwhile."""
    rows = [(encoding, key, m.shape[1], m.astype(STORED_TYPE).tobytes(), any_text) for key, m in vectors.items()]
    statement = (
        "INSERT OR IGNORE INTO vectors SELECT ?, ?, ?, ? WHERE ? OR EXISTS (SELECT 1 FROM texts WHERE digest = ?2)"
    )
    with database.transaction(write=True) as connection:
        connection.executemany(statement, rows)


def delete_vectors(database: Database, encoding: str) -> None:
    """Forget all that one encoding made."""
    with database.transaction(write=True) as connection:
        connection.execute("DELETE FROM vectors WHERE encoding = ?", [encoding])
