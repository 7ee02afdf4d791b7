"""What only a graphics card can show. These need no network."""

import warnings
from contextlib import contextmanager

import numpy as np
import pytest
import torch
from learning import make_trainer, train
from sentence_transformers import SentenceTransformer

from matcher.encoding.backbone import Backbone, load_backbone
from matcher.encoding.segments import Paragraphs
from matcher.siamese.heads import restore_head
from matcher.siamese.recipes import HEADS, RECIPES

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
every_head = pytest.mark.parametrize("head", HEADS)
every_recipe = pytest.mark.parametrize("recipe", RECIPES)


def losses(trainer):
    return [[epoch["train_loss"], epoch["validation_loss"]] for epoch in trainer.history[1:]]


@contextmanager
def half_the_memory_that(work):
    """Limit this process's allocator to half of what some work takes on top of what is held already."""
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    work()
    peak = torch.cuda.max_memory_reserved()
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction((peak + torch.cuda.memory_reserved()) / 2 / torch.cuda.mem_get_info()[1])
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@every_head
@every_recipe
def test_weights_from_cuda_give_the_same_vectors_on_the_cpu(head, recipe):
    on_card = train(make_trainer(head, recipe, "cuda", epochs=2))
    on_cpu = restore_head(head, on_card.recipe, on_card.weights())
    expected = make_trainer(head, recipe).objective.resumes.vectors(on_cpu)
    np.testing.assert_allclose(on_card.objective.resumes.vectors(on_card.head), expected, atol=5e-3)


@every_head
@every_recipe
def test_a_resumed_run_ends_as_an_unbroken_one(head, recipe):
    whole, first = (train(make_trainer(head, recipe, "cuda", epochs=epochs)) for epochs in (6, 3))
    second = make_trainer(head, recipe, "cuda", epochs=6)
    second.restore(first.state(), first.history)
    np.testing.assert_allclose(losses(train(second)), losses(whole), atol=1e-3)


@every_head
@every_recipe
def test_the_host_waits_for_the_card_only_at_the_end_of_an_epoch(head, recipe):
    trainer = train(make_trainer(head, recipe, "cuda", epochs=10))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        try:
            trainer._steps()
        finally:
            torch.cuda.set_sync_debug_mode("default")
    assert sum("called a synchronizing" in str(warning.message) for warning in caught) == 1


def test_training_goes_on_in_smaller_batches_when_memory_runs_out():
    settings = {"epochs": 3, "batch_size": 256, "max_segments": 512, "hidden_size": 256}
    trainer = make_trainer("gru", "paper", "cuda", **settings)
    with half_the_memory_that(make_trainer("gru", "paper", "cuda", **settings).train_epoch):
        train(trainer)
    assert trainer.epoch == 3
    assert trainer.objective.batch_size < 256


def test_cuda_embeds_as_the_cpu_does(tiny_backbone):
    on_cpu, on_card = (
        load_backbone(str(tiny_backbone), device).embed(["python and sql"], Paragraphs(32))
        for device in ("cpu", "cuda")
    )
    np.testing.assert_allclose(on_card[0], on_cpu[0], atol=0.05)


def test_embedding_goes_on_in_smaller_batches_when_memory_runs_out(tiny_backbone):
    backbone = Backbone(SentenceTransformer(str(tiny_backbone), device="cuda"), "cuda:0")
    texts, runs = [f"python and sql {number} " * 5 for number in range(8000)], []

    def embed():
        runs.append(np.concatenate(backbone.embed(texts, Paragraphs(32))))

    with half_the_memory_that(embed):
        before = backbone._batch_tokens
        embed()
    assert backbone._batch_tokens < before
    np.testing.assert_allclose(*runs, atol=0.01)
