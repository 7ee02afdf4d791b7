import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from learning import WIDTH, field_data, make_trainer, train

from matcher import MatcherError
from matcher.siamese.layers import ByteDropout
from matcher.siamese.losses import graded_softmax_loss, gradual_triplet_loss
from matcher.siamese.recipes import HEADS, RECIPES, make_recipe
from matcher.siamese.sampling import ListSampler, TripletSampler

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
every_head = pytest.mark.parametrize("head", HEADS)
every_recipe = pytest.mark.parametrize("recipe", RECIPES)


@pytest.mark.parametrize(("label", "margin"), [(1, 0.4), (2, 0.3)])
def test_the_triplet_loss_is_equation_2(label, margin):
    east, north, west = torch.tensor([[[1.0, 0]], [[0, 1.0]], [[-1.0, 0]]])
    labels = torch.tensor([label])
    assert gradual_triplet_loss(east, west, north, labels, 0.4, 4) == pytest.approx(2 - 2**0.5 + margin)
    assert gradual_triplet_loss(east, north, west, labels, 0.4, 4) == 0
    vectors = torch.nn.functional.normalize(torch.randn(3, 50, 8, generator=torch.manual_seed(0)), dim=2)
    expected = torch.nn.functional.triplet_margin_loss(*vectors, margin=margin)
    assert gradual_triplet_loss(*vectors, labels, 0.4, 4) == pytest.approx(float(expected), abs=1e-5)


def test_the_softmax_loss_weighs_by_gain_and_never_sets_matches_against_each_other():
    logits, gains = torch.tensor([[1.0, 0.0, 0.0, 9.0]]), torch.tensor([[2, 1, 0, 0]])
    loss = graded_softmax_loss(logits, gains, torch.tensor([[False, False, True, False]]))
    assert loss == pytest.approx((2 * np.log(1 + np.exp(-1)) + np.log(2)) / 3)
    hire, advance = (torch.nn.functional.cross_entropy(logits[0, [match, 2]], torch.tensor(0)) for match in (0, 1))
    assert loss == pytest.approx((2 * hire + advance) / 3)


def test_triplets_draw_fresh_negatives_who_did_not_advance():
    outcomes = field_data().outcomes
    sampler, random = TripletSampler(outcomes[outcomes["split"] == "train"], outcomes), np.random.default_rng(0)
    first, second = sampler.draw(random), sampler.draw(random)
    advanced = set(outcomes.loc[outcomes["gain"] > 0, ["job", "resume"]].itertuples(index=False, name=None))
    assert len(first.jobs) == 64 * 3
    assert first.labels[:3].tolist() == [1, 2, 2]
    assert not advanced & set(zip(first.jobs, first.negatives, strict=True))
    assert np.mean(first.negatives == second.negatives) < 0.1


def test_lists_spare_the_pending_and_the_advanced():
    rows = [(0, 0, 2), (0, 1, 0), (1, 2, 1), (1, 3, 0), (1, 4, 0)]
    elsewhere = [(0, 2, -1), (0, 3, 1)]  # pending, and advanced in another split
    known = pd.DataFrame(rows + elsewhere, columns=["job", "resume", "gain"])
    (lists,) = ListSampler(known[:5], known).draw(np.random.default_rng(0), 100)
    assert lists.gains.tolist() == [[2, 0, 0, 0, 0], [0, 0, 1, 0, 0]]
    assert lists.negatives.astype(int).tolist() == [[0, 1, 0, 0, 1], [1, 1, 0, 1, 1]]


@every_head
@every_recipe
@pytest.mark.parametrize("device", DEVICES)
def test_each_head_learns_a_task_that_needs_learning(head, recipe, device):
    trainer = make_trainer(head, recipe, device)
    before = trainer.objective.measure(trainer.head, "test")
    after = trainer.objective.measure(train(trainer).head, "test")
    assert before["top_10"] < 0.4
    assert after["top_10"] > 0.75


