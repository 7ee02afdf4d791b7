"""Read the word lists in `words/`, and turn them into patterns."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from itertools import groupby
from typing import Any

from matcher.intake.redaction.lines import fold

Words = frozenset[str]


def read(topic: str) -> dict[str, Any]:
    """Return one file of `words/` as it is written."""
    return tomllib.loads((files(__package__) / "words" / f"{topic}.toml").read_text(encoding="utf-8"))


def entries(listing: str) -> Words:
    """Split a list at its commas and line ends."""
    return frozenset(entry.strip() for entry in re.split("[,\n]", listing)) - {""}


def any_of(phrases: Iterable[str]) -> str:
    """Return a pattern for any of the phrases as whole words, the longest first."""
    return rf"\b{one_of(phrases)}(?:(?![^\W\d])|(?<=\.))"


def one_of(phrases: Iterable[str]) -> str:
    """Return a pattern for any of the phrases, grouped by first letter so that few are tried at each place."""
    ordered = sorted(phrases, key=lambda phrase: (phrase[0], -len(phrase), phrase))
    branches = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(phrase[1:]) for phrase in group)})"
        for first, group in groupby(ordered, key=lambda phrase: phrase[0])
    )
    return f"(?:{'|'.join(branches)})"


def cues(phrases: Iterable[str]) -> Words:
    """Return the longest word of each phrase: a line with none of these words holds none of the phrases."""
    return frozenset(max(re.findall("[a-z]+", phrase), key=len) for phrase in phrases)


def _folded_lists(topic: str) -> dict[str, Words]:
    return {key: entries(fold(listing)) for key, listing in read(topic).items()}


CONTENT = _folded_lists("content")
LABELS = _folded_lists("labels")
LINKS = _folded_lists("links")
NAMES = _folded_lists("names")
PERSONAL = _folded_lists("personal")
PLACES = _folded_lists("places")

WORK_WORDS = CONTENT["work"] | cues(CONTENT["sections"])
