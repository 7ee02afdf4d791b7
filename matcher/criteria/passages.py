"""Cut a text into its sentences and bullets, as spans, so that each can be quoted word for word."""

import re
from collections.abc import Iterator

from matcher.criteria.words import LETTER, LISTS, Span, any_of, fold

WRAPPED_LINE = 65  # a shorter line ended because its author wanted it to

_BULLET = r"[•·▪◾●■◦►✓✔\uf0a7\uf0b7]|(?<!\S)\*(?!\*)"
_SENTENCE_END = rf"(?<=[.!?])(?: |(?<={LETTER}{{3}}.)(?={LETTER}{{2}}))"
_BREAK = re.compile(rf"\n|; ?|{_BULLET}|{_SENTENCE_END}")
_MARKER = re.compile(r"(?:[\s*>,:–—-]|\d{1,2}[.)](?!\d)|o )*+")
_UNFINISHED = re.compile(rf"(?:{any_of(LISTS['grammar']['abbreviations'])}\.|{any_of(LISTS['grammar']['links'])})\Z")


def passages(text: str, limit: int) -> list[Span]:
    """Return the spans of the sentences and bullets, none longer than the limit."""
    spans: list[Span] = []
    start = 0
    for cut in _BREAK.finditer(text):
        if _is_break(text, cut):
            spans += fitted(text, start, cut.start(), limit)
            start = cut.end()
    return [*spans, *fitted(text, start, len(text), limit)]


def fitted(text: str, start: int, end: int, limit: int) -> Iterator[Span]:
    """Yield a stretch without its bullet, cut at a comma or a space wherever it outgrows the limit."""
    while (start := _after_marker(text, start, end)) < end:
        stop = end
        if end - start > limit:
            cuts = (text.rfind(gap, start + limit // 3, start + limit) for gap in (", ", "\n", " "))
            stop = next((cut for cut in cuts if cut > start), start + limit)
        yield start, start + len(text[start:stop].rstrip())
        start = stop


def in_brackets(text: str, at: int) -> bool:
    """Tell whether a bracket opened shortly before a place and is still open."""
    left = max(at - WRAPPED_LINE, 0)
    return text.rfind("(", left, at) > text.rfind(")", left, at)


def _after_marker(text: str, start: int, end: int) -> int:
    marker = _MARKER.match(text, start, end)
    return marker.end() if marker else start


def _is_break(text: str, cut: re.Match[str]) -> bool:
    if cut[0].strip():
        return True
    before, following = text[max(cut.start() - WRAPPED_LINE, 0) : cut.start()], text[cut.end() : cut.end() + 2]
    if following[:1].isalnum() and _UNFINISHED.search(fold(before[-12:])):
        return False
    if cut[0] != "\n" and in_brackets(text, cut.start()):
        return False
    if not cut[0]:
        return following.istitle() and not text.startswith("Net", cut.end())  # a lost space, but not ASP.Net
    if cut[0] == " ":
        return not following[:1].islower()
    is_full = len(before) == WRAPPED_LINE and "\n" not in before and before[-1] not in ".:;!?"
    return not (is_full and following[:1].islower())
