import bm25s
import numpy as np
import pandas as pd
import pytest

from matcher import MatcherError, Workspace
from matcher.analysis.evaluation import evaluate
from matcher.encoding import terms
from matcher.encoding.embedder import Embedder
from matcher.encoding.terms import words
from matcher.ranking.choices import choose
from matcher.ranking.signals import UNTRAINED_WEIGHTS
from matcher.ranking.weighing import Example, learn_weights, weigh_heads

JOB = "demo-job-40"


def scores(workspace, job=JOB, **options):
    return workspace.rank(job, pool="all", **options).set_index("candidate_id").sort_index()


def test_keywords_agree_with_bm25s(demo, monkeypatch):
    monkeypatch.setattr(terms, "TEXTS_PER_TABLE", 7)
    index = bm25s.BM25(method="lucene", k1=1.5, b=0.75)
    index.index([words(demo.people.get(key).text) for key in demo.corpus.candidates.index], show_progress=False)
    expected = index.get_scores(words(demo.corpus.job(JOB).text))
    np.testing.assert_allclose(scores(demo, ranker="keywords")["score"], expected, rtol=1e-4)


@pytest.mark.parametrize("ranker", ["best", "keywords", "backbone", "gru"])
def test_a_ranking_is_repeatable_and_is_the_sum_of_its_parts(trained, ranker):
    first = trained.rank(JOB, ranker=ranker)
    everything = Workspace(trained.home).rank(ranker=ranker)
    assert everything.query("job_id == @JOB").reset_index(drop=True).equals(first)
    np.testing.assert_allclose(first.filter(like="part_").sum(axis=1), first["score"], atol=1e-9)
    assert trained.rank(JOB, ranker=ranker, top=5).equals(first.head(5))


def test_only_the_pool_is_embedded(workspace):
    workspace.load_demo()
    assert len(workspace.rank(JOB)) == 20
    assert len(workspace.unembedded()) == 240 - 21


def test_a_later_ranking_reads_no_segments_and_agrees_with_the_first(demo, monkeypatch):
    first = demo.rank(JOB, pool="all")
    monkeypatch.delattr(Embedder, "documents")
    assert Workspace(demo.home).rank(JOB, pool="all").equals(first)


def test_repetition_padding_and_a_bare_list_gain_nothing(demo, write):
    ranking = demo.rank(JOB, pool="all")
    text, unrelated = (demo.people.get(ranking["candidate_id"].iloc[row]).text for row in (5, -1))
    skills = "OWASP, SIEM, penetration testing, security"
    versions = {"same": text, "twice": f"{text}\n\n{text}", "padded": f"{text}\n\n{unrelated}"}
    versions |= {"list": skills, "long list": ", ".join([skills] * 30)}
    table = pd.DataFrame({"job_id": JOB, "candidate_id": list(versions), "resume": list(versions.values())})
    demo.import_files(write("more.csv", table.to_csv(index=False)))
    found = scores(demo)["score"]
    assert found["twice"] == pytest.approx(found["same"], abs=0.01)
    assert found["long list"] == pytest.approx(found["list"], abs=0.01)
    assert max(found["padded"], found["list"]) < found["same"]


def history(workspace, outcomes, job_id):
    rankers = workspace._rankers()
    blend = rankers.blend(choose("best", []), outcomes)
    return pd.DataFrame(
        blend.history.of(blend.texts.query(workspace.corpus.job(job_id))), workspace.corpus.candidates.index
    )


def test_a_persons_own_history_only_ever_lifts_them(demo):
    outcomes = demo.corpus.outcomes
    with_history = history(demo, outcomes, JOB)
    assert with_history["own"].max() > 0
    for key in with_history["own"].sort_values().index[[0, 100, -1]]:
        without = history(demo, outcomes[outcomes["candidate_id"] != key], JOB)
        assert without.loc[key, "own"] == 0
        assert with_history.loc[key, "peers"] == pytest.approx(without.loc[key, "peers"], abs=1e-5)


def test_peers_sums_the_likeness_to_others_who_advanced(demo):
    found = history(demo, demo.corpus.outcomes, JOB)
    overlap, everyone = demo._rankers().best(choose("best", [])).texts.overlap, np.arange(len(found))
    likeness = overlap.between_people(everyone, everyone)
    np.testing.assert_allclose(overlap.between_people(everyone[3:9], everyone[:5]), likeness[3:9, :5], atol=1e-6)
    np.fill_diagonal(likeness, 0)
    np.testing.assert_allclose(found["peers"], likeness @ found["own"], atol=1e-5)


def test_a_jobs_own_outcomes_never_feed_its_scores(demo):
    outcomes = demo.corpus.outcomes
    others = history(demo, outcomes.query("job_id != 'demo-job-05'"), "demo-job-05")
    np.testing.assert_allclose(history(demo, outcomes, "demo-job-05"), others, atol=1e-6)


@pytest.mark.parametrize("useful", [True, False])
def test_learned_weights_are_kept_only_if_they_help(useful):
    random, untrained, examples = np.random.default_rng(0), np.array([1.0, 0.0]), []
    for _ in range(30):
        signals = random.normal(size=(40, 2))
        gains = (signals @ [1, 2 * useful] > 1).astype(int)
        examples.append(Example(signals, gains, np.ones(40, bool), untrained))
    weights, _ = learn_weights(examples, untrained)
    assert weights[1] > weights[0] if useful else weights is untrained