@every_head
@every_recipe
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(head, recipe):
    whole, first = (train(make_trainer(head, recipe, epochs=epochs)) for epochs in (4, 2))
    second = make_trainer(head, recipe, epochs=4)
    second.restore(first.state(), first.history)
    torch.testing.assert_close(train(second).weights(), whole.weights(), rtol=0, atol=0)


def test_byte_dropout_hides_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, values = ByteDropout(0.3), torch.ones(333, 301)
    assert (dropout(values) == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropout(values).mean() == pytest.approx(1, abs=0.01)
    assert (dropout(values).mean(dim=0) - 1).abs().max() < 0.2
    assert torch.equal(dropout.eval()(values), values)


def test_early_stopping_keeps_the_best_epoch():
    trainer = train(make_trainer("gru", "paper", epochs=500, patience=3))
    assert trainer.epoch == trainer.best_epoch + 3 < 500
    trainer.head.load_state_dict(trainer.best_weights)
    lowest = min(epoch["validation_loss"] for epoch in trainer.history)
    assert trainer.objective.measure(trainer.head, "validation")["loss"] == pytest.approx(lowest)


@every_head
def test_a_tuned_head_starts_as_the_centred_backbone(head):
    trainer = make_trainer(head, "tuned")
    means = trainer.objective.data.resumes.means()
    centred = torch.nn.functional.normalize(torch.tensor(means - means.mean(axis=0)))
    np.testing.assert_allclose(trainer.objective.resumes.vectors(trainer.head), centred, atol=1e-5)


@every_head
def test_a_tuned_head_ignores_padding_sees_order_and_reads_past_15_segments(head):
    model = train(make_trainer(head, "tuned", epochs=3)).head.eval()
    segments = torch.randn(1, 40, WIDTH, generator=torch.manual_seed(0))

    def encode(segments, length):
        return model(segments, torch.arange(segments.shape[1])[None] < length, "resume")

    torch.testing.assert_close(encode(segments, 30), encode(segments[:, :30], 30))
    assert not torch.allclose(encode(segments[:, :3], 3), encode(segments[:, :3].flip(1), 3), atol=1e-4)
    assert not torch.allclose(encode(segments, 30), encode(segments, 15), atol=1e-4)


@every_head
def test_a_paper_head_pads_to_15_with_the_pad_embedding(head):
    model = make_trainer(head, "paper").head.eval()
    model.padding.normal_()
    short = torch.randn(1, 2, WIDTH)
    padded = torch.cat([short, model.padding.expand(1, 13, WIDTH)], dim=1)
    vector = model(short, torch.ones(1, 2, dtype=bool), "job")
    assert vector.shape == (1, 256)
    expected = model(padded, torch.ones(1, 15, dtype=bool), "resume")
    torch.testing.assert_close(vector, expected)
    slopes = (torch.autograd.grad(each[0, 0], list(model.parameters())) for each in (vector, expected))
    torch.testing.assert_close(*slopes)
    with torch.no_grad():
        torch.testing.assert_close(model(short, torch.ones(1, 2, dtype=bool), "job"), expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epochs": "0"}, "whole number from 1"),
        ({"learning_rate": "nan"}, "must be a number"),
        ({"hidden_size": 250}, "must divide"),
        ({"colour": "red"}, "no setting 'colour'"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(MatcherError, match=message):
        make_recipe("paper", change)


@pytest.mark.parametrize(
    ("module", "absent"),
    [("matcher.siamese.trainer", "streamlit sqlite3 sentence_transformers"), ("app, matcher.commands", "torch")],
)
def test_layers_import_no_more_than_they_need(module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(absent.split()) & set(loaded)


def test_running_out_of_memory_shrinks_the_batch_and_keeps_the_run():
    trainer = make_trainer("gru", "paper", epochs=2)

    def refuse_large(head, inputs):
        if head.training and len(inputs[0]) > 40:
            raise torch.OutOfMemoryError

    trainer.head.register_forward_pre_hook(refuse_large)
    assert train(trainer).epoch == 2
    assert trainer.objective.batch_size == 16
