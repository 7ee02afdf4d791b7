"""Put the sample company into a workspace, and keep it apart from real people."""

from matcher.demo.company import sample_company
from matcher.errors import MatcherError
from matcher.intake.batch import Batch, gather
from matcher.intake.tables import Table
from matcher.progress import Progress
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.importing import ImportReport, store_batch
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, put_setting

# The revision at which a workspace held the sample and nothing else. Any later import outdates it.
SAMPLE_REVISION = "sample_revision"
SAMPLE_JOB = "demo-job-01"


def load_sample(database: Database, corpus: Corpus, progress: Progress) -> ImportReport:
    """Import the sample company into a workspace that holds nothing else."""
    if len(corpus.all_jobs) + len(corpus.all_candidates) and not _holds_only_sample(database, corpus):
        raise MatcherError(
            "This workspace holds your own data, which the sample company must not mix with; "
            "set MATCHER_HOME to an empty folder to try it."
        )
    report = store_batch(database, gather([Table("sample", sample_company())]), test_set=False, progress=progress)
    put_setting(database, SAMPLE_REVISION, get_setting(database, "revision", ""))
    return report


def holds_sample(database: Database, corpus: Corpus) -> bool:
    """Tell whether any of the records are fictional."""
    return SAMPLE_JOB in corpus.all_jobs.index and bool(get_setting(database, SAMPLE_REVISION, ""))


def make_way(database: Database, corpus: Corpus, batch: Batch) -> bool:
    """Tell whether a batch should replace the sample company, and if so delete the runs that learned from it."""
    builds_on_it = (
        corpus.all_jobs.index.isin(batch.jobs).any() or corpus.all_candidates.index.isin(batch.candidates).any()
    )
    if builds_on_it or not _holds_only_sample(database, corpus):
        return False
    runs = Runs(database)
    for run in runs.all():
        runs.delete(run.run_id)
    batch.notes.append("The sample company and its runs were removed, to make way for your own data.")
    return True


def _holds_only_sample(database: Database, corpus: Corpus) -> bool:
    return get_setting(database, SAMPLE_REVISION, "") == str(corpus.revision)
