"""The word lists in `words.toml`, and the forms in which words are compared."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

import numpy as np

from matcher.intake.redaction import lines
from matcher.intake.redaction.vocabulary import entries, one_of

Span = tuple[int, int]

LETTER, ALPHANUMERIC = r"[^\W\d_]", r"[^\W_]"
WORD = re.compile(rf"{LETTER}{ALPHANUMERIC}*")
SHORTEST_STEM, LONGEST_STEM = 4, 9

_CASED_SCRIPTS = 0x2020  # Latin, Greek, Cyrillic and the typographic apostrophe lie below
_FOLDED = np.arange(0x110000, dtype="<u4")
_FOLDED[:_CASED_SCRIPTS] = [ord(lines.fold(chr(code))) for code in range(_CASED_SCRIPTS)]


def fold(text: str) -> str:
    """Drop case and diacritics, character for character. A table is many times faster than `str.translate`."""
    if text.isascii():
        return text.lower()
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    return _FOLDED.take(codes).tobytes().decode("utf-32-le", "surrogatepass")


def shipped(name: str) -> str:
    """Return the text of one of this package's data files."""
    return (files(__package__) / name).read_text(encoding="utf-8")


def any_of(phrases: Iterable[str]) -> str:
    """Return a pattern for any of the phrases as whole words. One that ends in * may run on."""
    pattern = one_of(phrases).replace(re.escape("*"), f"{LETTER}*+")
    return rf"(?<!{LETTER}){pattern}(?!(?<={LETTER}){LETTER})"


LISTS = {
    topic: {name: entries(fold(listing)) for name, listing in lists.items()}
    for topic, lists in tomllib.loads(shipped("words.toml")).items()
}
_SUFFIX = re.compile(rf"(?<=.{{{SHORTEST_STEM}}}){one_of(LISTS['grammar']['suffixes'])}$")
_GENERIC = re.compile(any_of(LISTS["grammar"]["small"] | LISTS["grammar"]["generic"]))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return what a folded word shares with its relatives, or nothing if it is too general to match on."""
    if len(word) < 2 or _GENERIC.fullmatch(word):
        return ""
    return _SUFFIX.sub("", word)[:LONGEST_STEM]


def stems(folded: str) -> list[tuple[str, Span]]:
    """Return the stem and the place of each distinctive word."""
    return [(root, word.span()) for word in WORD.finditer(folded) if (root := stem(word[0]))]
