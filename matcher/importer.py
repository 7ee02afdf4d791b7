"""An import from end to end: read the files, work out what they mean, store that, and take it back."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field

from matcher.demo.loading import by_id_only, delete_sample, delete_sample_runs, replaces_sample
from matcher.errors import MatcherError
from matcher.intake.delivery import Contents, Delivery, Spool, receive
from matcher.intake.documents import Document
from matcher.intake.linking.conflicts import Answers, ConflictError
from matcher.intake.linking.files import link
from matcher.intake.linking.gathering import gather
from matcher.intake.records import advert_record, digest
from matcher.intake.sources import Problem, Source
from matcher.intake.tables.mappings import Mappings
from matcher.intake.tables.stages import Stages
from matcher.progress import Progress, silent
from matcher.store.database import Database
from matcher.store.desks import save_advert
from matcher.store.events import now
from matcher.store.export_columns import column_uses, load_mappings, set_use
from matcher.store.imports import undo
from matcher.store.imports.held_records import load_held_records, read_before
from matcher.store.imports.planning import Plan, resumes_to_read
from matcher.store.imports.report import ImportReport
from matcher.store.imports.writing import write_import
from matcher.store.settings import read_revision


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
    answers: Answers = field(default_factory=Answers)


@dataclass(frozen=True)
class Importer:
    """The steps of an import, apart, so that a screen can show and correct what lies between them."""

    database: Database

    def mappings(self, corrections: Mappings | None = None) -> Mappings:
        """Return the remembered mappings with some corrections on top."""
        return load_mappings(self.database) | (corrections or Mappings())

    def column_uses(self) -> dict[str, str]:
        """Say what each stored column of the exports is for: 'keep', 'other', 'demographic' or 'ignore'."""
        return column_uses(self.database)

    def set_column_use(self, header: str, use: str) -> None:
        """Change that, for the cells that are stored and for later imports."""
        set_use(self.database, header, use)

    def read(
        self,
        found: Iterable[Source | Problem],
        mappings: Mappings | None = None,
        progress: Progress = silent,
        documents: dict[str, Document] | None = None,
    ) -> Delivery:
        """Read the files, storing nothing. `documents` gathers what has been read, by digest, to read none twice."""
        read = {} if documents is None else documents

        def already_read(file_digest: str) -> Document | None:
            return read.get(file_digest) or read_before(self.database, file_digest)

        spool = Spool(self.database.path.parent)
        delivery = receive(found, self.mappings(mappings), spool, already_read, progress)
        read |= {file.digest: file.content for file in delivery.files if isinstance(file.content, Document)}
        return delivery

    def preview(self, delivery: Delivery, options: ImportOptions, progress: Progress = silent) -> ImportReport:
        """Say what storing a delivery would do, and list its conflicts."""
        draft = _Draft(self.database, delivery, delivery.contents(self.mappings(options.mappings)), options)
        draft.read_resumes(progress)
        with self.database.transaction() as connection:
            return draft.plan(connection).report

    def store(self, delivery: Delivery, options: ImportOptions, progress: Progress = silent) -> ImportReport:
        """Store a delivery, whole or not at all, and remember its mappings."""
        contents = delivery.contents(self.mappings(options.mappings))
        draft = _Draft(self.database, delivery, contents, options)
        draft.check_answers()
        draft.read_resumes(progress)
        progress("Saving", 0, 1)
        if draft.replaces_sample:
            delete_sample_runs(self.database)
        with self.database.locks.named("import"), self.database.transaction(write=True) as connection:
            plan = draft.plan(connection)
            draft.check_answers()
            delivery.readings.clear()
            if draft.replaces_sample:
                delete_sample(connection)
            # Another tab may have said meanwhile what a column is for.
            mappings = delivery.contents(self.mappings(options.mappings)).mappings
            write_import(connection, plan, mappings, contents.files, delivery.spool)
        return plan.report

    def last(self) -> undo.LastImport | None:
        """Return the import that can be undone, if there is one."""
        return undo.last_import(self.database)

    def preview_undo(self) -> undo.Undoing:
        """Say what undoing it would remove, put back and keep."""
        return undo.preview_undo(self.database)

    def save_job(self, advert: str, job_id: str | None = None) -> str:
        """Create or edit a job from its advert, title first. No later import overwrites its text."""
        record = advert_record(advert)
        job_id = job_id or f"job-{digest(record['text'] + now())[:6]}"
        save_advert(self.database, job_id, record["title"], record["text"].removeprefix(record["title"]))
        return job_id


class _Draft:
    """A delivery's records. They are worked out again if the workspace changes while its résumés are read."""

    def __init__(self, database: Database, delivery: Delivery, contents: Contents, options: ImportOptions) -> None:
        self._readings, self._contents, self._options = delivery.readings, contents, options
        with database.transaction() as connection:
            self._gather(connection)
            self._unread = list(resumes_to_read(connection, self._batch))

    def read_resumes(self, progress: Progress) -> None:
        """Do the slow part, with no transaction open."""
        self._readings.prepare(self._unread, progress)

    def check_answers(self) -> None:
        """Refuse to go on while it is not known who is who."""
        if unanswered := self._batch.conflicts.unanswered():
            raise ConflictError(unanswered)

    def plan(self, connection: sqlite3.Connection) -> Plan:
        """Return the changes to the workspace as a transaction sees it."""
        if read_revision(connection) != self._revision:
            self._gather(connection)
        options, stages = self._options, Stages(self._contents.mappings.stages)
        return Plan(connection, self._batch, self._readings, stages, options.test_set, options.restore_erased)

    def _gather(self, connection: sqlite3.Connection) -> None:
        options = self._options
        known = by_id_only(connection, load_held_records(connection, with_erased=not options.restore_erased))
        batch = gather(self._contents, known, options.job, options.answers)
        link(batch, self._contents.files, known, options.job, options.adverts)
        if not (batch.jobs or batch.candidates or batch.erased_files):
            why = [str(problem) for problem, _ in batch.problems] or batch.notes
            raise MatcherError(f"There is nothing to import. {' '.join(why[:3])}".strip())
        self._batch, self._revision = batch, read_revision(connection)
        self.replaces_sample = replaces_sample(connection, known, batch)
