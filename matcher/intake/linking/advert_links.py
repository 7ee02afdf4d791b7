"""Tell the job adverts among an import's documents, and give each its job."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from matcher.intake.delivery import File
from matcher.intake.filenames import distinct_names, is_generic, path_parts, stem_of
from matcher.intake.linking.batch import Advert, Batch
from matcher.intake.linking.held_records import HeldRecords
from matcher.intake.redaction import find_name
from matcher.intake.sources import Problem
from matcher.intake.spelling import letters


class AdvertLinks:
    """The jobs of a workspace and of one batch, by everything that an advert may be tied by."""

    def __init__(self, batch: Batch, known: HeldRecords) -> None:
        self._batch, self._known = batch, known
        self._jobs = {key: {"title": job.title, "description": job.description} for key, job in known.jobs.items()}
        self._jobs |= {key: self._jobs.get(key, {}) | job for key, job in batch.jobs.items()}
        self._by_digest = {digest: key for key, held in known.adverts.items() for _, digest in held}
        self._by_file: dict[str, list[str]] = defaultdict(list)
        self._waiting_by_title: dict[str, list[str]] = defaultdict(list)
        for key, job in self._jobs.items():
            if parts := path_parts(job.get("file", "")):
                self._by_file[parts[-1]].append(key)
            if letters(job.get("title", "")) and not job.get("description"):
                self._waiting_by_title[letters(job["title"])].append(key)

    def take(self, files: Sequence[File], all_adverts: bool, job_id: str | None) -> list[File]:
        """Add the adverts to the batch, and return the other files."""
        others = []
        for file, name in zip(files, distinct_names([file.path for file in files]), strict=True):
            if all_adverts and job_id is not None and len(files) == 1:
                keys = [job_id]
            else:
                keys = self._naming(file) or (self._chosen(file, name) if all_adverts else self._evident(file, name))
            if not keys:
                others.append(file)
            elif isinstance(file.content, Problem):
                self._batch.problems.append((file.content, ""))
            else:
                for key in keys:
                    self._attach(key, file)
        return others

    def _naming(self, file: File) -> list[str]:
        """Return the jobs whose rows name the file, with as many of its folders as any does."""
        parts, shared = path_parts(file.path)[::-1], {}
        for key in self._by_file.get(PurePosixPath(file.path).name.casefold(), []):
            shared[key] = sum(map(str.__eq__, parts, path_parts(self._jobs[key]["file"])[::-1]))
        most = max(shared.values(), default=0)
        return [key for key in shared if shared[key] == most]

    def _evident(self, file: File, name: str) -> list[str]:
        """Among CVs, take a file that was an advert before, or has the ID of a job without one and is no CV."""
        if file.digest in self._by_digest:
            return [self._by_digest[file.digest]]
        is_awaited = name in self._jobs and (name in self._known.adverts or not self._jobs[name].get("description"))
        is_person = name in self._batch.candidates or name in self._known.candidates
        return [name] if is_awaited and not is_person and file.text and not find_name(file.text) else []

    def _chosen(self, file: File, name: str) -> list[str]:
        """Find the job of a file that the user calls an advert: by ID, by title, or else a new one."""
        if name in self._jobs and not self._has_other_advert(name, file):
            return [name]
        if file.digest in self._by_digest:
            return [self._by_digest[file.digest]]
        for title in (stem_of(file.path), _first_line(file.text)):
            if len(waiting := self._waiting_by_title.get(letters(title), [])) == 1:
                return [waiting.pop()]
        return [f"{name}-{file.digest[:6]}" if name in self._jobs else name]

    def _has_other_advert(self, key: str, file: File) -> bool:
        """The next advert.pdf must not overwrite the last one."""
        if self._held_title(key) in ("", _first_line(file.text)):
            return False
        return is_generic(file.path) or self._known.adverts[key][-1][0] != file.path

    def _held_title(self, key: str) -> str:
        held = self._known.adverts.get(key)
        before = self._known.document(held[-1][1]) if held else None
        return _first_line(before.text) if before else ""

    def _attach(self, key: str, file: File) -> None:
        """The first line is the title, unless a table has given another."""
        title, _, rest = file.text.partition("\n")
        is_titled = self._jobs.get(key, {}).get("title", "") not in ("", title, self._held_title(key))
        found = {"description": file.text} if is_titled else {"title": title, "description": rest.strip()}
        self._batch.jobs[key] = found | self._batch.jobs.get(key, {})
        self._batch.adverts.append(Advert(key, file))


def _first_line(text: str) -> str:
    return text.partition("\n")[0]
