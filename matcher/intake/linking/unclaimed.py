"""CVs that no row claims: who has each one already, or else which ID it gets."""

from collections import defaultdict
from collections.abc import Container, Sequence
from pathlib import PurePosixPath

from matcher.intake.delivery import File
from matcher.intake.filenames import distinct_names, is_generic, stem_of
from matcher.intake.identity import name_and_email
from matcher.intake.linking.conflicts import Conflict, Conflicts
from matcher.intake.linking.held_records import HeldRecords
from matcher.intake.similarity import are_versions

SHOWN_CHARACTERS = 60


class HeldFiles:
    """The candidates' files that a workspace holds, by what an arriving one may share with them."""

    def __init__(self, known: HeldRecords, conflicts: Conflicts) -> None:
        self._known, self._conflicts = known, conflicts
        held = [(key, path, digest) for key, own in known.files.items() for path, digest in own]
        self._by_path = {path: key for key, path, _ in held}
        self._by_content = {(path, digest): key for key, path, digest in held}
        self._by_name = {(PurePosixPath(path).name, digest): key for key, path, digest in held}
        self._unread: dict[str, dict[str, str]] = defaultdict(dict)
        for key, path, _ in held:
            if not known.candidates[key].has_resume:
                self._unread[stem_of(path).casefold()][key] = path

    def holder(self, file: File) -> str | None:
        """Return the candidate who has this file already, even if it has moved to another folder since."""
        # One empty cv.pdf, or one form letter, is just like the next.
        is_distinctive = not file.is_attachment and (file.text or not is_generic(file.path))
        moved = self._by_name.get((PurePosixPath(file.path).name, file.digest)) if is_distinctive else None
        return self._by_content.get((file.path, file.digest), moved)

    def ids_for(self, files: Sequence[File], taken: Container[str]) -> dict[File, str]:
        """Use each file's name, unless somebody else has that ID: the next cv.pdf must not overwrite the last one."""
        given: dict[str, File] = {}
        for file, name in zip(files, distinct_names([file.path for file in files]), strict=True):
            with_folders = str(PurePosixPath(file.path).with_name(stem_of(file.path)))
            options = dict.fromkeys(
                [self._by_path.get(file.path, name), name, with_folders, f"{name}-{file.digest[:6]}"]
            )
            free = (key for key in options if key not in given and key not in taken and self._may_hold(key, file))
            key = self._awaiting(file, given) or next(free, f"{file.path}-{file.digest[:12]}")
            given[key] = file
        return {file: key for key, file in given.items()}

    def _awaiting(self, file: File, given: Container[str]) -> str | None:
        """Return the person whose file of that name could not be read, if this is a readable copy of it."""
        unread = self._unread.get(stem_of(file.path).casefold(), {}) if file.text else {}
        people = self._known.candidates
        fitting = [key for key in unread if key not in given and not file.identity.conflicts_with(people[key].identity)]
        beside = [key for key in fitting if PurePosixPath(unread[key]).parent == PurePosixPath(file.path).parent]
        if len(beside or fitting) != 1:
            return None
        (key,) = beside or fitting
        if beside or not is_generic(file.path):
            return key
        return key if self._is_said_to_be(key, f"the sender of {unread[key]}, which could not be read", file) else None

    def _may_hold(self, key: str, file: File) -> bool:
        """Tell whether an ID is unused, or belongs to the person whose CV this is."""
        if key not in self._known.files:
            return key not in self._known.candidates
        path, _ = self._known.files[key][-1]
        is_its_name = not is_generic(path) and stem_of(path) == stem_of(file.path)
        resumes = self._known.resumes(key)
        if not resumes:
            return stem_of(path) == stem_of(file.path) and (path == file.path or is_its_name)
        old, new = self._known.candidates[key].identity, file.identity
        if old.is_named_otherwise(new):
            return False
        if old.email and old.email == new.email:
            return True
        is_version = any(are_versions(resume, file.text) for resume in resumes)
        if old.email and new.email:
            return is_version and not old.conflicts_with(new)
        if is_version or (old.name and new.name):
            return True
        return is_its_name and bool(file.text) and self._is_said_to_be(key, _described(resumes[-1]), file)

    def _is_said_to_be(self, key: str, held: str, file: File) -> bool:
        return self._conflicts.is_same(Conflict("candidate", key, held, _described(file.text), file.path))


def _described(cv: str) -> str:
    name, email = name_and_email(cv)
    return name or email or f"the author of '{' '.join(cv[:SHOWN_CHARACTERS].split())}'"
