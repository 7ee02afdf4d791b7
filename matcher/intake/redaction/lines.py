"""A line of a résumé, in the forms that the rules search.

Patterns run on the folded line, so they need no variants for case or diacritics. Folding keeps the length, so a span
found there is also a span of the original. Each rule first checks `words` or `digits`, and most lines meet no pattern.
"""

import re
import string
import unicodedata
from collections.abc import Iterable

Span = tuple[int, int]

# Marks a removal until the line is mended. Tidy text never holds it.
GAP = "\x00"
SEPARATORS = "|¦·•∙●▪■◆♦;"
FIELD_START = rf"(?:^[^\w(]{{0,4}}|(?<=[{SEPARATORS}(,.{GAP}]) ?|(?<= [-–—/] ))"
FIELD_END = rf"(?= ?(?:$|[{SEPARATORS}){GAP}])|[.,](?: |$)| [-–—/] )"
LETTER = r"[^\W\d_]"
CAPITAL = "[" + "".join(letter for letter in map(chr, range(0x250)) if letter.isupper()) + "]"
CAPITALISED = rf"{CAPITAL}(?:{LETTER}|['’-]){{0,30}}+"
YEAR = re.compile(r"\b(?:19|20)\d\d\b")

_FIELD = re.compile(rf"(?:[^{SEPARATORS}{GAP} ]++| (?![-–—/] ))++")
_STROKED = dict(zip("łøđðıß’", "loddis'", strict=True))
_ONLY_LETTERS = bytes(code if chr(code) in string.ascii_lowercase else ord(" ") for code in range(256))


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        lower = chr(code).lower()[0]
        decomposed = unicodedata.normalize("NFKD", lower)
        is_accented = all(map(unicodedata.combining, decomposed[1:]))
        self[code] = _STROKED.get(lower, decomposed[0] if is_accented else lower)
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Return the text in lower case and without diacritics, character for character."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


class Line:
    """A line's text, its folded form, its folded Latin words and its number of digits."""

    __slots__ = ("digits", "folded", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        plain = self.folded.encode("ascii", "replace")
        self.words = frozenset(plain.translate(_ONLY_LETTERS).decode().split())
        self.digits = len(plain) - len(plain.translate(None, b"0123456789"))

    def has(self, words: frozenset[str]) -> bool:
        """Tell whether the line holds any of these folded words."""
        return not self.words.isdisjoint(words)

    def spans(self, pattern: re.Pattern[str]) -> list[Span]:
        """Return where a pattern matches the folded line."""
        return [match.span() for match in pattern.finditer(self.folded)]

    def fields(self) -> list[tuple[Span, "Line"]]:
        """Return the stretches between gaps and separators such as | and ·, with where they lie."""
        return [(field.span(), Line(field[0].strip(" ,-–—/"))) for field in _FIELD.finditer(self.text)]

    def without(self, spans: Iterable[Span]) -> "Line":
        """Return the line with a gap in place of each span. Spans may overlap."""
        if not (spans := sorted(spans)):
            return self
        pieces: list[str] = []
        position = 0
        for start, end in spans:
            if start > position or not pieces:
                pieces.append(self.text[position:start])
            position = max(position, end)
        return Line(GAP.join([*pieces, self.text[position:]]))
