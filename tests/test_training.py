import json

import pytest
from safetensors.torch import load_file

from matcher import MatcherError
from matcher.progress import Stopped

QUICK = {"epochs": 4, "hidden_size": 16, "feedforward_size": 16}


def stop_at(stage, step):
    def progress(name, done, total):
        if (name, done) == (stage, step):
            raise Stopped

    return progress


def test_a_paper_run_keeps_its_weights_and_the_papers_figures(demo):
    (run,) = demo.train(["gru"], "paper", QUICK)
    assert {path.suffix for path in run.folder.iterdir()} == {".json", ".jsonl", ".safetensors"}
    assert (
        load_file(run.folder / "head_model.safetensors").keys()
        == load_file(run.folder / "best_model.safetensors").keys()
    )
    results = json.loads((run.folder / "results.json").read_text())
    for split in ("train", "validation", "test"):
        tops = [results[split][f"top_{k}"] for k in (1, 3, 5, 10, 20, 30, 50, 75, 100)]
        assert tops == sorted(tops)
        assert 0 < results[split]["mrr"] <= 1
    assert [epoch["epoch"] for epoch in run.history()] == [0, 1, 2, 3, 4]


def test_a_stopped_training_resumes_to_the_same_result(demo):
    with pytest.raises(Stopped):
        demo.train(["gru", "lstm"], "paper", QUICK, device="cpu", progress=stop_at("Training GRU", 2))
    assert [run.state for run in demo.runs()] == ["stopped", "stopped"]
    resumed = demo.train(resume="gru-1", device="cpu")
    unbroken = demo.train(["gru", "lstm"], "paper", QUICK, device="cpu")
    assert [run.results["test"] for run in resumed] == [run.results["test"] for run in unbroken]


def test_the_seed_decides_the_result(demo):
    losses = [demo.train(["gru"], "paper", QUICK | {"seed": s}, device="cpu")[0].results["test"] for s in (1, 1, 2)]
    assert losses[0] == losses[1] != losses[2]


def test_a_refused_training_leaves_no_run(workspace, company, write):
    workspace.import_files(write("few.csv", company.head(30).to_csv(index=False)))
    with pytest.raises(MatcherError, match="at least 20"):
        workspace.train()
    assert workspace.runs() == []


def test_deleting_the_chosen_run_falls_back_on_best(trained):
    trained.use_ranker("lstm")
    assert trained.rank("demo-job-40").equals(trained.rank("demo-job-40", ranker="lstm-1"))
    trained.delete_run("lstm-1")
    assert trained.ranker() == "best"
    assert not (trained.home / "models" / "lstm-1").exists()
    assert len(trained.rank("demo-job-40")) == 20


def test_a_damaged_run_is_named(demo):
    (run,) = demo.train(["gru"], "paper", QUICK)
    (run.folder / "best_model.safetensors").write_bytes(b"rubbish")
    with pytest.raises(MatcherError, match="gru-1 is missing or damaged"):
        type(demo)(demo.home).rank(demo.advert("Chef"), ranker="gru")
