import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_1samp
from sklearn import metrics

from matcher import MatcherError
from matcher.metrics import paper, ranking
from matcher.metrics.intervals import bootstrap, student
from matcher.metrics.splits import split_by_job, split_by_row
from matcher.siamese import measuring

GAINS, SCORES = np.array([0, 2, 0, 1]), np.array([4.0, 3.0, 2.0, 1.0])


def match_ranks(jobs, resumes, job_rows, match_rows):
    return measuring.match_ranks(torch.tensor(jobs), torch.tensor(resumes), job_rows, match_rows)


def test_measures_match_values_worked_out_on_paper():
    ideal = 2 + 1 / np.log2(3)
    assert ranking.ndcg(GAINS, SCORES) == pytest.approx((2 / np.log2(3) + 1 / np.log2(5)) / ideal)
    standing = ranking.Standing.of(GAINS, SCORES)
    assert standing.average_precision() == pytest.approx((1 / 2 + 2 / 4) / 2)
    assert standing.reciprocal_rank() == 1 / 2
    assert standing.recall(depth=2) == 1 / 2
    assert ranking.depth_to_find(np.array([1, 2, 2, 7, 40])) == 7


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5)), min_size=2, max_size=30))
def test_measures_agree_with_scikit_learn_even_with_ties(people):
    gains, scores = np.array([(1, 3), *people]).T
    assert ranking.ndcg(gains, scores) == pytest.approx(metrics.ndcg_score([gains], [scores], k=10))
    expected = metrics.average_precision_score(gains > 0, scores)
    assert ranking.Standing.of(gains, scores).average_precision() == pytest.approx(expected)


def test_the_papers_measures_match_values_worked_out_on_paper():
    jobs, resumes = np.eye(2), np.array([[0.9, 0.1], [0.5, 0.8], [0.1, 0.3]])
    job_rows, match_rows = np.array([0, 0, 1]), np.array([0, 2, 2])
    ranks = match_ranks(jobs, resumes, job_rows, match_rows)
    assert ranks.tolist() == [1, 3, 2]
    assert [paper.top_k(ranks, k) for k in (1, 2, 3)] == pytest.approx([1 / 3, 2 / 3, 1])
    assert paper.mean_reciprocal_rank(ranks, job_rows) == (1 + 1 / 2) / 2
    assert paper.pairwise_mrr(np.array([0.9, 0.2]), np.array([0.1, 0.7])) == 0.75


def test_top_k_and_mrr_agree_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(measuring, "SCORES_AT_ONCE", 130)
    random = np.random.default_rng(0)
    jobs, resumes, matches = random.normal(size=(50, 4)), random.normal(size=(20, 4)), random.integers(20, size=50)
    ranks, scores = match_ranks(jobs, resumes, np.arange(50), matches), jobs @ resumes.T
    assert paper.top_k(ranks, 5) == metrics.top_k_accuracy_score(matches, scores, k=5, labels=range(20))
    expected = metrics.label_ranking_average_precision_score(np.eye(20)[matches], scores)
    assert paper.mean_reciprocal_rank(ranks, np.arange(50)) == pytest.approx(expected)


def test_a_head_that_scores_everyone_alike_is_not_perfect():
    assert match_ranks(np.ones((1, 2)), np.ones((9, 2)), np.array([0]), np.array([0])).tolist() == [9]


def test_the_interval_is_about_two_standard_errors_wide():
    values = np.random.default_rng(1).normal(size=400)
    estimate = bootstrap(values)
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_students_interval_agrees_with_scipy():
    values = np.array([0.01, 0.02, 0.01, 0.2, 0.03])
    assert student(values)[1:] == pytest.approx(tuple(ttest_1samp(values, 0).confidence_interval()))


def outcomes(jobs=20, rows=20):
    job = np.repeat(np.arange(jobs), rows)
    gain = np.resize([2, 1, 1, 0, 0, 0, 0, 0, 0, 0], len(job))
    dates = [f"2024-01-{day + 1:02}" for day in job]
    return pd.DataFrame({"title": job, "advert": job, "gain": gain, "applied_on": dates, "is_test": False})


def test_the_row_split_is_stratified_and_keeps_rare_titles_in_training():
    rows = outcomes()
    rows.loc[:99, "title"] = 100 + np.arange(100)
    split = split_by_row(rows, validation_share=0.1, test_share=0.1, min_title_rows=5, seed=0)
    assert set(split[:100]) == {"train"}
    assert rows[split == "test"]["gain"].value_counts().to_dict() == {0: 21, 1: 6, 2: 3}
    assert (split == "validation").sum() == 27


def test_the_job_split_holds_out_the_latest_jobs_whole():
    rows = outcomes()
    split = split_by_job(rows, validation_share=0.1, test_share=0.2, seed=0)
    held = {name: set(jobs) for name, jobs in rows.groupby(split)["advert"]}
    assert held == {"test": {16, 17, 18, 19}, "validation": {14, 15}, "train": set(range(14))}


def test_a_supplied_test_set_replaces_the_held_out_one():
    rows = outcomes().assign(is_test=lambda rows: rows["advert"] == 3)
    by_row = split_by_row(rows, validation_share=0.1, test_share=0.1, min_title_rows=5, seed=0)
    for split in (by_row, split_by_job(rows, validation_share=0.1, test_share=0.2, seed=0)):
        assert (split == "test").equals(rows["is_test"])


def test_too_few_outcomes_are_refused_with_the_number_needed():
    with pytest.raises(MatcherError, match=r"at least 20 .* there are 6; import 14 more"):
        split_by_job(outcomes(jobs=1), validation_share=0.1, test_share=0.1, seed=0)
