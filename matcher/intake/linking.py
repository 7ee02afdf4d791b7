"""Give every document an owner: the row that claims it, or else a candidate or a job of its own."""

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from matcher.errors import MatcherError
from matcher.intake.batch import Batch
from matcher.intake.claims import Claims, path_parts, stem_of, telling_words
from matcher.intake.delivery import File
from matcher.intake.documents import SUFFIXES, Document
from matcher.intake.known import Fields, Known
from matcher.intake.redaction import find_emails, find_name, name_key
from matcher.intake.sources import Problem, suffix_of

CV_SUFFIXES = SUFFIXES | {".doc", ".pages", ".heic", ".wps", ".docm"}  # some are unreadable, but still somebody's CV
SAME_CV = 0.5
MERGE_FIX = "If it belongs to someone in the table, merge the two, or add a column with the CV's file name."


def link(batch: Batch, files: list[File], known: Known, job_id: str | None, adverts: bool) -> None:
    """Add the files to the batch. With `job_id`, the people whom no row places apply for that job."""
    if job_id is not None and job_id not in known.jobs and not batch.jobs.get(job_id):
        raise MatcherError(f"There is no job with the ID '{job_id}'; import or create it first.")
    cvs = _link_adverts(batch, files, known, adverts)
    rows = {key: person for key, person in known.candidates.items() if person["origin"] != "file"}
    rows |= {key: rows.get(key, {}) | person for key, person in batch.candidates.items()}
    waiting = {key for key, person in rows.items() if key in batch.candidates or not person["has_resume"]}
    expecting = any(not rows[key].get("resume") for key in batch.candidates)
    earlier = _earlier_loose_files(known, cvs) if expecting else []
    claims = Claims(rows, waiting, [file.path for file in (*cvs, *earlier)])
    owners = {(path_parts(path)[-1], digest): key for key, held in known.files.items() for path, digest in held}
    owned: dict[str, list[File]] = defaultdict(list)
    loose = []
    for file in cvs:
        claimants = claims.claimants(file)
        owner = owners.get((path_parts(file.path)[-1], file.digest), "")
        if len(claimants) == 1 or owner in rows:
            owned[min(claimants) if len(claimants) == 1 else owner].append(file)
        else:
            loose.append((file, len(claimants)))
    for file in earlier:
        if len(claimants := claims.claimants(file)) == 1 and min(claimants) in waiting - owned.keys():
            owned[min(claimants)].append(file)
    for key, (file, claimed_by) in zip(_loose_ids([file for file, _ in loose], known, rows), loose, strict=True):
        owned[key].append(file)
        batch.candidates[key] = {"origin": "file"}
        if file.text and (claimed_by or expecting):
            reason = f"It could belong to {claimed_by} rows." if claimed_by else "No row of the table claims it."
            batch.problems.append((Problem(file.path, f"{reason} It became a candidate of its own.", MERGE_FIX), key))
    placed = {candidate_id for _, candidate_id in batch.applications}
    for key, own_files in owned.items():
        _attach(batch, key, own_files)
        _absorb_loose_copies(batch, key, own_files, known, owners)
        if job_id is not None and key not in placed:
            batch.applications[job_id, key] = {}


def _link_adverts(batch: Batch, files: list[File], known: Known, all_adverts: bool) -> list[File]:
    """Attach the adverts, list the files that are no documents, and return the CVs."""
    jobs = {key: job for key, job in (known.jobs | batch.jobs).items() if not job.get("description")}
    by_name = {path_parts(job["file"])[-1]: key for key, job in batch.jobs.items() if path_parts(job.get("file", ""))}
    cvs, names = [], _distinct_names(files)
    for file, name in zip(files, names, strict=True):
        is_person = name in batch.candidates or name in known.candidates
        key = by_name.get(path_parts(file.path)[-1]) or (
            name if all_adverts or (name in jobs and not is_person) else ""
        )
        if isinstance(file.content, Problem) and (key or suffix_of(file.path) not in CV_SUFFIXES):
            batch.problems.append((file.content, ""))
        elif key:
            title, _, rest = file.text.partition("\n")
            titled = (known.jobs.get(key, {}) | batch.jobs.get(key, {})).get("title") not in (None, "", title)
            found = {"description": file.text} if titled else {"title": title, "description": rest.strip()}
            batch.jobs[key] = found | batch.jobs.get(key, {})
            batch.files.append(("jobs", key, file))
        else:
            cvs.append(file)
    return cvs