@pytest.mark.parametrize(("knowledge", "jobs", "weight"), [(1, 10, 0.25), (-1, 10, 0), (1, 4, 0)])
def test_the_heads_get_a_weight_only_for_what_they_know_of_enough_jobs(knowledge, jobs, weight):
    random, weights, unseen = np.random.default_rng(0), np.array([1.0]), []
    for _ in range(jobs):
        seen, hidden = random.normal(size=(2, 60))
        example = Example(seen[:, None], (seen + hidden > 1).astype(int), np.ones(60, bool), weights)
        unseen.append((example, knowledge * hidden))
    assert weigh_heads(unseen, weights) == weight


def test_the_comparison_holds_out_the_latest_jobs_and_shows_the_baselines(trained):
    found = trained.evaluate()
    test_jobs = set(trained.runs()[0].split().query("split == 'test'")["job_id"])
    assert test_jobs == {f"demo-job-{number}" for number in range(32, 37)}
    assert "To reach 80% of past hires" in found.verdict
    rankers = found.to_dict()["rankers"]
    assert list(rankers) == ["random", "keywords", "backbone", "gru-1", "lstm-1", "transformer-1", "untrained", "best"]
    assert rankers["best"].keys() == {"applicants", "pool", "new_people"}
    assert rankers["best"]["pool"]["ndcg@10"]["mean"] > rankers["random"]["pool"]["ndcg@10"]["high"]
    assert (found.figures["low"] <= found.figures["mean"] + 1e-9).all()


def test_a_comparison_is_kept_until_the_runs_or_the_records_change(trained, monkeypatch):
    calls = []
    monkeypatch.setattr("matcher.workspace.evaluate", lambda *given: calls.append(1) or evaluate(*given))
    figures = trained.evaluate().figures
    figures["mean"] = 0
    assert trained.evaluate().figures["mean"].any()
    assert len(calls) == 1
    trained.delete_run("lstm-1")
    assert "lstm-1" not in trained.evaluate().to_dict()["rankers"]
    trained.oversight.erase(trained.corpus.candidates.index[0])
    trained.evaluate()
    assert len(calls) == 3


def test_test_outcomes_change_neither_the_heads_nor_the_blend(demo, trained, write):
    rows = trained.runs()[0].split().query("split == 'test'")
    labels = rows.groupby("job_id")["gain"].transform(lambda gains: gains.to_numpy()[::-1])
    shuffled = rows[["job_id", "candidate_id"]].assign(
        label=labels.map({2: "positive", 1: "soft_positive", 0: "soft_negative"})
    )
    assert demo.import_files(write("shuffled.csv", shuffled.to_csv(index=False))).counts["applications"]["updated"]
    (run, *_) = demo.train(settings={"epochs": 8}, device="cpu")
    assert run.blend() == trained.runs()[0].blend()
    assert run.results["validation"] == trained.runs()[0].results["validation"]


def test_a_run_that_saw_the_test_jobs_is_left_out(trained):
    trained.train(["gru"], "paper", {"epochs": 1, "hidden_size": 8})
    assert trained.evaluate().left_out == ["gru-2"]
    assert "also in training" in trained.evaluate("gru-2").verdict


def test_too_little_data_is_said_plainly(workspace, company, write):
    with pytest.raises(MatcherError, match="no outcomes"):
        workspace.evaluate()
    workspace.import_files(write("few.csv", company.head(50).to_csv(index=False)))
    assert "too little data" in workspace.evaluate().verdict
    assert set(workspace.rank("demo-job-01").filter(like="part_")) == {f"part_{name}" for name in UNTRAINED_WEIGHTS}


def test_with_the_real_backbone_a_job_finds_a_resume_in_the_other_language(workspace, write, monkeypatch, lacking):
    monkeypatch.delenv("MATCHER_BACKBONE")
    resumes = {
        "nurse": "Registered nurse. I cared for patients on a surgical ward, gave medication and dressed wounds.",
        "driver": "Lorry driver. I delivered freight across Europe and kept my vehicle and its logbook in order.",
        "cook": "Kucharz. Przygotowuję dania obiadowe i desery w restauracji, układam menu i zamawiam warzywa.",
        "clerk": "Księgowy. Prowadzę księgi rachunkowe, rozliczam podatki oraz sporządzam sprawozdania finansowe.",
    }
    table = pd.DataFrame({"candidate_id": list(resumes), "resume": list(resumes.values())})
    workspace.import_files(write("people.csv", table.to_csv(index=False)))
    try:
        workspace.embed()
    except MatcherError as error:
        lacking(str(error))
    adverts = {
        "nurse": "Pielęgniarka\nSzukamy osoby do opieki nad pacjentami na oddziale szpitalnym i podawania leków.",
        "clerk": "Accountant\nYou will keep the books, file our taxes and prepare the financial statements.",
    }
    assert {key: workspace.rank(workspace.advert(text))["candidate_id"][0] for key, text in adverts.items()} == {
        key: key for key in adverts
    }
