"""Whose data has been kept for long enough."""

from datetime import date

import pandas as pd

from matcher.errors import MatcherError
from matcher.store.corpus import Corpus

MAX_MONTHS = 1200


def due_for_erasure(corpus: Corpus, reviews: pd.DataFrame, months: int, today: date) -> pd.DataFrame:
    """List the people whose last application or decision is older than the period; 0 months lists nobody.

    Where no application has a date, the day of the first import stands in.
    """
    if not 0 <= months <= MAX_MONTHS:
        raise MatcherError(f"The retention period must be from 0, for none, to {MAX_MONTHS:,} months.")
    people = corpus.all_candidates
    dates = corpus.applications[["candidate_id", "applied_on"]].to_numpy().tolist()
    last = dict(sorted((key, day) for key, day in dates if day))
    last = {key: last.get(key, added) for key, added in people["added_on"].items()}
    for key, moment in reviews[["candidate_id", "decided_at"]].to_numpy():
        last[key] = max(last[key], moment[:10])
    cutoff = (pd.Timestamp(today) - pd.DateOffset(months=months)).date().isoformat() if months else ""
    table = people[["name"]].assign(last_activity=pd.Series(last, dtype=object)).reset_index()
    return table[table["last_activity"] < cutoff].sort_values("last_activity", ignore_index=True)
