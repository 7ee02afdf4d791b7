"""Take the candidate's name out of a résumé before any ranker reads it."""

import re
import unicodedata
from functools import lru_cache

from matcher.intake.cleaning import tidy

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]{2,})?")
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:@|\.[a-z]{2,}/)\S*")
_STROKED = str.maketrans("łøđ’", "lod'")


def remove_name(resume: str, name: str) -> str:
    """Remove each part of the name, in any case and with or without diacritics.

    An email address or a link that spells out a part goes as a whole.
    """
    parts = {_fold(word) for word in _WORD.findall(name) if len(word) > 1}
    if not parts:
        return resume
    spelled_out = [part.replace("'", "") for part in parts if len(part) > 2]

    def without_address(address: re.Match[str]) -> str:
        return "" if any(part in _fold(address[0]) for part in spelled_out) else address[0]

    text = _ADDRESS.sub(without_address, resume)
    return tidy(_WORD.sub(lambda word: "" if _fold(word[0]) in parts else word[0], text))


@lru_cache(maxsize=100_000)
def _fold(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
