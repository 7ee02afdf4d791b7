"""Measure each ranker, and `best` with each part removed: python -m benchmarks.quality DATA...

DATA is a folder with jobs.csv, candidates.csv and applications.csv. Each of five folds hides every outcome of a
fifth of the jobs and of a third of the people. The figures are nDCG@10 on the hidden jobs, averaged over seeds.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from matcher import Workspace
from matcher.metrics.ranking import ndcg
from matcher.outcomes import GAINS
from matcher.ranking.base import Ranker, total
from matcher.ranking.choices import Choice, choose
from matcher.ranking.rankers import Rankers
from matcher.ranking.signals import UNTRAINED_WEIGHTS
from matcher.siamese.recipes import HEADS
from matcher.training.blending import SIGNALS, fit_blend

FOLDS = 5


def variants(workspace: Workspace, ablate: bool) -> Iterator[tuple[str, Ranker]]:
    """Yield the rankers of a trained workspace, and the blends that lack a part."""
    corpus, runs = workspace.corpus, workspace.runs()
    rankers, best = Rankers(workspace.database, corpus), choose("best", runs)
    for name in ("keywords", "backbone", *HEADS, "best"):
        yield name, rankers.get(choose(name, runs))
    untrained = rankers.blend(Choice("best", best.encoding), corpus.outcomes)
    yield "untrained", untrained
    if not ablate:
        return
    for part in UNTRAINED_WEIGHTS:
        yield f"untrained without {part}", replace(untrained, weights=UNTRAINED_WEIGHTS | {part: 0})
    everything = replace(best, weights={"heads": 1})
    seen = runs[0].split().query("split != 'test'")
    for part in [*SIGNALS, "heads"]:
        fitted = fit_blend(corpus, rankers.blend(everything, seen), seen, [name for name in SIGNALS if name != part])
        weights = {name: weight for name, weight in fitted["weights"].items() if name != part}
        yield f"best without {part}", replace(rankers.blend(everything, corpus.outcomes), weights=weights)


def measure(data: Path, scratch: Path, options: argparse.Namespace) -> Iterator[tuple[str, str, float]]:
    """Yield a ranker, a group and one hidden job's nDCG@10."""
    texts = Workspace(scratch / data.name)
    texts.import_files(data / "jobs.csv", data / "candidates.csv")
    settings = dict(change.split("=") for change in options.set)
    applications = pd.read_csv(data / "applications.csv", dtype=str, keep_default_na=False)
    people = texts.corpus.candidates.index
    gains = applications.assign(gain=applications["label"].map(GAINS))
    table = gains.pivot(index="job_id", columns="candidate_id", values="gain").reindex(columns=people)
    texts.embed("tuned")
    for seed in options.seeds:
        random = np.random.default_rng(seed)
        for hidden_jobs in np.array_split(random.permutation(table.index), FOLDS):
            is_new = random.permutation(len(people)) < len(people) // 3
            hidden = applications["job_id"].isin(hidden_jobs) | applications["candidate_id"].isin(people[is_new])
            shutil.rmtree(scratch / "fold", ignore_errors=True)
            fold = Workspace(shutil.copytree(texts.home, scratch / "fold"))
            applications[~hidden].to_csv(scratch / "applications.csv", index=False)
            fold.import_files(scratch / "applications.csv")
            fold.train(settings=settings)
            for name, ranker in variants(fold, options.ablate):
                for job_id, known in table.loc[hidden_jobs].iterrows():
                    scores, gain = total(ranker.parts(fold.corpus.job(str(job_id)))), known.fillna(0).to_numpy(int)
                    groups = {"applicants": known.notna().to_numpy(), "pool": gain >= 0, "new_people": is_new}
                    for group, members in groups.items():
                        if len(set(gain[members])) > 1:
                            yield name, group, ndcg(gain[members], scores[members])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a tuned setting")
    parser.add_argument("--ablate", action="store_true", help="also measure the blend without each of its parts")
    parser.add_argument("--cache", type=Path, help="keep the embedded texts in this folder between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            (data.name, *row) for data in options.data for row in measure(data, options.cache or Path(scratch), options)
        ]
    figures = pd.DataFrame(rows, columns=["set", "ranker", "group", "ndcg"])
    print(figures.pivot_table("ndcg", "ranker", ["set", "group"], sort=False).round(3).to_string())


if __name__ == "__main__":
    main()
