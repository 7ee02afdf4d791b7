"""Files that go wherever a CV beside them goes: its letter, and the copy of it that could not be read."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from matcher.intake.delivery import File
from matcher.intake.filenames import telling_words


def find_companions(files: Sequence[File]) -> dict[File, File]:
    """Return each such file with its CV."""
    folders: dict[PurePosixPath, list[File]] = defaultdict(list)
    for file in files:
        folders[PurePosixPath(file.path).parent].append(file)
    found: dict[File, File] = {}
    for folder, own in folders.items():
        copies = _copies(own)
        cvs = [file for file in own if not file.is_attachment and file not in copies]
        attachments = [file for file in own if file.is_attachment]
        found |= copies | _by_author(attachments, cvs, is_a_folder=bool(folder.name))
    return found


def _copies(files: list[File]) -> dict[File, File]:
    readable = {PurePosixPath(file.path).stem: file for file in files if file.text and not file.is_attachment}
    unread = [file for file in files if not file.text]
    return {file: cv for file in unread if (cv := readable.get(PurePosixPath(file.path).stem))}


def _by_author(attachments: list[File], cvs: list[File], is_a_folder: bool) -> dict[File, File]:
    """Give an attachment the one CV whose author it is named after or, if it has no name, a folder's only CV."""
    by_word: dict[str, set[File]] = defaultdict(set)
    for cv in cvs if attachments else []:
        for word in cv.identity.name | telling_words(cv.path):
            by_word[word].add(cv)
    found = {}
    for file in attachments:
        named = [by_word[word] for word in telling_words(file.path)]
        fitting = list(set.intersection(*named)) if named else cvs if is_a_folder else []
        if len(fitting) == 1:
            found[file] = fitting[0]
    return found
