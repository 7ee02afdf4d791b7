"""Measure rankers side by side on held-out outcomes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from matcher.analysis.holdout import Holdout
from matcher.analysis.verdict import UNTRAINED, write_verdict
from matcher.arrays import Flags, Floats, Ints
from matcher.metrics.intervals import Estimate, bootstrap
from matcher.metrics.ranking import MEASURES, Standing, depth_to_find
from matcher.progress import Progress
from matcher.ranking.base import total
from matcher.ranking.blend import weighed
from matcher.ranking.rankers import Rankers
from matcher.ranking.signals import UNTRAINED_WEIGHTS
from matcher.store.corpus import Corpus, Job

GROUPS = {"applicants": "Applicants", "pool": "Whole pool", "new_people": "People new to training"}
RANDOM_ORDERS = 20


@dataclass(frozen=True)
class Evaluation:
    """A comparison of rankers. `figures` has a mean over jobs and its 95% interval in each row."""

    verdict: str
    split: str
    jobs: int
    figures: pd.DataFrame
    reads_to_hires: dict[str, int]
    """How far down each job's list one must read to reach 80% of the held-out hires."""
    left_out: list[str]

    def table(self, group: str) -> pd.DataFrame:
        """Return one group's figures as text, with a row for each ranker."""
        rows: dict[str, dict[str, object]] = {}
        for row in self.figures[self.figures["group"] == group].itertuples():
            cells = rows.setdefault(str(row.ranker), {"ranker": row.ranker, "jobs": row.jobs})
            cells[str(row.measure)] = f"{row.mean:.3f} ({row.low:.2f} to {row.high:.2f})"
        return pd.DataFrame(list(rows.values()))

    def to_dict(self) -> dict[str, Any]:
        """Return plain data, with the figures nested by ranker, group and measure."""
        rankers: dict[str, Any] = {}
        for row in self.figures.to_dict("records"):
            group = rankers.setdefault(row.pop("ranker"), {}).setdefault(row.pop("group"), {})
            measure = row.pop("measure")
            group[measure] = row
        return {name: value for name, value in vars(self).items() if name != "figures"} | {"rankers": rankers}


def evaluate(available: Rankers, holdout: Holdout, progress: Progress) -> Evaluation:
    """Score each held-out job with each ranker, and with chance."""
    corpus, score = available.corpus, _scoring(available, holdout, progress)
    measured, hires = [], []
    jobs = holdout.test["job_id"].unique()
    for done, (job_id, gains, groups) in enumerate(_cases(corpus, holdout)):
        progress("Comparing", done, len(jobs))
        scores = score(corpus.job(job_id))
        # Where all have the same gain, no order is better than another.
        telling = [group for group, members in groups.items() if members.any() and np.ptp(gains[members])]
        for name, group, standing in _standings(gains, groups, scores, np.random.default_rng(done)):
            if group in telling:
                found = {key: of(standing) for key, of in MEASURES.items()}
                measured.append({"ranker": name, "group": group, "job_id": job_id, **found})
            if group == "applicants":
                hires += [(name, place) for place in standing.last[standing.gains == 2]]
    keys = ["ranker", "group", "job_id"]
    per_job = pd.DataFrame(measured, columns=[*keys, *MEASURES]).groupby(keys, sort=False).mean()
    ranks = pd.DataFrame(hires, columns=["ranker", "place"]).groupby("ranker", sort=False)["place"]
    reads = {str(name): depth_to_find(places.to_numpy()) for name, places in ranks}
    verdict = write_verdict(per_job["ndcg@10"], reads, holdout)
    return Evaluation(verdict, holdout.split, len(jobs), _with_intervals(per_job), reads, holdout.left_out)


def _scoring(available: Rankers, holdout: Holdout, progress: Progress) -> Callable[[Job], dict[str, Floats]]:
    """Return what scores everyone for a job with each ranker."""
    *others, best = holdout.choices
    rankers = {choice.name: available.get(choice, progress) for choice in others}
    blend = available.blend(best, holdout.seen, progress)
    weightings = ({UNTRAINED: UNTRAINED_WEIGHTS} if best.runs else {}) | {"best": blend.weights}

    def score(job: Job) -> dict[str, Floats]:
        signals = blend.signals(job)
        parts = {name: ranker.parts(job) for name, ranker in rankers.items()}
        parts |= {name: weighed(signals, weights) for name, weights in weightings.items()}
        return {name: total(each) for name, each in parts.items()}

    return score


def _cases(corpus: Corpus, holdout: Holdout) -> Iterator[tuple[str, Ints, dict[str, Flags]]]:
    """Yield each held-out job with everyone's gain, and who belongs to each group."""
    people = corpus.candidates.index
    met = corpus.candidates.loc[holdout.seen["candidate_id"], "digest"]
    is_new = ~corpus.candidates["digest"].isin(met).to_numpy()
    for job_id, outcomes in holdout.test.groupby("job_id"):
        gains = np.zeros(len(people), int)
        gains[people.get_indexer(pd.Index(outcomes["candidate_id"]))] = outcomes["gain"]
        applied = corpus.among(outcomes["candidate_id"])
        # This job's other applicants are pending or were trained on: neither right nor wrong answers.
        pool = applied | ~corpus.among(corpus.applicants(str(job_id)).index)
        yield str(job_id), gains, {"applicants": applied, "pool": pool, "new_people": pool & is_new}


def _standings(
    gains: Ints, groups: Mapping[str, Flags], scores: Mapping[str, Floats], random: np.random.Generator
) -> Iterator[tuple[str, str, Standing]]:
    """Yield where each ranker, and first chance, puts the matches of each group."""
    within = {group: gains[members] for group, members in groups.items()}
    for group, own in within.items():
        matches = own[own > 0]
        for _ in range(RANDOM_ORDERS):
            yield "random", group, Standing.by_chance(matches, len(own), random)
    for name, values in scores.items():
        for group, own in within.items():
            yield name, group, Standing.of(own, values[groups[group]])


def _with_intervals(per_job: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (*names, measure, *bootstrap(jobs[measure].to_numpy()), len(jobs))
        for names, jobs in per_job.groupby(["ranker", "group"], sort=False)
        for measure in MEASURES
    ]
    return pd.DataFrame(rows, columns=["ranker", "group", "measure", *Estimate._fields, "jobs"])
