"""Divide outcomes into train, validation and test."""

import numpy as np
import pandas as pd

from matcher.errors import MatcherError

SPLITS = ("train", "validation", "test")
MIN_MATCHES = 20
MIN_JOBS = 3


def split_by_row(
    outcomes: pd.DataFrame, *, validation_share: float, test_share: float, min_title_rows: int, seed: int
) -> "pd.Series[str]":
    """Split as the paper does: by row, stratified by outcome, with rare job titles kept in training.

    `outcomes` has `title`, `gain` and `is_test`. Rows supplied as a test set replace the held-out one.
    """
    split = _supplied_split(outcomes)
    rows = outcomes[split == "train"]
    common = rows[rows.groupby("title")["title"].transform("size") >= min_title_rows]
    if (matches := (common["gain"] > 0).sum()) < MIN_MATCHES:
        raise MatcherError(
            f"Splitting by row needs {MIN_MATCHES} hired or advanced applicants among job titles with at "
            f"least {min_title_rows} outcomes, and there are {matches}; import more, or lower min_title_rows."
        )
    common = common[~_was_trained(outcomes)[common.index]]
    if not outcomes["is_test"].any():
        split[_stratified_sample(common, test_share, seed)] = "test"
    split[_stratified_sample(common[split[common.index] == "train"], validation_share, seed)] = "validation"
    return split


def split_by_job(outcomes: pd.DataFrame, *, validation_share: float, test_share: float, seed: int) -> "pd.Series[str]":
    """Hold out whole jobs: the latest where there are dates, else a seeded draw.

    `outcomes` has `advert`, `applied_on`, `gain` and `is_test`. Jobs that share an advert stay together,
    and a job where nobody advanced stays in training, since it has no right answer to measure against.
    """
    split = _supplied_split(outcomes)
    jobs = outcomes[split == "train"].groupby("advert").agg(date=("applied_on", "max"), gain=("gain", "max"))
    jobs = jobs[jobs["gain"] > 0]
    fresh = ~jobs.index.isin(outcomes.loc[_was_trained(outcomes), "advert"])
    if len(jobs) < MIN_JOBS:
        raise MatcherError(
            f"Holding out whole jobs needs {MIN_JOBS} jobs where somebody was hired or advanced, outside any "
            f"supplied test set, and there are {len(jobs)}; import more outcomes, or use the paper recipe."
        )
    shuffled = jobs[fresh].iloc[np.random.default_rng(seed).permutation(fresh.sum())]
    latest_first = shuffled.sort_values("date", ascending=False, kind="stable").index
    tests = 0 if outcomes["is_test"].any() else max(1, round(test_share * len(jobs)))
    validations = min(max(1, round(validation_share * len(jobs))), len(jobs) - tests - 1)
    split[outcomes["advert"].isin(latest_first[:tests])] = "test"
    split[outcomes["advert"].isin(latest_first[tests : tests + validations])] = "validation"
    return split


def _was_trained(outcomes: pd.DataFrame) -> "pd.Series[bool]":
    """Tell which rows the starting weights have learned from already. They cannot be held out."""
    return outcomes["was_trained"] if "was_trained" in outcomes else pd.Series(False, outcomes.index)


def _supplied_split(outcomes: pd.DataFrame) -> "pd.Series[str]":
    matches = ((outcomes["gain"] > 0) & ~outcomes["is_test"]).sum()
    if matches < MIN_MATCHES:
        raise MatcherError(
            f"Training needs at least {MIN_MATCHES} applications that were hired or advanced, and there are "
            f"{matches}; import {MIN_MATCHES - matches} more labelled positive or soft_positive."
        )
    return pd.Series(np.where(outcomes["is_test"], "test", "train"), outcomes.index, dtype=object)


def _stratified_sample(rows: pd.DataFrame, share: float, seed: int) -> pd.Index:
    from sklearn.model_selection import train_test_split  # takes a second to import

    rows = rows[rows.groupby("gain")["gain"].transform("size") > 1]  # a lone label cannot be on both sides
    size = max(round(share * len(rows)), rows["gain"].nunique())
    _, sample = train_test_split(rows.index, test_size=size, stratify=rows["gain"], random_state=seed)
    chosen: pd.Index = sample
    return chosen
