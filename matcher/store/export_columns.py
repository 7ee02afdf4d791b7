"""An export's other columns. What each is for is decided when it is read, so a correction reaches stored cells."""

import json
import sqlite3
from dataclasses import asdict

import pandas as pd

from matcher.intake.tables.mappings import Mappings
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.queries import LISTED, listed
from matcher.store.settings import REMOVALS, increment, read_setting, write_setting

MAPPINGS = "mappings"


def load_mappings(database: Database) -> Mappings:
    """Return the corrections that earlier imports were given."""
    with database.transaction() as connection:
        return _mappings(connection)


def set_use(database: Database, header: str, use: str) -> None:
    """Remember what a stored column is for: 'keep', 'other', 'demographic' or 'ignore'."""
    with database.transaction(write=True) as connection:
        mappings = _mappings(connection) | Mappings({header: use})
        write_setting(connection, MAPPINGS, json.dumps(asdict(mappings)))
        increment(connection, "revision")
        if use != "keep":
            increment(connection, REMOVALS)


def column_uses(database: Database) -> dict[str, str]:
    """Return what each of the stored columns is for, but for those that were imported as demographic."""
    query = """SELECT key FROM applications, json_each(kept) UNION SELECT key FROM candidates, json_each(kept)"""
    with database.transaction() as connection:
        mappings = _mappings(connection)
        return {header: mappings.use_of(header) for (header,) in connection.execute(query)}


def kept_columns(database: Database, corpus: Corpus, job_id: str, people: list[str] | None = None) -> pd.DataFrame:
    """Return those that may be shown: from each person's application for this job, or else their latest."""
    wanted = "kept != '{}'" + (f" AND candidate_id IN {LISTED}" if people else "")
    ids = [listed([*people, *corpus.merged])] if people else []
    query = f"""
        SELECT candidate_id, kept, iif(job_id = ?, 2, 0) AS precedence, applied_on FROM applications WHERE {wanted}
        UNION ALL SELECT candidate_id, kept, 1, '' FROM candidates WHERE {wanted} ORDER BY 3, 4"""
    with database.transaction() as connection:
        use_of = _mappings(connection).use_of
        rows = [(key, json.loads(cells)) for key, cells, *_ in connection.execute(query, [job_id, *ids, *ids])]
    table = _by_person(rows, corpus)
    return table[[header for header in table.columns if use_of(header) in ("keep", "other")]]


def demographics(database: Database, corpus: Corpus) -> pd.DataFrame:
    """Return what people reported about themselves. Nothing but the audit reads this."""
    mapped_since = [header for header, use in column_uses(database).items() if use == "demographic"]
    query = f"""SELECT candidate_id, json_object(key, value) FROM (
            SELECT candidate_id, kept FROM applications UNION ALL SELECT candidate_id, kept FROM candidates
        ), json_each(kept) WHERE key IN {LISTED}
        UNION ALL SELECT candidate_id, demographics FROM candidates WHERE demographics != '{{}}'"""
    with database.transaction() as connection:
        rows = [(key, json.loads(cells)) for key, cells in connection.execute(query, [listed(mapped_since)])]
    return _by_person(rows, corpus)


def _mappings(connection: sqlite3.Connection) -> Mappings:
    return Mappings(**json.loads(read_setting(connection, MAPPINGS, "{}")))


def _by_person(rows: list[tuple[str, dict[str, str]]], corpus: Corpus) -> pd.DataFrame:
    found: dict[str, dict[str, str]] = {}
    for candidate_id, cells in rows:
        found.setdefault(corpus.merged.get(candidate_id, candidate_id), {}).update(cells)
    return pd.DataFrame(list(found.values()), pd.Index(list(found), dtype=object), dtype=object)
