"""CVs that no row claims: who has each one already, or else which ID it gets."""

import re
from collections.abc import Container, Sequence
from pathlib import PurePosixPath

from matcher.intake.clues import Author
from matcher.intake.delivery import File
from matcher.intake.filenames import distinct_names, is_generic, stem_of
from matcher.intake.known import Known

SAME_CV = 0.5
"""The share of their words that two versions of one CV have in common, at the least."""


def holders(files: Sequence[File], known: Known) -> dict[File, str]:
    """Return the candidate who has each file already, even if it has moved to another folder since."""
    held = [(key, path, digest) for key, own in known.files.items() for path, digest in own]
    by_path = {(path, digest): key for key, path, digest in held}
    by_name = {(PurePosixPath(path).name, digest): key for key, path, digest in held}
    found = {}
    for file in files:
        is_distinctive = file.text or not is_generic(file.path)  # one empty cv.pdf is just like the next
        moved = by_name.get((PurePosixPath(file.path).name, file.digest)) if is_distinctive else None
        if key := by_path.get((file.path, file.digest), moved):
            found[file] = key
    return found


def loose_ids(files: Sequence[File], known: Known, taken: Container[str]) -> dict[File, str]:
    """Use each file's name, unless somebody else has that ID: the next cv.pdf must not overwrite the last one."""
    by_path = {path: key for key, held in known.files.items() for path, _ in held}
    given: dict[str, File] = {}
    for file, name in zip(files, distinct_names([file.path for file in files]), strict=True):
        with_folders = str(PurePosixPath(file.path).with_name(stem_of(file.path)))
        options = [by_path.get(file.path, name), name, with_folders, f"{name}-{file.digest[:6]}"]
        free = (key for key in options if key not in given and key not in taken and _may_hold(key, file, known))
        given[next(free, f"{file.path}-{file.digest[:12]}")] = file
    return {file: key for key, file in given.items()}


def _may_hold(key: str, file: File, known: Known) -> bool:
    """Tell whether an ID is unused, or belongs to the person whose CV this is."""
    if key not in known.files:
        return True
    path, digest = known.files[key][-1]
    before = known.document(digest)
    if not before:  # perhaps a readable copy of a file that could not be read
        return stem_of(path) == stem_of(file.path) and (path == file.path or not is_generic(path))
    old, new = Author.of(before.text), Author.of(file.text)
    if old.is_named_otherwise(new):
        return False
    if old.email and new.email:
        return old.email == new.email
    if old.name and new.name:
        return True
    return _share_most_words(before.text, file.text) or (path == file.path and not is_generic(path))


def _share_most_words(one: str, other: str) -> bool:
    words, other_words = (set(re.findall(r"\w+", text)) for text in (one, other))
    return len(words & other_words) > SAME_CV * len(words | other_words)
