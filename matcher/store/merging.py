"""Offer likely duplicates, and merge them. A merge only points one record at another, so undoing it loses nothing."""

import pandas as pd

from matcher.errors import MatcherError
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.settings import increment


def likely_duplicates(database: Database, corpus: Corpus) -> pd.DataFrame:
    """Pair each person with the first who has the same email or the same CV, unless told that they differ."""
    with database.transaction() as connection:
        apart = {frozenset(row) for row in connection.execute("SELECT * FROM not_duplicates")}
    emails = corpus.all_candidates["email"].map(str.casefold)
    pairs = {}
    for reason, values in {"Same CV": corpus.candidates["digest"], "Same email": emails[emails != ""]}.items():
        first: dict[str, str] = {}
        for other, value in values[values.duplicated(keep=False)].items():
            pair = first.setdefault(value, str(other)), str(other)
            if pair[0] != pair[1] and frozenset(pair) not in apart:
                pairs[pair] = reason
    names = corpus.all_candidates["name"]
    rows = [(kept, names[kept], other, names[other], reason) for (kept, other), reason in pairs.items()]
    return pd.DataFrame(rows, columns=["candidate_id", "name", "other_id", "other_name", "reason"])


def merge(database: Database, corpus: Corpus, kept: str, other: str) -> None:
    """Treat two records as one person, who goes by the first ID and is ranked by its résumé, if it has one."""
    kept, other = corpus.current_id(kept), corpus.current_id(other)
    if kept == other:
        raise MatcherError("These two are one person already.")
    _point(database, other, kept)


def unmerge(database: Database, corpus: Corpus, other: str) -> None:
    """Give a merged record back its own applications and decisions."""
    if other not in corpus.merged:
        raise MatcherError(f"The candidate '{other}' has not been merged into another.")
    _point(database, other, "")


def keep_apart(database: Database, candidate_id: str, other: str) -> None:
    """Stop offering two people as duplicates."""
    with database.transaction(write=True) as connection:
        connection.execute("INSERT OR IGNORE INTO not_duplicates VALUES (?, ?)", [candidate_id, other])


def _point(database: Database, other: str, kept: str) -> None:
    with database.transaction(write=True) as connection:
        connection.execute("UPDATE candidates SET merged_into = ? WHERE candidate_id = ?", [kept, other])
        increment(connection, "revision")
        append_event(connection, "merge" if kept else "unmerge", people=[kept, other])
