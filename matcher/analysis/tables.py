"""Runs side by side, as the paper's Tables 5 to 7 have them."""

import pandas as pd

from matcher.metrics.paper import TOP_KS
from matcher.metrics.splits import SPLITS
from matcher.store.runs import Run

TIMING = ["epochs", "best_epoch", "seconds", "seconds_per_epoch", "hardware"]
TOP_K = ["matches", "resumes", *(f"top_{k}" for k in TOP_KS)]
QUALITY = ["mrr", "pairwise_mrr", "loss", "positive_similarity", "negative_similarity"]


def overview(runs: list[Run]) -> pd.DataFrame:
    """Return a row for each run, finished or not."""
    rows = [
        (r.run_id, r.recipe, r.settings["split"], r.state, r.created_at[:16].replace("T", " "), r.outdated)
        for r in runs
    ]
    return pd.DataFrame(rows, columns=["run", "recipe", "held_out", "state", "started_utc", "needs_retraining"])


def paper_tables(finished: list[Run]) -> dict[str, pd.DataFrame]:
    """Return the three tables by title. Their figures come from each run's best weights."""
    timing = pd.DataFrame([{"run": run.run_id} | run.results for run in finished], columns=["run", *TIMING])
    rows = [{"run": run.run_id, "split": split} | run.results[split] for split in SPLITS for run in finished]
    return {
        "Training time": timing,
        "Top-K accuracy": pd.DataFrame(rows, columns=["run", "split", *TOP_K]),
        "MRR, loss and similarity": pd.DataFrame(rows, columns=["run", "split", *QUALITY]),
    }


def curves(runs: list[Run]) -> pd.DataFrame:
    """Return every epoch of some runs."""
    return pd.DataFrame([{"run": run.run_id} | epoch for run in runs for epoch in run.history()])
