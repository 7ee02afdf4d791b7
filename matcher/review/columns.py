"""The other columns of an export, as they stand for one job."""

import pandas as pd

from matcher.ranking.rankers import Rankers
from matcher.store.export_columns import kept_columns


def columns_for(rankers: Rankers, job_id: str, people: pd.Index) -> pd.DataFrame:
    """Return every column for some people. Only the job's own applicants are read for each job anew."""
    database, corpus = rankers.database, rankers.corpus
    kept = rankers.once("kept columns", lambda: kept_columns(database, corpus, "")).reindex(people)
    if applicants := corpus.applicants(job_id).index.tolist():
        kept.update(kept_columns(database, corpus, job_id, applicants).reindex(applicants))
    return kept
