"""The cache of maps. A map is good until the next import changes the data."""

import json

import pandas as pd

from matcher.store.database import Database


def load_projection(database: Database, run_id: str, method: str, scope: str, revision: int) -> pd.DataFrame | None:
    """Return a cached map's points, if there are any."""
    query = "SELECT points FROM projections WHERE (run_id, method, scope, revision) = (?, ?, ?, ?)"
    with database.transaction() as connection:
        row = connection.execute(query, [run_id, method, scope, revision]).fetchone()
    return pd.DataFrame(json.loads(row["points"])) if row else None


def save_projection(
    database: Database, run_id: str, method: str, scope: str, revision: int, points: pd.DataFrame
) -> None:
    """Cache a map's points, unless the data has changed meanwhile: someone on it may have been erased."""
    current = "SELECT CAST(value AS INTEGER) FROM settings WHERE name = 'revision'"
    row = [run_id, method, scope, revision, json.dumps(points.to_dict("list"))]
    with database.transaction(write=True) as connection:
        connection.execute(f"INSERT OR REPLACE INTO projections SELECT ?, ?, ?, ?, ? WHERE ?4 = ({current})", row)


def delete_projections(database: Database, run_id: str) -> None:
    """Forget a run's maps."""
    with database.transaction(write=True) as connection:
        connection.execute("DELETE FROM projections WHERE run_id = ?", [run_id])
