"""The public API. The screens, the command line and scripts all come through here."""

import os
from collections.abc import Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import pandas as pd

from matcher.analysis.evaluation import Evaluation, evaluate
from matcher.analysis.holdout import hold_out
from matcher.analysis.projections import Maps
from matcher.demo.loading import holds_sample, sample_delivery
from matcher.encoding.preparing import prepare
from matcher.hardware import Device, choose_device
from matcher.importer import Importer, ImportOptions
from matcher.intake.adverts import advert_in
from matcher.intake.linking.conflicts import SAME, Answers
from matcher.intake.records import advert_record
from matcher.intake.sources import walk
from matcher.intake.tables.mappings import Mappings, read_mappings
from matcher.oversight.api import Oversight
from matcher.progress import Progress, silent
from matcher.ranking.choices import BUILT_IN, Choice, choose
from matcher.ranking.rankers import Rankers
from matcher.review.desk import Desk
from matcher.review.directory import Directory
from matcher.review.filters import Filters
from matcher.review.lists import ranked, search
from matcher.siamese.recipes import DEFAULT_RECIPE, HEADS, make_recipe
from matcher.store.attention import Status, dismiss_problems, load_status, needing_attention
from matcher.store.corpus import Corpus, Job, current_revision, load_corpus
from matcher.store.database import Database
from matcher.store.desks import job_overview
from matcher.store.imports.report import ImportReport
from matcher.store.imports.undo import Undoing, undo_import
from matcher.store.location import find_home
from matcher.store.moving import move_to_local_folder, reason_to_move
from matcher.store.privacy.removal import delete_job, describe_job
from matcher.store.privacy.wiping import finish_wiping
from matcher.store.runs import Run, Runs
from matcher.store.settings import REMOVALS, get_setting, put_setting
from matcher.tasks.queue import Tasks
from matcher.training.requests import Trainings, under_way

PathLike = str | os.PathLike[str]


