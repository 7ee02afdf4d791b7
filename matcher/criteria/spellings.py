"""One way to write a term, with its inflections, and the checks that tell it from an everyday word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from matcher.criteria.words import ALPHANUMERIC, LETTER, LISTS, Span, any_of, fold

REACH = 30  # characters of context that decide a doubtful mention

_GAP = r"[\s\-‐‑–]*"
_BETWEEN_WORDS = re.compile(r"\s+|(?<=\w)-(?=\w)")
_UNSPACED_SCRIPTS = "\u2e80"  # Chinese and Japanese have no word boundaries
_SPACED_LETTER = rf"[^\W\d_{_UNSPACED_SCRIPTS}-\uffff]"

_ADDED = ("s", "a", "u", "em", "ie")
_ADDED_TO_LONG = (*_ADDED, "es", "i", "iem", "owi", "ow", "ach", "ami", *sorted(LISTS["grammar"]["compound_tails"]))
# A folded ending, and what replaces it in the other cases. The first that fits is used.
_REPLACED = {
    "ka": ("ki", "ke", "ce"),
    "ra": ("ry", "re", "rze"),
    "a": ("y", "i", "ie", "e"),
    "ie": ("ia", "iu"),
    "ki": ("kiego", "kim"),
    "y": ("ego", "ym", "ej", "ych", "ies"),
    "wo": ("wa", "wem", "wie"),
    "r": ("rze",),
    "t": ("cie",),
    "d": ("dzie",),
    "x": ("ksa", "ksie", "ksem"),
}

_OPENS_ITEM = re.compile(rf"(?:^|[\n,;:/(|•*-]|{any_of(LISTS['terms']['before_a_skill'])}) ?\Z")
_CLOSES_ITEM = re.compile(rf" ?(?:\Z|[\n,;./()|]|{any_of(LISTS['terms']['after_a_skill'])})")
# A lone letter is often part of something else: A/R, D.C., R&D, C++, C-130, Intel(R), John C. Smith.
_BOUND_TO_LEFT = re.compile(rf"(?:\b{LETTER}(?:[./-]| ?& ?)|\w[&'’(]|\d[ -]|°)\Z")
_BOUND_TO_RIGHT = re.compile(rf"[+#'’&$]|\.{LETTER}|(?: & |[./-]){LETTER}\b(?![+#])|[.-]\d|\. ?{LETTER}\.")
_NAME_BEFORE, _NAME_AFTER = re.compile(r"\b[A-Z][a-z]+ \Z"), re.compile(r"\. [A-Z]")


@dataclass(frozen=True)
class Spelling:
    """A name or an alias. An ambiguous one needs its capitals, or a place in a list of skills."""

    written: str
    ambiguous: bool = False
    lookalikes: tuple[str, ...] = ()

    @cached_property
    def anchor(self) -> str:
        """The folded text with which every mention starts."""
        return _inflect(_BETWEEN_WORDS.split(self.written)[0])[0]

    @cached_property
    def cue(self) -> str:
        """The longest folded text that every mention holds, which is cheap to look for."""
        return max((_inflect(word)[0] for word in _BETWEEN_WORDS.split(self.written)), key=len)

    def spans(self, text: str, folded: str) -> Iterator[Span]:
        """Yield each mention in a text."""
        if self.cue in folded:
            yield from (match.span() for match in self._pattern.finditer(folded) if self._is_meant(text, match))

    def span_at(self, text: str, folded: str, start: int) -> Span | None:
        """Return the mention that starts at a place, if there is one."""
        match = folded.startswith(self.anchor, start) and self._pattern.match(folded, start)
        return match.span() if match and self._is_meant(text, match) else None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        (first, first_endings), *others = map(_inflect, _BETWEEN_WORDS.split(self.written))
        # The literal comes first, and the look back after it, so that the engine can skip ahead to the literal.
        start = rf"{re.escape(first)}(?<!(?:{_SPACED_LETTER}|\d){re.escape(first)})"
        if first[0] >= _UNSPACED_SCRIPTS:
            start = re.escape(first)
        rest = "".join(_GAP + re.escape(root) + endings for root, endings in others)
        return re.compile(start + first_endings + rest + _end(self.written))

    @cached_property
    def _lookalike(self) -> re.Pattern[str]:
        phrases = (_GAP.join(map(re.escape, _BETWEEN_WORDS.split(phrase))) for phrase in self.lookalikes)
        return re.compile(rf"(?<!{LETTER})(?:{'|'.join(phrases)})(?!{LETTER})", re.IGNORECASE)

    def _is_meant(self, text: str, match: re.Match[str]) -> bool:
        start, end = match.span()
        left = max(start - REACH, 0)
        if self.lookalikes:
            for other in self._lookalike.finditer(text, left, end + REACH):
                if other.start() <= start < other.end() and "\n" not in other[0]:
                    return False
        if not self.ambiguous:
            return True
        before, after = text[left:start], text[end : end + REACH]
        if len(self.written) == 1 and _is_bound(before, after):
            return False
        if text.startswith((self.written, self.written.upper()), start):
            return True
        if len(self.written) <= 2 and before.rstrip(" ")[-1:].isalpha():
            return False  # "let go," and "2019 r." are too common to trust
        return bool(_OPENS_ITEM.search(fold(before)) and _CLOSES_ITEM.match(fold(after)))


def _inflect(word: str) -> tuple[str, str]:
    """Return the part of a word that never changes, and a pattern for its endings."""
    folded = fold(word)
    if len(word) < 3 or not word[-1].isalpha():
        return folded, ""
    added = _ADDED if len(word) == 3 else _ADDED_TO_LONG
    last = "" if len(word) == 3 else next(filter(folded.endswith, _REPLACED), "")
    endings = [last + ending for ending in added if ending == "s" or len(ending) > 3 or folded[-1] not in "aeouy"]
    return folded.removesuffix(last), f"(?:{'|'.join([*endings, *_REPLACED.get(last, ()), last])})"


def _end(written: str) -> str:
    """Return a pattern for what may follow. A version may, as in Python3, but C1 is not C."""
    if not written[-1].isalnum() or written[-1] >= _UNSPACED_SCRIPTS:
        return ""
    return f"(?!{_SPACED_LETTER})" if len(written) > 2 and written[-1].isalpha() else f"(?!{ALPHANUMERIC})"


def _is_bound(before: str, after: str) -> bool:
    is_initial = _NAME_AFTER.match(after) and _NAME_BEFORE.search(before)
    return bool(_BOUND_TO_RIGHT.match(after) or _BOUND_TO_LEFT.search(before) or is_initial)
