"""Read a whole workspace, in the order that the user needs it."""

from collections.abc import Callable

from matcher.encoding.embedder import Embedder
from matcher.encoding.segments import Encoding
from matcher.encoding.terms import count_stored
from matcher.progress import Progress
from matcher.store.corpus import Corpus
from matcher.store.database import Database
from matcher.store.settings import get_setting

OPEN_JOB = "open_job"


def prepare(database: Database, current: Callable[[], Corpus], encoding: Encoding, progress: Progress) -> int:
    """Embed and count what is missing, and return how many texts were embedded. The open job always goes first."""

    def of_open_job() -> list[str]:
        corpus, job_id = current(), get_setting(database, OPEN_JOB, "")
        people = corpus.candidates["digest"].reindex(corpus.applicants(job_id).index)
        return [*corpus.jobs["digest"].reindex([job_id]).dropna(), *people.dropna()]

    digests = current().digests()
    embedded = Embedder(database, encoding, progress).embed(digests, of_open_job)
    count_stored(database, digests, progress)
    return embedded
