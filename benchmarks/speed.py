"""Time the product beside the paper's literal method: python -m benchmarks.speed EXPORT

EXPORT is a table in the paper's layout. A sample of it is really embedded; random vectors stand in for the rest.
"""

import argparse
import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.manifold import TSNE, trustworthiness

from benchmarks import literal
from benchmarks.stand_ins import fill_vectors, random_backbone
from benchmarks.timing import command, report, timed
from matcher import Workspace
from matcher.analysis.projections import flatten
from matcher.arrays import unit
from matcher.encoding.embedder import Embedder
from matcher.encoding.terms import count_stored
from matcher.progress import silent
from matcher.ranking.choices import choose
from matcher.siamese.objectives import Objective
from matcher.siamese.recipes import HEADS, make_recipe
from matcher.siamese.trainer import Trainer
from matcher.store.corpus import load_texts
from matcher.training.blending import SIGNALS
from matcher.training.dataset import split_outcomes
from matcher.training.session import Session

SAMPLE, ROUNDS = 128, 4
PARTS = ("first", "embedding", "epochs", "training", "ranking", "tsne", "commands", "screens")


@dataclass
class Bench:
    """Each public method is one part of the benchmark."""

    export: Path
    workspace: Workspace
    offline: bool
    first_seconds: float = 0
    literal_epochs: float = 0

    def first(self) -> None:
        self.first_seconds = command("import", self.export, "--no-embed")
        self.first_seconds += command("rank", "--job", self._job())

    def embedding(self) -> None:
        database, corpus, device = self.workspace.database, self.workspace.corpus, self.workspace.device().name
        count = SAMPLE if device == "cpu" else 20 * SAMPLE
        paper, tuned = make_recipe("paper"), make_recipe("tuned")
        missing = Embedder(database, tuned.encoding).missing(corpus.candidates["digest"])
        warm_up, *sample = sorted(missing)[: count + 1]
        texts = list(load_texts(database, sample).values())
        if self.offline:
            paper, tuned = (
                replace(r, backbone=random_backbone(r.name, texts, self.workspace.home / r.name))
                for r in (paper, tuned)
            )
        baseline = len(texts) / literal.embedding_rate(SentenceTransformer(paper.backbone, device=device), texts)
        embedder = Embedder(database, tuned.encoding)
        embedder.embed([warm_up])
        report(f"Embedding {len(texts)} résumés", timed(lambda: embedder.embed(sample)), baseline)
        if self.first_seconds:
            report(
                "From a new export to one job's shortlist",
                self.first_seconds,
                baseline / len(texts) * len(set(corpus.digests())),
            )

    def epochs(self) -> None:
        paper, tuned = self._objective("paper"), self._objective("tuned")
        blocks = [
            literal.padded(side, paper.data.padding, paper.device) for side in (paper.data.jobs, paper.data.resumes)
        ]
        for head in HEADS:
            random = np.random.default_rng([paper.recipe.seed, 0])  # as the trainer draws its first epoch
            triplets = paper.samplers["train"].draw(random)
            order = random.permutation(len(triplets.jobs))
            trainers, rounds = [Trainer(head, paper), Trainer(head, tuned)], []
            for _ in range(ROUNDS):  # in turns, so that a busy spell of the machine falls on both sides
                seconds, loss = literal.epoch(Trainer(head, paper).head, *blocks, triplets, order)
                rounds.append([seconds, *(timed(trainer.train_epoch) for trainer in trainers)])
            baseline, *ours = np.min(rounds, axis=0)
            self.literal_epochs += baseline
            note = f"{len(order):,} triplets; loss {trainers[0].history[1]['train_loss']:.4f} against {loss:.4f}"
            report(f"Epoch, paper recipe, {head}", ours[0], baseline, note)
            report(f"Epoch, tuned recipe, {head}", ours[1], baseline)

    def training(self) -> None:
        self._fill("tuned")
        seconds = command("train", "--set", "patience=0")  # random outcomes would stop it early
        report("Three tuned heads for all their epochs, and the blend", seconds, 5 * self.literal_epochs)

    def ranking(self) -> None:
        self._fill("tuned")
        rankers, job = self.workspace._rankers(), self.workspace.corpus.job(self._job())
        for name, parts in {"untrained": SIGNALS[:4], "with every part": [*SIGNALS, "heads"]}.items():
            best = replace(choose("best", self.workspace.runs()), weights=dict.fromkeys(parts, 1.0))
            blend = rankers.blend(best, rankers.corpus.outcomes)
            vectors = blend.texts.resumes
            scan = timed(lambda: np.argpartition(-(vectors @ vectors[0]), 20), 21)  # noqa: B023
            seconds = timed(lambda: np.argpartition(-blend.scores(job), 20), 21)  # noqa: B023
            report(
                f"Ranking {len(vectors):,}, {name}", seconds, note=f"{seconds / scan:.1f} bare scans of {scan:.4f} s"
            )

    def tsne(self) -> None:
        random = np.random.default_rng(0)
        points = unit(
            random.normal(size=(30, 12)).repeat(100, 0) + 0.7 * random.normal(size=(3000, 12))
        ) @ random.normal(size=(12, 256))
        maps = []
        seconds = [
            timed(lambda draw=draw: maps.append(draw(points)))
            for draw in (lambda p: flatten(p, "tsne"), TSNE().fit_transform)
        ]
        report(
            "t-SNE of 3,000 points",
            *seconds,
            "trustworthiness {:.4f} against {:.4f}".format(*(trustworthiness(points, m) for m in maps)),
        )

    def commands(self) -> None:
        self._fill("tuned")
        job, person, out = self._job(), self.workspace.corpus.candidates.index[-1], self.workspace.home
        command("status")
        command("show", person)
        command("rank", "--job", job)
        command("rank", "--job", job, "--pool", "all", "--must", "Excel", "--min-years", 5)
        command("evaluate")
        command("export", "--job", job, out / "report.html")
        command("erase", person, "--yes")

    def screens(self) -> None:
        from benchmarks import screens  # needs a browser, which a GPU server may lack

        self._fill("tuned")
        for row in screens.measure(self._job()):
            report(*row)

    def _job(self) -> str:
        return str(self.workspace.corpus.applications["job_id"].iloc[0])

    def _fill(self, recipe: str) -> None:
        fill_vectors(self.workspace, recipe)
        count_stored(self.workspace.database, self.workspace.corpus.digests())

    def _objective(self, name: str) -> Objective:
        self._fill(name)
        corpus, recipe = self.workspace.corpus, make_recipe(name)
        session = Session(self.workspace.database, corpus, self.workspace.device(), silent, conclude=lambda _: None)
        return session._objective(split_outcomes(corpus, recipe, corpus.outcomes), recipe)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--offline", action="store_true", help="embed with untrained backbones of the real shapes")
    parser.add_argument("--home", type=Path, help="keep the workspace here, for later runs of other parts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MATCHER_HOME"] = str(options.home or scratch)
        bench = Bench(options.export, Workspace(), options.offline)
        parts = [part for part in PARTS if part in options.only and not (options.offline and part == "first")]
        if "first" not in parts and bench.workspace.corpus.candidates.empty:
            bench.workspace.import_files(options.export)
        print(f"{bench.workspace.device().description}\n{'':<54}{'Matcher':>12}{'baseline':>12}")
        for part in parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
