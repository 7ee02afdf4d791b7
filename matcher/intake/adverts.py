"""Read one job advert that is not being imported."""

from pathlib import Path

from matcher.errors import MatcherError
from matcher.intake.documents import read_documents
from matcher.intake.sources import Problem, Source, suffix_of, walk


def advert_in(path: Path) -> str:
    """Return the text of a document of any supported kind."""
    found = next(walk([path]), None) if not path.is_dir() else None
    if found is None:
        raise MatcherError(f"{path} must be one file that holds a job advert.")
    if isinstance(found, Source):
        ((_, read),) = read_documents([found if suffix_of(found.path) else Source(f"{found.path}.txt", found.content)])
        if not isinstance(read, Problem):
            return read.text
        found = read
    raise MatcherError(f"{path.name} cannot be read. {found.reason} {found.fix}")
