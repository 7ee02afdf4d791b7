"""Compare how groups fare under each ranker and under the past decisions. Groups are only ever self-reported."""

import math
import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from matcher.errors import MatcherError
from matcher.outcomes import GAINS
from matcher.progress import Progress
from matcher.ranking.base import Ranker, total
from matcher.store.corpus import Corpus

UNKNOWN, HISTORY = "unknown", "past decisions"
MAX_GROUPS = 20
MIN_REFERENCE = 5  # a smaller group is shown, but the others are not measured against it
DEFAULT_SHARE = 0.2
Z_95 = 1.959964
_DECLINED = re.compile(
    r"|-|n/?a|unknown|undisclosed|not (?:specified|disclosed|given)"
    r"|(?:i )?(?:decline|(?:prefer|choose) not|do(?:n['’]t| not) (?:wish|want)).*|brak.*|nie (?:podano|chcę.*)"
)


def audit(corpus: Corpus, reported: pd.DataFrame, rankers: Mapping[str, Ranker], progress: Progress) -> pd.DataFrame:
    """Return a row for each ranker, measure, category and group, with 95% intervals.

    A ranker selects the same share of a job's applicants as really advanced, or a fifth where there is no outcome.
    """
    applications = corpus.readable(corpus.applications)
    categories = dict(_categories(reported.reindex(applications["candidate_id"]).reset_index(drop=True)))
    if not categories:
        raise MatcherError(f"No demographic column has from 1 to {MAX_GROUPS} groups among the applicants.")
    advanced = applications["outcome"].map(GAINS).clip(upper=1)
    flags: dict[tuple[str, str], pd.Series[Any]] = {(HISTORY, "selection"): advanced.dropna()}
    share = advanced.groupby(applications["job_id"]).transform("mean").fillna(DEFAULT_SHARE)
    for name, ranker in rankers.items():
        scores = _scores(corpus, applications, name, ranker, progress)
        by_job = scores.groupby(applications["job_id"])
        flags[name, "selection"] = by_job.rank(ascending=False) <= (share * by_job.transform("size")).round()
        flags[name, "scoring"] = scores > scores.median()
    tables = [
        _rates(values.astype(int), groups[values.index], applications["candidate_id"]).assign(
            ranker=ranker, measure=measure, category=category
        )
        for (ranker, measure), values in flags.items()
        for category, groups in categories.items()
        if len(values)
    ]
    table = pd.concat(tables, ignore_index=True)
    first = ["ranker", "measure", "category"]
    return table[[*first, *table.columns.drop(first)]]


def widest_gap(table: pd.DataFrame) -> str:
    """Say in one sentence which group is selected least, by the first ranker and in the past."""
    sentences = []
    selection = table[(table["measure"] == "selection") & (table["applications"] >= MIN_REFERENCE)]
    for ranker, rows in list(selection.dropna(subset="impact_ratio").groupby("ranker", sort=False))[:2]:
        worst = rows.sort_values("impact_ratio").iloc[0]
        sureness = "which chance does not explain" if worst["ratio_high"] < 1 else "which chance could explain"
        sentences.append(
            f"{'In the past decisions' if ranker == HISTORY else f'With the {ranker} ranker'}, the least selected "
            f"group is “{worst['group']}”, at {worst['impact_ratio']:.2f} times the top group's rate, {sureness}."
        )
    return " ".join(sentences) or "There are too few people in each group to compare."


def readable_audit(table: pd.DataFrame) -> pd.DataFrame:
    """Write each figure with its interval, group by group."""

    def with_interval(columns: list[str], form: str) -> list[str]:
        rows = table[columns].to_numpy()
        return ["" if np.isnan(mean) else f"{mean:{form}} ({low:{form}} to {high:{form}})" for mean, low, high in rows]

    rates = with_interval(["rate", "rate_low", "rate_high"], ".0%")
    ratios = with_interval(["impact_ratio", "ratio_low", "ratio_high"], ".2f")
    shown = table[["group", "ranker", "applications", "selected"]].assign(**{"rate": rates, "impact ratio": ratios})
    return shown.sort_values("group", kind="stable")