class Workspace:
    """A folder of jobs, candidates, outcomes and trained runs. Bad input raises `MatcherError`."""

    def __init__(self, home: PathLike | None = None) -> None:
        self.home = find_home(home)
        self.database = Database(self.home)
        self.tasks = Tasks(self.database)
        self.importer = Importer(self.database)
        self.oversight = Oversight(self.database, self._rankers)
        self._runs = Runs(self.database)
        self._cached: Rankers | None = None
        finish_wiping(self.database)

    @property
    def corpus(self) -> Corpus:
        """The jobs, candidates and applications as they stand now."""
        return self._rankers().corpus

    @property
    def people(self) -> Directory:
        """Look people up, find their like, and merge their duplicates."""
        return Directory(self._rankers, self._runs.finished())

    def desk(self, job: str | Job) -> Desk:
        """Return the requirements, decisions and hand-over of a stored job, or of an `advert`."""
        opened = self.corpus.job(job) if isinstance(job, str) else job
        return Desk(self._rankers, self._choose("best"), opened, stored=isinstance(job, str))

    def removals(self) -> int:
        """Return a number that grows whenever records are deleted or merged, so that no old copy is shown."""
        return int(get_setting(self.database, REMOVALS, "0"))

    def version(self) -> tuple[object, ...]:
        """Return a value that changes whenever a ranking or a comparison might."""
        finished = self._runs.finished()
        return self.corpus.revision, choose("best", finished).key, *(run.run_id for run in finished)

    def reason_to_move(self) -> str:
        """Name the synced or network place that the workspace lies in, such as 'OneDrive', unless it was chosen."""
        return reason_to_move(self.home)

    def move(self) -> "Workspace":
        """Move the workspace from there to the local folder for user data, and return it. This object is then spent."""
        return Workspace(move_to_local_folder(self.database))

    # Importing

    def import_files(
        self,
        *paths: PathLike,
        mappings: Mappings | PathLike | None = None,
        job: str | None = None,
        adverts: bool = False,
        test_set: bool = False,
        restore_erased: bool = False,
        conflicts: str | None = None,
        same: Sequence[str] = (),
        preview: bool = False,
        progress: Progress = silent,
    ) -> ImportReport:
        """Import tables, CVs, folders and ZIPs, whole or not at all. The options are those of `matcher import`."""
        if not isinstance(mappings, Mappings):
            mappings = read_mappings(Path(mappings)) if mappings else Mappings()
        answers = Answers(dict.fromkeys(same, SAME), default=conflicts)
        options = ImportOptions(mappings, job, adverts, test_set, restore_erased, answers)
        delivery = self.importer.read(walk(map(Path, paths)), mappings, progress)
        return (self.importer.preview if preview else self.importer.store)(delivery, options, progress)

    def undo_import(self, revision: int | None = None) -> Undoing:
        """Undo the last import, keeping whatever has been decided since; with `revision`, only that very import."""
        return undo_import(self.database, revision)

    def describe_job(self, job_id: str) -> str:
        """Name a job, and all that deleting it would remove."""
        return describe_job(self.database, job_id)

    def delete_job(self, job_id: str) -> None:
        """Delete a job for good, with its applications, decisions and notes. The people stay."""
        delete_job(self.database, job_id)

    def load_demo(self, progress: Progress = silent) -> ImportReport:
        """Import the fictional sample company into an empty workspace."""
        return self.importer.store(sample_delivery(self.database, self.corpus), ImportOptions(), progress)

    def is_demo(self) -> bool:
        """Tell whether the workspace holds the fictional sample company."""
        return holds_sample(self.database, self.corpus)

    def status(self) -> Status:
        """Count what the workspace holds."""
        return load_status(self.database, self.corpus)

    def attention(self) -> pd.DataFrame:
        """List what needs attention, each with its reason and a way to fix it."""
        return needing_attention(self.database, self.corpus)

    def dismiss_problems(self) -> None:
        """Stop listing the files that gave trouble."""
        dismiss_problems(self.database)

    def jobs(self) -> pd.DataFrame:
        """List the jobs by ID with their counts of applicants, those with unread ones first."""
        return job_overview(self.database, self.corpus)

    def embed(self, recipe: str | None = None, *, ranker: str | None = None, progress: Progress = silent) -> int:
        """Embed what a recipe lacks, or else what a ranker does, and return how many texts that was."""
        encoding = make_recipe(recipe).encoding if recipe else self._choose(ranker).encoding
        return prepare(self.database, lambda: self.corpus, encoding or make_recipe().encoding, progress)

    def unembedded(self, ranker: str | None = None) -> set[str]:
        """Return the digests of the texts that a ranker has yet to have embedded."""
        encoding = self._choose(ranker).encoding
        return self._rankers().missing(encoding) if encoding else set()

    # Training

    def train(
        self,
        heads: Sequence[str] = tuple(HEADS),
        recipe: str = DEFAULT_RECIPE,
        settings: Mapping[str, Any] | None = None,
        *,
        warm: bool = False,
        resume: str | None = None,
        device: str | None = None,
        progress: Progress = silent,
    ) -> list[Run]:
        """Train heads with some settings changed, `warm` from the last run; or `resume` a stopped run."""
        with under_way(self.database, lambda: self.corpus) as trainings:
            if resume:
                return trainings.resume(resume, device, progress)
            return trainings.start(heads, trainings.plan(heads, recipe, settings or {}, warm), device, progress)

    def train_in_background(
        self, heads: Sequence[str], recipe: str, settings: Mapping[str, Any], warm: bool = False
    ) -> None:
        """Refuse at once what `train` would refuse, and hand the rest to a worker."""
        Trainings(self.database, self.corpus).plan(heads, recipe, settings, warm)
        self.tasks.submit("train", heads=list(heads), recipe=recipe, settings=dict(settings), warm=warm)

    def training_advice(self) -> str:
        """Say why it is time to train, or nothing if it is not."""
        return Trainings(self.database, self.corpus).advice()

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
        return chosen if chosen in BUILT_IN or chosen in self.rankers() else "best"

    def rankers(self) -> list[str]:
        """Name the rankers that can be used now."""
        return [*BUILT_IN, *(run.run_id for run in self._runs.finished())]

    def use_ranker(self, ranker: str) -> None:
        """Choose the ranker that is used when none is named."""
        put_setting(self.database, "ranker", self._choose(ranker).name)

    def is_blind(self) -> bool:
        """Tell whether the screens hide who people are."""
        return bool(get_setting(self.database, "blind", ""))

    def set_blind(self, blind: bool) -> None:
        """Turn blind review on or off, for every tab and until it is changed."""
        put_setting(self.database, "blind", "yes" * blind)

    def advert(self, text: str, job_id: str = "pasted") -> Job:
        """Make a job to rank for without storing it. The first line is its title."""
        return Job(job_id, **advert_record(text))

    def advert_file(self, path: PathLike) -> Job:
        """Make such a job from a document."""
        return self.advert(advert_in(Path(path)), Path(path).stem)

    def rank(
        self,
        job: str | Job | None = None,
        *,
        pool: str | None = None,
        top: int = 0,
        ranker: str | None = None,
        filters: Filters | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Rank for a job's ID, for an `advert`, or with None for every job. `top=0` means everyone.

        `pool` is 'applicants', 'others' or 'all'; by default a stored job's applicants, and everyone for an advert.
        """
        return ranked(self._rankers(), self._choose(ranker), job, pool, top, filters or Filters(), progress)

    def search(self, query: str, top: int = 20, progress: Progress = silent) -> pd.DataFrame:
        """Find people by name, email or ID, and then by what their résumés say."""
        return search(self.people, self._choose("best"), query, top, progress)

    # Comparing

    def evaluate(self, run_id: str | None = None, progress: Progress = silent) -> Evaluation:
        """Compare the rankers on a run's test set; by default the latest that holds out whole jobs."""
        rankers, finished = self._rankers(), self._runs.finished()
        key = "evaluation", run_id, *(run.run_id for run in finished)
        kept = rankers.once(key, lambda: evaluate(rankers, hold_out(rankers.corpus, finished, run_id), progress))
        return deepcopy(kept)

    def project(
        self, run_id: str, method: str = "tsne", scope: str = "all", progress: Progress = silent
    ) -> pd.DataFrame:
        """Return a map of a run's triplets, working it out unless it is cached."""
        return Maps(self.database, self.corpus).draw(self._choose(run_id), method, scope, progress)

    def cached_projection(self, run_id: str, method: str, scope: str) -> pd.DataFrame | None:
        """Return such a map only if it is cached."""
        return Maps(self.database, self.corpus).cached(run_id, method, scope)

    def _choose(self, ranker: str | None) -> Choice:
        return choose(ranker or self.ranker(), self._runs.finished())

    def _rankers(self) -> Rankers:
        if self._cached is None or self._cached.corpus.revision != current_revision(self.database):
            self._cached = Rankers(self.database, load_corpus(self.database))
        return self._cached
