"""The parts of a name, and the ways in which each can be spelled or declined."""

import re
import unicodedata

from matcher.intake.redaction.lines import LETTER, fold
from matcher.intake.redaction.vocabulary import NAMES, PERSONAL

# O'Brien is one word, but the ending of "Anna's" is not part of hers.
NAME_WORD = re.compile(rf"{LETTER}++(?:['’]{LETTER}{{2,}}+)?")
SURNAME_ENDINGS = tuple(NAMES["surname_endings"])
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "oe", "å": "aa"})
_HONORIFICS = (PERSONAL["titles"] | NAMES["degrees"]) - {"pan"}  # Pan is also a surname

_MASCULINE = ("a", "u", "owi", "em", "iem", "ie")
# A folded Polish ending, and what replaces it in the other cases. Every ending that fits is applied.
_DECLENSIONS = {
    "ki": ("kiego", "kiemu", "kim"),
    "ka": ("kiej", "ce"),
    "a": ("y", "i", "ie", "e", "o", "ej"),
    "ia": ("i",),
    "ja": ("i",),
    "ta": ("cie",),
    "da": ("dzie",),
    "ga": ("dze",),
    "ra": ("rze",),
    "la": ("le",),
    "y": ("ego", "emu", "ym"),
    "i": ("iego", "iemu", "im"),
    "o": ("i", "y", "e", "a"),
    "ek": ("ka", "ku", "kowi", "kiem"),
    "ec": ("ca", "cu", "cowi", "cem"),
    "iec": ("ca", "cu", "cowi", "cem"),
    "el": ("la", "le", "lu", "lowi", "lem"),
    "er": ("ra", "rze", "rowi", "rem"),
    "r": ("rze",),
    "t": ("cie",),
    "d": ("dzie",),
    "l": ("le",),
    "n": ("nia", "niu", "niowi"),
}


def name_key(name: str) -> frozenset[str]:
    """Return the folded parts of a name, so that "KOWALSKA, Anna" equals "anna_kowalska"."""
    return frozenset(key_of(word) for word in name_words(name))


def name_words(name: str) -> list[str]:
    """Return the words of a name, without initials, titles and degrees."""
    words = NAME_WORD.findall(unicodedata.normalize("NFC", name))
    return [word for word in words if (len(word) > 1 or not word.isupper()) and fold(word) not in _HONORIFICS]


def normal_case(name: str) -> str:
    """Return "MAARTEN VAN DER BERG" as "Maarten van der Berg". A word in mixed case, such as McDonald, is kept."""
    words = name.split()

    def normal(position: int, word: str) -> str:
        if not (word.isupper() or word.islower()):
            return word
        return word.lower() if 0 < position < len(words) - 1 and fold(word) in NAMES["particles"] else word.title()

    return " ".join(normal(position, word) for position, word in enumerate(words))


def key_of(word: str) -> str:
    """Return a word in the form in which names are compared."""
    return fold(word.casefold()).replace("'", "")


def spellings(word: str) -> set[str]:
    """Return the keys of a word with its diacritics dropped and spelled out: muller and mueller."""
    return {key_of(word), key_of(word.lower().translate(_UMLAUTS))}


def declined(key: str) -> set[str]:
    """Return a name's Polish cases. Some forms are no words at all, and so never match."""
    if len(key) < 3:
        return set()
    forms = set() if key[-1] in "aeiouy" else {key + ending for ending in _MASCULINE}
    for ending, replacements in _DECLENSIONS.items():
        if key.endswith(ending):
            forms.update(key.removesuffix(ending) + replacement for replacement in replacements)
    return {form for form in forms if len(form) > 2}
