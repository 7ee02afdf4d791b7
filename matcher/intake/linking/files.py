"""Give every document an owner: the row that claims it, or else a candidate or a job of its own."""

from matcher.errors import MatcherError
from matcher.intake.delivery import File
from matcher.intake.documents import Document
from matcher.intake.filenames import is_called_cv, named_stems, stem_of
from matcher.intake.linking.advert_links import AdvertLinks
from matcher.intake.linking.batch import Batch
from matcher.intake.linking.gathering import applying_today
from matcher.intake.linking.held_records import HeldRecords, Person
from matcher.intake.linking.owners import Owners
from matcher.intake.resumes import Resume, latest_year
from matcher.intake.similarity import are_versions
from matcher.intake.sources import Problem

INVISIBLE_TEXT = "It has invisible text, which was left out of the ranking, with no penalty."


def link(batch: Batch, files: list[File], known: HeldRecords, job_id: str | None, adverts: bool) -> None:
    """Add the files to the batch. With `job_id`, the people whom no row places apply for that job."""
    if job_id is not None and job_id not in known.jobs and not batch.jobs.get(job_id):
        raise MatcherError(f"There is no job with the ID '{job_id}'; import or create it first.")
    batch.paths += [file.path for file in files]
    erased = {file for file in files if known.is_erased_file(file.digest)}
    cvs = AdvertLinks(batch, known).take([file for file in files if file not in erased], adverts, job_id)
    placed = {candidate_id for _, candidate_id in batch.applications}
    for key, own_files in Owners(batch, known).assign(cvs, erased).items():
        if job_id is not None and key not in placed:
            batch.add_application(job_id, key, applying_today())
        attach(batch, key, own_files, known)


def attach(batch: Batch, key: str, files: list[File], known: HeldRecords) -> None:
    """Give a person files, and the résumés that they hold. Of one date, text in a table counts as the newest."""
    applicant, held = batch.candidates[key], known.files.get(key, [])
    applicant.files |= {file: _sent_on(file, batch, key, known) for file in files}
    is_read = known.candidates.get(key, Person(key)).has_resume
    held_digests = {digest for _, digest in held if is_read}
    resumes = [
        _joined(group, applicant.files[group[0]])
        for group in _versions(applicant.files)
        if any(file.digest not in held_digests for file in group if file.is_attachment == group[0].is_attachment)
    ]
    applicant.resumes[:0] = resumes
    readable = [file.path for file in files if file.text] + [path for path, digest in held if known.document(digest)]
    for file in files:
        if isinstance(file.content, Problem):
            is_saved_again = any(stem_of(path) == stem_of(file.path) and path != file.path for path in readable)
            batch.problems += [] if is_saved_again else [(file.content, key)]
        elif file.content.hidden:
            batch.problems.append((Problem(file.path, INVISIBLE_TEXT, "Read that text in the candidate's view."), key))


def _sent_on(file: File, batch: Batch, key: str, known: HeldRecords) -> str:
    """Return the date of the row that names a file, or else of the person's latest row in this import."""
    applicant, stem = batch.candidates[key], stem_of(file.path).casefold()
    is_awaited = all(stem_of(path).casefold() != stem for path, _ in known.files.get(key, []))
    earlier = known.candidates.get(key, Person(key)).file_names if is_awaited else {}
    dates = [day for cell, day in (earlier | applicant.file_names).items() if stem in named_stems(cell)]
    return max(dates, default=applicant.date)


def _versions(files: dict[File, str]) -> list[list[File]]:
    """Group the files that make one résumé, the oldest first. Attachments are read after the newest."""
    readable = list({file.digest: file for file in files if file.text}.values())
    cvs = [file for file in readable if not file.is_attachment]
    groups: list[list[File]] = []
    for file in sorted(cvs, key=files.__getitem__):
        if groups and not any(files[file] != files[other] or _are_rivals(file, other) for other in groups[-1]):
            groups[-1].append(file)
        else:
            groups.append([file])
    if len(groups) > 1:
        groups.sort(key=lambda group: (files[group[0]], max(latest_year(file.text) for file in group)))
    if attachments := [file for file in readable if file.is_attachment]:
        groups[-1:] = [[*(groups[-1] if groups else []), *attachments]]
    return groups


def _are_rivals(one: File, other: File) -> bool:
    """Tell two CVs from two pages or parts of one."""
    are_whole = all(is_called_cv(file.path) and file.identity.name for file in (one, other))
    return are_whole or are_versions(one.text, other.text)


def _joined(files: list[File], sent_on: str) -> Resume:
    documents = [file.content for file in files if isinstance(file.content, Document)]
    return Resume(
        "\n\n".join(document.text for document in documents),
        sent_on,
        hidden="\n".join(document.hidden for document in documents).strip(),
        files=tuple(file.digest for file in files),
        is_attachment=files[0].is_attachment,
    )
