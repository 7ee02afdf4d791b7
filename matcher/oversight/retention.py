"""Whose data has been kept for long enough."""

from collections.abc import Mapping
from datetime import date

import pandas as pd

from matcher.errors import MatcherError
from matcher.store.corpus import Corpus

MAX_MONTHS = 1200


def due_for_erasure(corpus: Corpus, last_activity: Mapping[str, str], months: int, today: date) -> pd.DataFrame:
    """List the people whose last activity is older than the period; 0 months lists nobody."""
    if not 0 <= months <= MAX_MONTHS:
        raise MatcherError(f"The retention period must be from 0, for none, to {MAX_MONTHS:,} months.")
    cutoff = (pd.Timestamp(today) - pd.DateOffset(months=months)).date().isoformat() if months else ""
    people = corpus.all_candidates
    days = [last_activity.get(key, today.isoformat()) for key in people.index]
    table = people[["name"]].assign(last_activity=pd.Series(days, people.index, dtype=object)).reset_index()
    return table[table["last_activity"] < cutoff].sort_values("last_activity", ignore_index=True)
