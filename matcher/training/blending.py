"""Fit `best` to a training's outcomes, leaving its test set untouched."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from matcher.ranking.blend import Blend
from matcher.ranking.history import HISTORY_SIGNALS
from matcher.ranking.signals import UNTRAINED_WEIGHTS
from matcher.ranking.weighing import Example, learn_weights, weigh_heads
from matcher.store.corpus import Corpus

SIGNALS = (*UNTRAINED_WEIGHTS, *HISTORY_SIGNALS)
MAX_JOBS = 300  # ample for six weights, and it bounds the time and the memory


def fit_blend(corpus: Corpus, blend: Blend, seen: pd.DataFrame, names: Collection[str] = SIGNALS) -> dict[str, Any]:
    """Return each signal's weight, and the gain that they showed. `blend` must have `seen` as its history."""
    blend = replace(blend, weights=dict.fromkeys([*SIGNALS, "heads"], 1.0))
    untrained = np.array([UNTRAINED_WEIGHTS.get(name, 0) for name in names])
    # People with no outcome anywhere would all count as misses, which would flatter the history signals.
    known = corpus.candidates.index.isin(seen["candidate_id"])
    trained_on = set(seen.loc[seen["split"] == "train", "job_id"])
    by_job = seen.set_index("candidate_id").groupby("job_id")["gain"]
    jobs = pd.Series(seen.loc[seen["gain"] > 0, "job_id"].unique())
    examples: list[Example] = []
    head_scores = {}
    for job_id in jobs.sample(min(len(jobs), MAX_JOBS), random_state=0):
        gains = by_job.get_group(job_id).reindex(corpus.candidates.index).to_numpy()
        people = known & (~np.isnan(gains) | ~corpus.among(corpus.applicants(job_id).index))
        signals = blend.signals(corpus.job(job_id), count_reposts=False)
        if job_id not in trained_on:
            head_scores[len(examples)] = signals["heads"][people]
        table = np.column_stack([signals[name][people] for name in names])
        examples.append(Example(table, np.nan_to_num(gains[people]).astype(int), ~np.isnan(gains[people]), untrained))
    # History is scaled over all jobs, not job by job, so that it stays faint where no past job is similar.
    spread = np.sqrt(np.mean([job.signals.var(axis=0) for job in examples], axis=0)) + 1e-9
    scale = np.where([name in HISTORY_SIGNALS for name in names], spread, 1)
    examples = [replace(job, signals=job.signals / scale) for job in examples]
    weights, lift = learn_weights(examples, untrained)
    heads = weigh_heads([(examples[number], scores) for number, scores in head_scores.items()], weights)
    found = {**dict(zip(names, (weights / scale).tolist(), strict=True)), "heads": heads}
    return {"weights": {name: weight for name, weight in found.items() if weight}, "validation_gain": lift}
