"""A task that an untrained head cannot do: each field's jobs and résumés have unrelated vectors."""

import numpy as np
import pandas as pd

from matcher.arrays import Documents
from matcher.siamese.objectives import TrainingData, make_objective
from matcher.siamese.recipes import make_recipe
from matcher.siamese.trainer import Trainer

FIELDS, JOBS, RESUMES, WIDTH = 8, 96, 160, 24


def field_data():
    random = np.random.default_rng(0)

    def documents(count):
        fields = random.normal(size=(FIELDS, WIDTH))
        noises = [0.3 * random.normal(size=(random.integers(1, 6), WIDTH)) for _ in range(count)]
        return Documents.of([np.float16(fields[number % FIELDS] + noise) for number, noise in enumerate(noises)])

    rows = []
    for job in range(JOBS):
        split = "train" if job < 64 else "validation" if job < 80 else "test"
        matches = random.choice(np.arange(job % FIELDS, RESUMES, FIELDS), 3, replace=False)
        others = random.choice([r for r in range(RESUMES) if r % FIELDS != job % FIELDS], 4, replace=False)
        rows += [(job, r, gain, split) for r, gain in zip([*matches, *others], [2, 1, 1, 0, 0, 0, 0], strict=True)]
    outcomes = pd.DataFrame(rows, columns=["job", "resume", "gain", "split"])
    return TrainingData(documents(JOBS), documents(RESUMES), outcomes, np.zeros(WIDTH, np.float32))


def make_trainer(head, recipe, device="cpu", **changes):
    small = {"hidden_size": 32, "feedforward_size": 64, "batch_size": 64, "learning_rate": 0.01, "patience": 0}
    return Trainer(head, make_objective(field_data(), make_recipe(recipe, small | {"epochs": 25} | changes), device))


def train(trainer):
    while not trainer.finished:
        trainer.train_epoch()
    return trainer
