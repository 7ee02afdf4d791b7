"""Read résumés for ranking: without their markup, and without all that identifies the person."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from matcher.intake.attachments import is_attachment, shows_career
from matcher.intake.cleaning import plain_text
from matcher.intake.records import Fields, digest, readable
from matcher.intake.redaction import find_emails, find_name, find_phone, redact
from matcher.intake.redaction.lines import YEAR
from matcher.intake.workers import shared_pool
from matcher.progress import Progress, silent

PARALLEL_FROM, AT_ONCE = 500, 1000


@dataclass(frozen=True)
class Resume:
    """A table's cell, or the text of some `files`, by their digests."""

    content: str
    sent_on: str = ""
    hidden: str = ""
    files: tuple[str, ...] = ()
    is_attachment: bool = False
    is_cell: bool = False

    @cached_property
    def source(self) -> str:
        """A digest by which the same résumé is known again without reading it."""
        return digest(f"{self.content}\0{self.hidden}")


@dataclass(frozen=True)
class Reading:
    """A résumé as plain text, what the rankers read of it, and the contact details that it gives."""

    resume: str
    ranked: Fields
    contact: Fields
    year: str
    shows_career: bool
    is_attachment: bool


class Readings:
    """The résumés of one import. Reading is the slow part, so a preview and the import itself share it."""

    def __init__(self) -> None:
        self._done: dict[tuple[str, str], Reading] = {}

    def get(self, resume: Resume, name: str) -> Reading:
        """Return a résumé as read for the person of a name, which may be empty."""
        if (resume.source, name) not in self._done:
            self._done[resume.source, name] = read_resume(resume, name)
        return self._done[resume.source, name]

    def prepare(self, wanted: Iterable[tuple[Resume, str]], progress: Progress = silent) -> None:
        """Read many ahead of `get`, on every core."""
        missing = {(resume.source, name): (resume, name) for resume, name in wanted}
        missing = {key: pair for key, pair in missing.items() if key not in self._done}
        readings = _read_all(list(missing.values()))
        for done, (key, reading) in enumerate(zip(missing, readings, strict=True)):
            self._done[key] = reading
            progress("Reading résumés", done, len(missing))

    def clear(self) -> None:
        """Let go of the texts."""
        self._done.clear()


def read_resume(resume: Resume, name: str) -> Reading:
    """Clean and redact one résumé."""
    plain = plain_text(resume.content) if resume.is_cell else resume.content
    name = name or find_name(plain)
    text = redact(plain, name)
    is_other = is_attachment("", plain) if resume.is_cell else resume.is_attachment
    details = {"email": next(iter(find_emails(plain)), ""), "phone": find_phone(plain)}
    return Reading(
        plain,
        ranked=readable(text if any(map(str.isalnum, text)) else ""),
        contact={"name": name} | ({} if is_other else details),  # a letter's may be a referee's
        year=latest_year(plain),
        shows_career=shows_career(plain),
        is_attachment=is_other,
    )


def latest_year(text: str) -> str:
    """Return the latest year that a résumé mentions and that has come. It was written no earlier."""
    this_year = str(date.today().year)
    return max((year for year in YEAR.findall(text) if year <= this_year), default="")


def _read_all(wanted: list[tuple[Resume, str]]) -> Iterator[Reading]:
    if len(wanted) < PARALLEL_FROM:
        yield from (read_resume(*pair) for pair in wanted)
        return
    workers = shared_pool()
    begun: Iterable[Reading] = ()
    for start in range(0, len(wanted), AT_ONCE):
        resumes, names = zip(*wanted[start : start + AT_ONCE], strict=True)
        # One batch ahead, so that no core waits for the next, and a stop leaves little queued.
        earlier, begun = begun, workers.map(read_resume, resumes, names, chunksize=50)
        yield from earlier
    yield from begun
