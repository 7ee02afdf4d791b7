"""Word counts, kept under the digest of their text."""

from collections.abc import Iterable, Mapping

import numpy as np

from matcher.arrays import Ints
from matcher.store.database import Database
from matcher.store.queries import LISTED, listed


def uncounted(database: Database, digests: Iterable[str]) -> list[str]:
    """Return the digests whose words have not been counted."""
    query = "SELECT DISTINCT value FROM json_each(?) WHERE value NOT IN (SELECT digest FROM terms)"
    with database.transaction() as connection:
        return [row[0] for row in connection.execute(query, [listed(digests)])]


def load_terms(database: Database, digests: Iterable[str]) -> dict[str, Ints]:
    """Return the rows of checksum and count for each digest that has them."""
    query = f"SELECT digest, counts FROM terms WHERE digest IN {LISTED}"
    with database.transaction() as connection:
        rows = connection.execute(query, [listed(digests)])
        return {digest: np.frombuffer(blob, "<u4").reshape(-1, 2) for digest, blob in rows}


def save_terms(database: Database, terms: Mapping[str, Ints]) -> None:
    """Keep each digest's rows."""
    with database.transaction(write=True) as connection:
        rows = ((digest, counts.tobytes()) for digest, counts in terms.items())
        connection.executemany(
            "INSERT OR IGNORE INTO terms SELECT ?, ? WHERE EXISTS (SELECT 1 FROM texts WHERE digest = ?1)", rows
        )
