"""From a workspace's outcomes to the arrays that heads learn from."""

import pandas as pd

from matcher.errors import MatcherError
from matcher.metrics.splits import split_by_job, split_by_row
from matcher.outcomes import PENDING
from matcher.siamese.recipes import Recipe
from matcher.store.corpus import PAIR, Corpus
from matcher.store.runs import Run

DECISION_GAINS = {"shortlist": 1, "no": 0}


def training_split(corpus: Corpus, recipe: Recipe, reviews: pd.DataFrame, earlier: Run | None = None) -> pd.DataFrame:
    """Split the outcomes, and add the recruiter's decisions on applications that have none yet.

    Decisions were made on a ranker's own list and would flatter it, so they stay out of the test wherever they can.
    """
    decided = corpus.readable(reviews[reviews["decision"].isin(list(DECISION_GAINS))])
    decided = decided.assign(gain=decided["decision"].map(DECISION_GAINS).astype(int), applied_on="", is_test=False)
    both = pd.concat([corpus.outcomes.assign(is_decision=False), decided.assign(is_decision=True)])
    both = both.drop_duplicates(PAIR, ignore_index=True)
    trained = earlier.split().query("split == 'train'") if earlier else both[:0]
    key = ["job_id"] if recipe.split == "jobs" else PAIR
    both["was_trained"] = pd.MultiIndex.from_frame(both[key]).isin(pd.MultiIndex.from_frame(trained[key]))
    try:
        split = split_outcomes(corpus, recipe, both[~both["is_decision"]])
    except MatcherError:  # too few outcomes on their own
        return split_outcomes(corpus, recipe, both)
    by_job = dict(split[["job_id", "split"]].to_numpy()) if recipe.split == "jobs" else {}
    added = both[both["is_decision"]]
    added = added.assign(split=[by_job.get(job_id, "train") for job_id in added["job_id"]])
    return pd.concat([split, added[added["split"] != "test"]], ignore_index=True)


def split_outcomes(corpus: Corpus, recipe: Recipe, outcomes: pd.DataFrame) -> pd.DataFrame:
    """Give each outcome the split that the recipe has for it."""
    jobs = corpus.jobs.loc[outcomes["job_id"]].set_axis(outcomes.index)
    outcomes = outcomes.assign(title=jobs["title"].map(str.casefold), advert=jobs["digest"])
    shares = {"validation_share": recipe.validation_share, "test_share": recipe.test_share}
    if recipe.split == "jobs":
        return outcomes.assign(split=split_by_job(outcomes, seed=recipe.seed, **shares))
    return outcomes.assign(
        split=split_by_row(outcomes, min_title_rows=recipe.min_title_rows, seed=recipe.seed, **shares)
    )


def number_documents(corpus: Corpus, outcomes: pd.DataFrame) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Give each outcome a `job` and a `resume` number, and return the digests that they stand for.

    People with the same résumé share a number, so that a match can never be its own non-match.
    """
    outcomes = corpus.readable(outcomes)
    job_numbers, job_ids = pd.factorize(outcomes["job_id"])
    resume_numbers, resumes = pd.factorize(corpus.candidates.loc[outcomes["candidate_id"], "digest"])
    numbered = outcomes.assign(job=job_numbers, resume=resume_numbers)
    return numbered, corpus.jobs.loc[job_ids, "digest"].tolist(), list(resumes)


def with_pending(corpus: Corpus, numbered: pd.DataFrame) -> pd.DataFrame:
    """Add the pending applications between the numbered documents, so that none is taken for a rejection."""
    pending = corpus.applications.loc[corpus.applications["outcome"] == PENDING, PAIR]
    digests = corpus.all_candidates["digest"]
    jobs = numbered[["job_id", "job"]].drop_duplicates()
    resumes = numbered[["resume"]].assign(digest=numbered["candidate_id"].map(digests)).drop_duplicates()
    pending = pending.assign(digest=pending["candidate_id"].map(digests)).merge(jobs).merge(resumes)
    return pd.concat([numbered, pending.assign(gain=-1, split="")]).drop_duplicates(PAIR, ignore_index=True)