def _categories(reported: pd.DataFrame) -> Iterator[tuple[str, "pd.Series[str]"]]:
    columns = {}
    for name in reported.columns:
        groups = reported[name].fillna("").map(_group)
        if 0 < groups[groups != UNKNOWN].nunique() <= MAX_GROUPS:
            columns[name] = groups
    yield from columns.items()
    for (first, one), (second, other) in combinations(columns.items(), 2):
        yield f"{first} and {second}", (one + ", " + other).where((one != UNKNOWN) & (other != UNKNOWN), UNKNOWN)


def _group(cell: str) -> str:
    cell = " ".join(cell.casefold().split())
    if cell.isdecimal() and 14 <= int(cell[:3]) <= 99:  # an age
        return "under 40" if int(cell) < 40 else "40 or over"
    return UNKNOWN if _DECLINED.fullmatch(cell) else cell


def _scores(
    corpus: Corpus, applications: pd.DataFrame, name: str, ranker: Ranker, progress: Progress
) -> "pd.Series[float]":
    """Standardise each job's scores, since one job's keyword scores can be ten times another's."""
    people, scores = (
        corpus.candidates.index.get_indexer(pd.Index(applications["candidate_id"])),
        np.zeros(len(applications)),
    )
    jobs = applications.groupby("job_id").indices
    for done, (job_id, rows) in enumerate(jobs.items()):
        progress(f"Auditing {name}", done, len(jobs))
        everyone = total(ranker.parts(corpus.job(str(job_id))))
        scores[rows] = (everyone[people[rows]] - everyone.mean()) / (everyone.std() + 1e-9)
    return pd.Series(scores)


def _rates(flags: "pd.Series[int]", groups: "pd.Series[str]", people: "pd.Series[str]") -> pd.DataFrame:
    """Give rates Wilson's interval, and ratios Katz's, on counts that allow for people who apply more than once."""
    counts, effective = {}, {}
    for group, members in flags.groupby(groups):
        counts[str(group)] = hits, size = int(members.sum()), len(members)
        effect = _design_effect(members, people[members.index])
        effective[str(group)] = hits / effect, size / effect
    known = {group: (size >= MIN_REFERENCE, hits / size, size) for group, (hits, size) in counts.items()}
    top = max(sorted(known.keys() - {UNKNOWN}), key=known.__getitem__, default=UNKNOWN)
    rows = []
    for group, (hits, size) in counts.items():
        ratio = (np.nan, np.nan, np.nan)
        if group != UNKNOWN and counts[top][0]:
            ratio = (1.0, 1.0, 1.0) if group == top else _ratio(*effective[group], *effective[top])
        rows.append((group, size, hits, hits / size, *_wilson(*effective[group]), *ratio))
    figures = ["rate", "rate_low", "rate_high", "impact_ratio", "ratio_low", "ratio_high"]
    return pd.DataFrame(rows, columns=["group", "applications", "selected", *figures])


def _design_effect(flags: "pd.Series[int]", people: "pd.Series[str]") -> float:
    """Return how many applications tell as much as one independent one: a person tends to fare alike each time."""
    rate, count = flags.mean(), people.nunique()
    if rate in (0, 1) or count in (1, len(flags)):
        return len(flags) / count
    spread = ((flags - rate).groupby(people).sum() ** 2).sum() * count / (count - 1)
    return max(1.0, float(spread / (len(flags) * rate * (1 - rate))))


def _wilson(hits: float, size: float) -> tuple[float, float]:
    """Return Wilson's interval. SciPy's takes whole counts only."""
    centre, margin = hits + Z_95**2 / 2, Z_95 * math.sqrt(hits * (size - hits) / size + Z_95**2 / 4)
    return max(0, (centre - margin) / (size + Z_95**2)), min(1, (centre + margin) / (size + Z_95**2))


def _ratio(hits: float, size: float, top_hits: float, top_size: float) -> tuple[float, float, float]:
    """Return a rate over the top rate, with Katz's interval: exp(ln ratio ± z √(1/a - 1/n + 1/b - 1/m))."""
    # The formula breaks down at a rate of 0 or 1, where half a person is added to each count.
    half = 0.5 if hits in (0, size) else 0
    a, n, b, m = hits + half, size + 2 * half, top_hits + half, top_size + 2 * half
    centre, factor = a / n / (b / m), math.exp(Z_95 * math.sqrt(1 / a - 1 / n + 1 / b - 1 / m))
    ratio = hits / size / (top_hits / top_size)
    return ratio, min(ratio, centre / factor), max(ratio, centre * factor)
