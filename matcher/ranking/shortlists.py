"""From scores to the table that people read."""

import re

import numpy as np
import pandas as pd

from matcher.errors import MatcherError
from matcher.progress import Progress
from matcher.ranking.base import Parts, Ranker, total
from matcher.ranking.choices import Choice
from matcher.ranking.rankers import Rankers
from matcher.store.corpus import Corpus, Job

POOLS = ("applicants", "all")
COLUMNS = ["job_id", "candidate_id", "rank", "score", "name", "applied", "outcome"]
PART = "part_"
_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?!\d+$)|[\t\r]")


def shortlists(
    rankers: Rankers, choice: Choice, job: str | Job | None, pool: str | None, top: int, progress: Progress
) -> pd.DataFrame:
    """Rank for a stored job, for an advert, or with None for every stored job."""
    corpus = rankers.corpus
    pool = pool or ("all" if isinstance(job, Job) else "applicants")
    if pool not in POOLS:
        raise MatcherError(f"The pool must be 'applicants' or 'all', not '{pool}'.")
    if top < 0:
        raise MatcherError(f"top must be 0 for everyone, or more, not {top}.")
    if isinstance(job, Job) and pool == "applicants":
        raise MatcherError("An advert that has not been imported has no applicants; rank the pool 'all'.")
    if isinstance(job, Job):
        jobs = [job]
    else:
        jobs = [corpus.job(job_id) for job_id in (corpus.jobs.index if job is None else [job])]
    if not jobs or corpus.candidates.empty:
        return pd.DataFrame(columns=COLUMNS)
    ranker = rankers.get(choice, progress)
    return pd.concat([_shortlist(corpus, ranker, each, pool, top) for each in jobs], ignore_index=True)


def _shortlist(corpus: Corpus, ranker: Ranker, job: Job, pool: str, top: int) -> pd.DataFrame:
    """Return a job's first candidates, with the parts of each score. Ties go by candidate ID."""
    outcomes = corpus.applicants(job.job_id)
    rows = np.arange(len(corpus.candidates))
    if pool == "applicants":
        rows = corpus.candidates.index.get_indexer(outcomes.index)
        rows = rows[rows >= 0]
    parts: Parts = {name: values.astype(np.float64) for name, values in ranker.parts(job).items()}
    scores = total(parts)
    rows = rows[np.argsort(-scores[rows], kind="stable")][: top or None]
    people = corpus.candidates["name"].iloc[rows]
    return pd.DataFrame(
        {
            "job_id": job.job_id,
            "candidate_id": people.index,
            "rank": np.arange(1, len(rows) + 1),
            "score": scores[rows],
            "name": people.to_numpy(),
            "applied": people.index.isin(outcomes.index),
            "outcome": outcomes.reindex(people.index, fill_value="").to_numpy(),
            **{PART + name: values[rows] for name, values in parts.items()},
        }
    )


def to_csv(table: pd.DataFrame) -> str:
    """Write a table in which no cell can be taken for a formula by a spreadsheet."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    texts = table.select_dtypes(exclude=["number", "bool"])
    return table.assign(**texts.map(as_text)).to_csv(index=False, lineterminator="\n")
