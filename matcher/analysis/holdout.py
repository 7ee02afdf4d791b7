"""Decide what a comparison is made on, and who may take part."""

from dataclasses import dataclass

import pandas as pd

from matcher.errors import MatcherError
from matcher.ranking.choices import Choice, choose, encoding_of
from matcher.siamese.recipes import make_recipe
from matcher.store.corpus import PAIR, Corpus
from matcher.store.runs import Run
from matcher.training.dataset import split_outcomes


@dataclass(frozen=True)
class Holdout:
    """Outcomes that none of the rankers has learned from. `split` is 'jobs' or 'rows'."""

    split: str
    test: pd.DataFrame
    seen: pd.DataFrame
    choices: list[Choice]
    left_out: list[str]
    """Runs that trained on some of the test, and so cannot be judged on it."""


def hold_out(corpus: Corpus, finished: list[Run], run_id: str | None) -> Holdout:
    """Use a run's test set: by default the latest of whole jobs, or a fresh one before any training."""
    if corpus.outcomes.empty and not finished:
        raise MatcherError("There are no outcomes to compare rankers on; import some past applications.")
    eligible = choose(run_id, finished).runs if run_id else finished
    run = min(eligible, key=lambda run: run.settings["split"] != "jobs", default=None)
    outcomes = corpus.readable(run.split()) if run else _fresh_split(corpus)
    test, seen = outcomes[outcomes["split"] == "test"], outcomes[outcomes["split"] != "test"]
    # A supplied test set may share its jobs with training, whatever the recipe asked for.
    split = "rows" if test["job_id"].isin(seen["job_id"]).any() else "jobs"
    fair = [other for other in finished if not _overlaps(other, test, ["job_id"] if split == "jobs" else PAIR)]
    backbone = Choice("backbone", encoding_of(run)) if run else choose("backbone", [])
    heads = [choose(other.run_id, fair) for other in fair]
    best = choose("best", sorted(fair, key=lambda other: run is None or other.number != run.number))
    if run and any(other.number != run.number for other in fair):
        # Nobody counts as new whom any of the compared runs has met.
        seen = pd.concat([seen, *(_learned_from(other) for other in fair)]).drop_duplicates(PAIR)
    left_out = [other.run_id for other in finished if other not in fair]
    return Holdout(split, test, corpus.readable(seen), [Choice("keywords"), backbone, *heads, best], left_out)


def _fresh_split(corpus: Corpus) -> pd.DataFrame:
    try:
        return split_outcomes(corpus, make_recipe(), corpus.outcomes)
    except MatcherError:  # too few to train on, so all can serve as the test
        return corpus.outcomes.assign(split="test")


def _learned_from(run: Run) -> pd.DataFrame:
    outcomes = run.split()
    return outcomes[outcomes["split"] != "test"]


def _overlaps(run: Run, test: pd.DataFrame, key: list[str]) -> bool:
    return not _learned_from(run)[key].drop_duplicates().merge(test[key].drop_duplicates()).empty
