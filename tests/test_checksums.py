"""One flipped bit in a run gives a message, and never another list."""

import pytest
from test_faults import JOB, QUICK, stop_at

from matcher import MatcherError, Workspace
from matcher.progress import Stopped
from matcher.store.checksums import read_sealed_json, write_sealed_json


def flip(path, place, bit=0):
    content = bytearray(path.read_bytes())
    content[place] ^= 1 << bit
    path.write_bytes(content)


def flip_last_digit(path):
    """Change a number, and leave the JSON valid."""
    flip(path, max(map(path.read_bytes().rfind, b"0123456789")))


def test_every_flipped_bit_is_noticed(tmp_path):
    path, content = tmp_path / "blend.json", {"weights": {"words": 0.25}}
    write_sealed_json(path, content)
    for place in range(path.stat().st_size):
        for bit in range(8):
            flip(path, place, bit)
            assert read_sealed_json(path) == {}
            flip(path, place, bit)
    assert read_sealed_json(path) == content


@pytest.mark.parametrize("ranker", ["gru", "best"])
def test_flipped_weights_are_named_although_their_vectors_are_cached(trained, ranker):
    others = trained.rank(JOB, ranker="lstm")
    flip(trained.home / "models/gru-1/best_model.safetensors", -1, bit=6)
    workspace = Workspace()
    with pytest.raises(MatcherError, match="best_model file of gru-1 is missing or damaged"):
        workspace.rank(JOB, ranker=ranker)
    assert workspace.rank(JOB, ranker="lstm").equals(others)
    workspace.delete_run("gru-1")
    assert len(workspace.rank(JOB))


@pytest.mark.parametrize("name", ["blend", "settings", "split", "results"])
def test_best_does_not_go_on_without_a_damaged_run(trained, name):
    flip_last_digit(trained.home / f"models/gru-1/{name}.json")
    with pytest.raises(MatcherError, match=f"{name} file of gru-1 is missing or damaged"):
        trained.rank(JOB)
    assert "gru-1" in trained.training_advice()


def test_a_damaged_run_is_not_quietly_replaced_by_an_earlier_one(trained):
    trained.train(["gru"], settings=QUICK)
    flip_last_digit(trained.home / "models/gru-2/blend.json")
    for ranker in ("best", "gru"):
        with pytest.raises(MatcherError, match="blend file of gru-2"):
            trained.rank(JOB, ranker=ranker)


def test_training_again_gets_past_a_damaged_run(trained):
    flip(trained.home / "models/gru-1/best_model.safetensors", -1)
    with pytest.raises(MatcherError, match="best_model file of gru-1"):
        trained.train(["gru"], settings={"epochs": 1}, warm=True)
    trained.train(["gru"], settings=QUICK)
    assert len(trained.rank(JOB))


def test_a_flipped_checkpoint_is_not_resumed(demo):
    with pytest.raises(Stopped):
        demo.train(["gru"], settings=QUICK, progress=stop_at("Training GRU", 1))
    flip(demo.home / "models/gru-1/checkpoint.safetensors", -4)
    with pytest.raises(MatcherError, match="checkpoint file of gru-1"):
        demo.train(resume="gru-1")
