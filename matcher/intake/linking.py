"""Give every document an owner: the row that claims it, or else a candidate or a job of its own."""

from matcher.errors import MatcherError
from matcher.intake.advert_links import AdvertLinks
from matcher.intake.batch import Batch
from matcher.intake.delivery import File
from matcher.intake.documents import SUFFIXES, Document
from matcher.intake.filenames import is_letter
from matcher.intake.known import Known
from matcher.intake.owners import Owners
from matcher.intake.sources import Problem, suffix_of

CV_SUFFIXES = SUFFIXES | {".doc", ".pages", ".heic", ".wps", ".docm"}  # some are unreadable, but still somebody's CV
INVISIBLE_TEXT = "It has invisible text, which was left out of the ranking, with no penalty."


def link(batch: Batch, files: list[File], known: Known, job_id: str | None, adverts: bool) -> None:
    """Add the files to the batch. With `job_id`, the people whom no row places apply for that job."""
    if job_id is not None and job_id not in known.jobs and not batch.jobs.get(job_id):
        raise MatcherError(f"There is no job with the ID '{job_id}'; import or create it first.")
    cvs = []
    for file in AdvertLinks(batch, known).take(files, adverts, job_id):
        if isinstance(file.content, Problem) and suffix_of(file.path) not in CV_SUFFIXES:
            batch.problems.append((file.content, ""))
        else:
            cvs.append(file)
    placed = {candidate_id for _, candidate_id in batch.applications}
    for key, own_files in Owners(batch, known).assign(cvs).items():
        _attach(batch, key, own_files, known)
        if job_id is not None and key not in placed:
            batch.add_application(job_id, key, {})


def _attach(batch: Batch, key: str, files: list[File], known: Known) -> None:
    """Read a person's files as one résumé, a letter last. Text in the table goes before any file."""
    person = batch.candidates.setdefault(key, {})
    person.setdefault("origin", "file")
    in_order = sorted(files, key=lambda file: is_letter(file.path))
    documents = {file.digest: file.content for file in in_order if isinstance(file.content, Document)}
    # A letter, or only some of the files that are held, must not displace the résumé.
    is_partial = is_letter(in_order[0].path) or documents.keys() < {digest for _, digest in known.files.get(key, [])}
    if documents and "resume" not in person and not (is_partial and known.candidates.get(key, {}).get("has_resume")):
        person["document"] = "\n\n".join(document.text for document in documents.values())
        person["hidden"] = "\n".join(document.hidden for document in documents.values()).strip()
    for file in files:
        batch.files.append(("candidates", key, file))
        if isinstance(file.content, Problem):
            batch.problems.append((file.content, key))
        elif file.content.hidden:
            batch.problems.append((Problem(file.path, INVISIBLE_TEXT, "Read that text in the candidate's view."), key))
