"""What a document's path says about it."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from matcher.intake.redaction import name_key
from matcher.intake.spelling import letters, word_lists

_WORDS = word_lists("attachments.toml")
RESUME_WORDS = set(_WORDS["resume_words"])
ATTACHMENT_WORDS = {*_WORDS["attachment_words"], *_WORDS["reference_words"]}
GENERIC_WORDS = {*RESUME_WORDS, *ATTACHMENT_WORDS, "vitae", "document", "dokument", "scan", "file", "copy", "list"}
GENERIC_WORDS |= {"candidate", "applicant", "kandydat", "id", "my", "final", "new", "en", "eng", "pl"}
GENERIC_WORDS |= {"job", "advert", "description", "oferta", "ogloszenie"}


def path_parts(path: str) -> tuple[str, ...]:
    """Split a path or a link from any system, for comparing."""
    return tuple(part for part in re.split(r"[\\/]", unquote(path).casefold().strip()) if part not in ("", "."))


def stem_of(path: str) -> str:
    """Return a file's name without its extension."""
    return PurePosixPath(path).stem


def uncounted(stem: str) -> str:
    """Drop a file manager's count: 'cv (2)' is a second download, not candidate 2."""
    return re.sub(r"\(\d+\)", "", stem)


def words_of(stem: str) -> set[str]:
    """Return the plain words and numbers of a file's name."""
    return set(map(letters, re.findall(r"[^\W_]+", _spaced(stem))))


def telling_words(path: str) -> frozenset[str]:
    """Return the words of a file's name that may name a person."""
    return name_key(_spaced(stem_of(path))) - GENERIC_WORDS


def is_generic(path: str) -> bool:
    """Tell a name such as 'resume.pdf', which anybody's file may have."""
    return words_of(uncounted(stem_of(path))) <= GENERIC_WORDS


def is_called_cv(path: str) -> bool:
    """Tell whether a file's name says that it is a CV."""
    return bool(words_of(stem_of(path)) & RESUME_WORDS)


def named_files(cell: str) -> set[tuple[str, ...]]:
    """Return the parts of each path or link that a table's cell may hold."""
    pieces = {cell, *re.split(r"[;|\n]|(?<=\.\w{3}),", cell)}
    return set(filter(None, map(path_parts, pieces)))


def named_stems(cell: str) -> set[str]:
    """Return the names of those files, with and without what may be an extension."""
    return {name for parts in named_files(cell) for name in (parts[-1], stem_of(parts[-1]))}


def distinct_names(paths: Sequence[str]) -> list[str]:
    """Name each file by its stem, adding folders, and at last the extension, only where stems clash."""
    options = [_possible_names(PurePosixPath(path)) for path in paths]
    counts = Counter(name for names in options for name in set(names))
    return [next((name for name in names if counts[name] == 1), names[-1]) for names in options]


def _possible_names(path: PurePosixPath) -> list[str]:
    parts = (*path.parent.parts, path.stem)
    return [*("/".join(parts[-depth:]) for depth in range(1, len(parts) + 1)), path.name, str(path)]


def _spaced(stem: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=CV)(?=[A-Z])", " ", stem)