def _attach(batch: Batch, key: str, files: list[File]) -> None:
    person = batch.candidates.setdefault(key, {})
    documents = {file.digest: file.content for file in files if isinstance(file.content, Document)}
    if documents and "resume" not in person:
        person["document"] = "\n\n".join(document.text for document in documents.values())
        person["hidden"] = "\n".join(document.hidden for document in documents.values()).strip()
    for file in files:
        batch.files.append(("candidates", key, file))
        if isinstance(file.content, Problem):
            batch.problems.append((file.content, key))
        elif file.content.hidden:
            reason = "It has invisible text, which was left out of the ranking, with no penalty."
            batch.problems.append((Problem(file.path, reason, "Read that text in the candidate's view."), key))


def _earlier_loose_files(known: Known, arriving: list[File]) -> list[File]:
    """Return the CVs that came before their table."""
    again = {file.digest for file in arriving}
    return [
        File(path, digest, document)
        for key, person in known.candidates.items()
        if person["origin"] == "file" and not person["merged_into"]
        for path, digest in known.files.get(key, [])[-1:]
        if digest not in again and (document := known.document(digest))
    ]


def _absorb_loose_copies(
    batch: Batch, key: str, files: list[File], known: Known, owners: dict[tuple[str, str], str]
) -> None:
    """Merge a candidate who was only a file into the row that now has that very file."""
    for file in files:
        other = owners.get((path_parts(file.path)[-1], file.digest), key)
        is_row = (known.candidates.get(key, {}) | batch.candidates[key]).get("origin") != "file"
        if other != key and is_row and known.candidates[other]["origin"] == "file" and other not in batch.candidates:
            batch.merges[other] = key


def _distinct_names(files: list[File]) -> list[str]:
    """Name each file by its stem, adding folders, and at last the extension, only where stems clash."""

    def options(file: File) -> list[str]:
        parts = PurePosixPath(file.path).with_suffix("").parts
        return [
            *("/".join(parts[-depth:]) for depth in range(1, len(parts) + 1)),
            PurePosixPath(file.path).name,
            file.path,
        ]

    counts = Counter(option for file in files for option in set(options(file)))
    return [next((option for option in options(file) if counts[option] == 1), file.path) for file in files]


def _loose_ids(files: list[File], known: Known, rows: dict[str, Fields]) -> list[str]:
    """Use each file's name, unless somebody else has that ID: the next cv.pdf must not overwrite the last one."""
    by_path = {path: key for key, held in known.files.items() if key not in rows for path, _ in held}
    taken: dict[str, None] = {}
    for file, name in zip(files, _distinct_names(files), strict=True):
        by_folder = str(PurePosixPath(file.path).with_suffix(""))
        options = [by_path.get(file.path, name), name, by_folder, f"{name}-{file.digest[:6]}"]
        free = (key for key in options if key not in taken and key not in rows and _may_hold(key, file, known))
        taken[next(free, f"{file.path}-{file.digest[:12]}")] = None
    return list(taken)


def _may_hold(key: str, file: File, known: Known) -> bool:
    """Tell whether an ID is unused, or belongs to the person whose CV this is."""
    held = known.files.get(key, [])
    if not held or any(digest == file.digest for _, digest in held):
        return True
    path, before = held[-1][0], known.document(held[-1][1])
    if before and file.text:
        emails, old_emails = set(find_emails(file.text)), set(find_emails(before.text))
        name, old_name = name_key(find_name(file.text)), name_key(find_name(before.text))
        if emails and old_emails:
            return bool(emails & old_emails)
        if name and old_name:
            return name == old_name
        words, old_words = (set(re.findall(r"\w+", text)) for text in (file.text, before.text))
        if len(words & old_words) > SAME_CV * len(words | old_words):
            return True
    if not before:  # a readable copy of a file that could not be read
        return stem_of(path) == stem_of(file.path) and (bool(telling_words(path)) or path == file.path)
    return path == file.path and (bool(telling_words(path)) or "/" in path)
