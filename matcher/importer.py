"""An import from end to end: read the files, work out what they mean, and store that."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from matcher.demo.loading import by_id_only, make_way
from matcher.errors import MatcherError
from matcher.intake.batch import Batch
from matcher.intake.delivery import Delivery, Spool, receive
from matcher.intake.gathering import gather
from matcher.intake.linking import link
from matcher.intake.mappings import Mappings
from matcher.intake.records import advert_record, digest
from matcher.intake.sources import Problem, Source
from matcher.progress import Progress, silent
from matcher.store.corpus import load_corpus
from matcher.store.database import Database
from matcher.store.events import now
from matcher.store.importing import Import, ImportReport
from matcher.store.known import load_known, load_mappings, read_before, save_mappings


@dataclass(frozen=True)
class ImportOptions:
    """How to take a delivery."""

    mappings: Mappings = field(default_factory=Mappings)
    job: str | None = None
    """The job that people apply for, where no row says."""
    adverts: bool = False
    """Whether the documents are job adverts, not CVs."""
    test_set: bool = False
    restore_erased: bool = False


@dataclass(frozen=True)
class Importer:
    """The steps of an import, apart, so that a screen can show and correct what lies between them."""

    database: Database

    def mappings(self, corrections: Mappings | None = None) -> Mappings:
        """Return the remembered mappings with some corrections on top."""
        return load_mappings(self.database) | (corrections or Mappings())

    def read(
        self, found: Iterable[Source | Problem], mappings: Mappings | None = None, progress: Progress = silent
    ) -> Delivery:
        """Read the files, storing nothing."""
        spool = Spool(self.database.path.parent)
        return receive(found, self.mappings(mappings), spool, partial(read_before, self.database), progress)

    def preview(self, delivery: Delivery, options: ImportOptions) -> Batch:
        """Return the records that a delivery holds, storing nothing."""
        known = by_id_only(self.database, load_known(self.database))
        batch = gather(delivery, self.mappings(options.mappings), known, options.job)
        link(batch, delivery.contents(self.mappings(options.mappings)).files, known, options.job, options.adverts)
        if not batch.jobs and not batch.candidates:
            why = [f"{problem.path}: {problem.reason}" for problem, _ in batch.problems] + batch.notes
            raise MatcherError(f"There is nothing to import. {' '.join(why[:3])}".strip())
        return batch

    def store(self, delivery: Delivery, options: ImportOptions, progress: Progress = silent) -> ImportReport:
        """Store a delivery, whole or not at all, and remember its mappings."""
        with self.database.locks.named("import"):
            batch = self.preview(delivery, options)
            replacing = make_way(self.database, load_corpus(self.database), batch)
            report = Import(self.database, batch, options.test_set, options.restore_erased, replacing).store(progress)
            save_mappings(self.database, batch.mappings)
        return report

    def save_job(self, advert: str, job_id: str | None = None) -> str:
        """Create or edit a job from its advert, title first. No later import overwrites its text."""
        record = advert_record(advert)
        job_id = job_id or f"job-{digest(record['text'] + now())[:6]}"
        fields = {
            "title": record["title"],
            "description": record["text"].removeprefix(record["title"]),
            "edited": now(),
        }
        with self.database.locks.named("import"):
            Import(self.database, Batch(jobs={job_id: fields})).store(silent)
        return job_id
