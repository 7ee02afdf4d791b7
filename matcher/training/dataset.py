"""From a workspace's outcomes to the arrays that heads learn from."""

import pandas as pd

from matcher.metrics.splits import split_by_job, split_by_row
from matcher.outcomes import PENDING
from matcher.siamese.recipes import Recipe
from matcher.store.corpus import Corpus


def split_outcomes(corpus: Corpus, recipe: Recipe) -> pd.DataFrame:
    """Return the outcomes, each with the split that the recipe gives it."""
    jobs = corpus.jobs.loc[corpus.outcomes["job_id"]].reset_index()
    outcomes = corpus.outcomes.assign(title=jobs["title"].str.casefold(), advert=jobs["digest"])
    shares = {"validation_share": recipe.validation_share, "test_share": recipe.test_share}
    if recipe.split == "jobs":
        return outcomes.assign(split=split_by_job(outcomes, seed=recipe.seed, **shares))
    return outcomes.assign(
        split=split_by_row(outcomes, min_title_rows=recipe.min_title_rows, seed=recipe.seed, **shares)
    )


def number_documents(corpus: Corpus, outcomes: pd.DataFrame) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Give each outcome a `job` and a `resume` number, and return the texts that they stand for.

    People with the same résumé share a number, so that a match can never be its own non-match.
    """
    outcomes = corpus.readable(outcomes)
    job_numbers, job_ids = pd.factorize(outcomes["job_id"])
    resume_numbers, resumes = pd.factorize(corpus.candidates.loc[outcomes["candidate_id"], "text"])
    numbered = outcomes.assign(job=job_numbers, resume=resume_numbers)
    return numbered, corpus.jobs.loc[job_ids, "text"].tolist(), list(resumes)


def with_pending(corpus: Corpus, numbered: pd.DataFrame) -> pd.DataFrame:
    """Add the pending applications between the numbered documents, so that none is taken for a rejection."""
    pending = corpus.applications.loc[corpus.applications["outcome"] == PENDING, ["job_id", "candidate_id"]]
    digests = corpus.all_candidates["digest"]
    jobs = numbered[["job_id", "job"]].drop_duplicates()
    resumes = numbered[["resume"]].assign(digest=numbered["candidate_id"].map(digests)).drop_duplicates()
    pending = pending.assign(digest=pending["candidate_id"].map(digests)).merge(jobs).merge(resumes)
    return pd.concat([numbered, pending.assign(gain=-1, split="")], ignore_index=True)
