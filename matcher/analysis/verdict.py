"""Say in plain words what a comparison shows, and no more than its intervals allow."""

from itertools import combinations

import pandas as pd

from matcher.analysis.holdout import Holdout
from matcher.metrics.intervals import Estimate, student
from matcher.metrics.ranking import TARGET_RECALL

MIN_JOBS = 5
UNTRAINED = "untrained"
"""The name under which `best` is also measured as it would be with no outcomes."""


def write_verdict(ndcg: "pd.Series[float]", reads: dict[str, int], holdout: Holdout) -> str:
    """Judge by nDCG@10, which is indexed by ranker, group and job: among applicants, if enough were rejected."""
    by_group = {group: jobs.droplevel("group").unstack("ranker") for group, jobs in ndcg.groupby("group")}
    applicants, pool = (by_group.get(group, pd.DataFrame()) for group in ("applicants", "pool"))
    jobs = applicants if len(applicants) >= MIN_JOBS else pool
    if len(jobs) < MIN_JOBS:
        return (
            f"There is too little data to say which ranker is better: that takes {MIN_JOBS} held-out jobs "
            f"where somebody advanced, and this workspace has {len(jobs)}. Import more past outcomes."
        )
    heads = [choice.name for choice in holdout.choices if choice.kind == "head"]
    sentences = [_training(jobs, heads), _heads(jobs, heads), _reading(reads)]
    if holdout.split == "rows":
        sentences.append("These jobs were also in training, so expect less on a new job.")
    return " ".join(filter(None, sentences))


def _training(jobs: pd.DataFrame, heads: list[str]) -> str:
    if not heads:
        return "Nothing has been trained yet, so these are the rankers that need no training."
    # Without a trained blend, the heads' average is judged: picking the top head here would flatter it.
    blended = UNTRAINED in jobs
    after, before = (jobs["best"], jobs[UNTRAINED]) if blended else (jobs[heads].mean(axis=1), jobs["backbone"])
    gain = _difference(after, before)
    change = f"on {len(jobs)} held-out jobs, shortlist quality went from {before.mean():.2f} to {after.mean():.2f}"
    if gain.low > 0:
        return f"Training helped: {change}."
    if gain.high < 0:
        return f"Training did not help: {change}."
    return f"Training made no clear difference: {change}, which chance could explain."


def _heads(jobs: pd.DataFrame, heads: list[str]) -> str:
    pairs = list(combinations(sorted(heads, key=lambda head: -jobs[head].mean()), 2))
    if not pairs:
        return ""
    confidence = 1 - 0.05 / len(pairs)  # Bonferroni: more pairs, more chances of a fluke
    for better, worse in pairs:
        if _difference(jobs[better], jobs[worse], confidence).low > 0:
            return f"The heads differ: {better} is ahead of {worse}."
    return "The heads do not differ by more than chance."


def _reading(reads: dict[str, int]) -> str:
    if not reads:
        return ""
    return (
        f"To reach {TARGET_RECALL:.0%} of past hires, read the first {reads['best']} of each job's applicants "
        f"with the best ranker, against {reads['keywords']} with keywords."
    )


def _difference(first: "pd.Series[float]", second: "pd.Series[float]", confidence: float = 0.95) -> Estimate:
    return student((first - second).to_numpy(), confidence)
