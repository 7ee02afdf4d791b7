"""The public API. The screens, the command line and scripts all come through here."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from matcher.analysis.evaluation import Evaluation, evaluate
from matcher.analysis.holdout import hold_out
from matcher.analysis.projections import Maps
from matcher.demo.loading import holds_sample, load_sample, make_way
from matcher.encoding.embedder import Embedder
from matcher.hardware import Device, choose_device
from matcher.intake.batch import Batch, gather
from matcher.intake.decoding import decode
from matcher.intake.records import advert_record
from matcher.intake.tables import read_file, read_table
from matcher.progress import Progress, silent
from matcher.ranking.choices import Choice, choose
from matcher.ranking.rankers import Rankers
from matcher.ranking.shortlists import shortlists
from matcher.siamese.recipes import DEFAULT_RECIPE, HEADS, make_recipe
from matcher.store.corpus import Candidate, Corpus, Job, Status, current_revision, load_candidate, load_corpus
from matcher.store.database import Database
from matcher.store.importing import ImportReport, store_batch
from matcher.store.location import default_home
from matcher.store.runs import Run, Runs
from matcher.store.settings import get_setting, put_setting
from matcher.tasks.queue import Tasks
from matcher.training.requests import check_training, resume_training, start_training

PathLike = str | os.PathLike[str]


class Workspace:
    """A folder of jobs, candidates, outcomes and trained runs. Bad input raises `MatcherError`."""

    def __init__(self, home: PathLike | None = None) -> None:
        self.home = Path(home or default_home()).expanduser().resolve()
        self.database = Database(self.home)
        self.tasks = Tasks(self.database)
        self._runs = Runs(self.database)
        self._cached: Rankers | None = None

    @property
    def corpus(self) -> Corpus:
        """The jobs, candidates and applications as they stand now."""
        return self._rankers.corpus

    @property
    def _rankers(self) -> Rankers:
        if self._cached is None or self._cached.corpus.revision != current_revision(self.database):
            self._cached = Rankers(self.database, load_corpus(self.database))
        return self._cached

    def version(self) -> tuple[object, ...]:
        """Return a value that changes whenever a ranking or a comparison might."""
        return self.corpus.revision, self._choose("best").key, *(run.run_id for run in self._runs.finished())

    # Importing

    def import_files(self, *paths: PathLike, test_set: bool = False, progress: Progress = silent) -> ImportReport:
        """Import tables, whole or not at all. With `test_set`, their outcomes are kept out of training."""
        files = ((Path(path).name, read_file(Path(path))) for path in paths)
        return self.import_batch(self.read(files), test_set=test_set, progress=progress)

    def read(self, files: Iterable[tuple[str, bytes]]) -> Batch:
        """Check the contents of some named files and return what is in them, storing nothing."""
        return gather(read_table(name, content) for name, content in files)

    def import_batch(self, batch: Batch, *, test_set: bool = False, progress: Progress = silent) -> ImportReport:
        """Store what `read` returned."""
        replace = make_way(self.database, self.corpus, batch)
        return store_batch(self.database, batch, test_set=test_set, progress=progress, replace=replace)

    def load_demo(self, progress: Progress = silent) -> ImportReport:
        """Import the fictional sample company into an empty workspace."""
        return load_sample(self.database, self.corpus, progress)

    def is_demo(self) -> bool:
        """Tell whether the workspace holds the fictional sample company."""
        return holds_sample(self.database, self.corpus)

    def embed(self, recipe: str | None = None, *, ranker: str | None = None, progress: Progress = silent) -> int:
        """Embed what a recipe lacks, or else what the ranker does, and return how many texts that was."""
        encoding = make_recipe(recipe).encoding if recipe else self._choose(ranker).encoding
        return Embedder(self.database, encoding or make_recipe().encoding, progress).embed(self.corpus.texts())

    def unembedded(self, ranker: str | None = None) -> int:
        """Count the texts that a ranker has yet to have embedded."""
        return self._rankers.unembedded(self._choose(ranker).encoding)

    def status(self) -> Status:
        """Count what the workspace holds."""
        return self.corpus.status()

    def candidate(self, candidate_id: str) -> Candidate:
        """Return one person, with the résumé as imported and as the rankers read it."""
        return load_candidate(self.database, candidate_id)

    # Training

    def train(
        self,
        heads: Sequence[str] = tuple(HEADS),
        recipe: str = DEFAULT_RECIPE,
        settings: Mapping[str, Any] | None = None,
        *,
        device: str | None = None,
        resume: str | None = None,
        progress: Progress = silent,
    ) -> list[Run]:
        """Train heads under a recipe with some settings changed, or `resume` a stopped run and its fellows."""
        if resume:
            return resume_training(self._rankers, resume, device, progress)
        return start_training(self._rankers, heads, make_recipe(recipe, settings), device, progress)

    def train_in_background(self, heads: Sequence[str], recipe: str, settings: Mapping[str, Any]) -> None:
        """Refuse at once what `train` would refuse, and hand the rest to a worker."""
        check_training(self.corpus, heads, make_recipe(recipe, settings))
        self.tasks.submit("train", heads=list(heads), recipe=recipe, settings=dict(settings))

    def device(self) -> Device:
        """Return the device that work runs on, with advice if a graphics card is going unused."""
        return choose_device()

    def runs(self) -> list[Run]:
        """Return every run, the newest training first."""
        return self._runs.all()

    def delete_run(self, run_id: str) -> None:
        """Remove a run for good."""
        self._runs.delete(run_id)

    # Ranking

    def ranker(self) -> str:
        """Return the ranker that is used when none is named: the chosen run while it exists, or else best."""
        chosen = get_setting(self.database, "ranker", "best")
        return chosen if chosen in self.rankers() else "best"

    def rankers(self) -> list[str]:
        """Name the rankers that can be used now."""
        return ["best", "keywords", "backbone", *(run.run_id for run in self._runs.finished())]

    def use_ranker(self, ranker: str) -> None:
        """Choose the ranker that is used when none is named."""
        put_setting(self.database, "ranker", self._choose(ranker).name)

    def advert(self, text: str, job_id: str = "pasted") -> Job:
        """Make a job to rank for without storing it. The first line is its title."""
        return Job(job_id, **advert_record(text))

    def advert_file(self, path: PathLike) -> Job:
        """Make such a job from a text or HTML file."""
        path = Path(path)
        return self.advert(decode(path.name, read_file(path)), path.stem)

    def rank(
        self,
        job: str | Job | None = None,
        *,
        pool: str | None = None,
        top: int = 0,
        ranker: str | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Rank for a job's ID, for an `advert`, or with None for every job.

        `pool` is 'applicants' or 'all'; by default the applicants of a stored job. `top=0` means everyone.
        """
        return shortlists(self._rankers, self._choose(ranker), job, pool, top, progress)

    def _choose(self, ranker: str | None) -> Choice:
        return choose(ranker or self.ranker(), self._runs.finished())

    # Comparing

    def evaluate(self, run_id: str | None = None, progress: Progress = silent) -> Evaluation:
        """Compare the rankers on a run's test set; by default the latest that holds out whole jobs."""
        rankers = self._rankers
        return evaluate(rankers, hold_out(rankers.corpus, self._runs.finished(), run_id), progress)

    def project(
        self, run_id: str, method: str = "tsne", scope: str = "all", progress: Progress = silent
    ) -> pd.DataFrame:
        """Return a map of a run's triplets, working it out unless it is cached."""
        return Maps(self.database, self.corpus).draw(self._choose(run_id), method, scope, progress)

    def cached_projection(self, run_id: str, method: str, scope: str) -> pd.DataFrame | None:
        """Return such a map only if it is cached."""
        return Maps(self.database, self.corpus).cached(run_id, method, scope)
