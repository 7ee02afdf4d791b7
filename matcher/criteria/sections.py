"""Read an advert as items, each under the kind of heading that it follows."""

import re
from collections.abc import Iterator
from itertools import pairwise

from matcher.criteria.passages import fitted, in_brackets, passages
from matcher.criteria.terms import Terms
from matcher.criteria.words import LETTER, LISTS, WORD, any_of, fold, stem
from matcher.intake.redaction.vocabulary import one_of

LONGEST_ITEM = 400

_KINDS = {phrase: kind for kind, phrases in LISTS["headings"].items() for phrase in phrases}
_HEADING = re.compile(any_of(_KINDS))
_HEADING_IN_LINE = re.compile(rf"{one_of(_KINDS)} ?:")
_ABOVE_A_LIST = re.compile(r"\n\n(\w[^\n.]{2,40})\n+(?=- )")
_GLUED_CAPITAL = rf"(?:(?<={LETTER}{{2}})|(?<=[,)]))(?=[A-ZŁŚŻÄÖÜ][a-ząćęłńóśźżäöü]{{2}})"
_GLUED_COMMA, _COLON = rf"(?<=\S),(?={LETTER})", r"(?<=:)(?!/)"
_LOST_BREAK = re.compile(f"{_GLUED_CAPITAL}|{_GLUED_COMMA}|{_COLON}")
_GLUED_OPENER = re.compile(rf"(?<=[^\s(/-]{{2}})(?<!\bnie){one_of(LISTS['advert']['openers'])}")
_NEW_SENTENCE = re.compile(rf"(?<=[\w)] )(?={one_of(w.capitalize() for w in LISTS['advert']['sentence_starts'])}\b)")


def items(advert: str, terms: Terms) -> Iterator[tuple[str, str]]:
    """Yield each item with its section: must, nice, duties, other, or "" where no heading tells."""
    section = ""
    above_lists = set(_ABOVE_A_LIST.findall(advert))
    for piece in _pieces(advert, terms):
        if section == "duties" and piece in above_lists and _heading(piece, terms) is None:
            section = ""  # a heading in words that are not known still ends the duties
        elif (kind := _heading(piece, terms)) is None:
            yield piece, section
        elif kind or section not in ("must", "nice"):  # "Databases:" is a part of the section that it is in
            section = kind


def _heading(piece: str, terms: Terms) -> str | None:
    """Return the kind of section that a piece opens, or None if it is no heading."""
    folded = fold(piece)
    named = [_KINDS[heading[0]] for heading in _HEADING.finditer(folded)]
    kind = min(named, key=["nice", "other", "duties", "must"].index, default="")
    if piece.endswith(":"):
        return kind if kind or not terms.known_in(piece) else None
    rest = WORD.findall(_HEADING.sub("", folded))
    is_bare = len(rest) <= 2 and not piece.islower() and not any(map(stem, rest)) and not any(map(str.isdigit, piece))
    return kind if kind and is_bare and not terms.known_in(piece) else None


def _pieces(advert: str, terms: Terms) -> Iterator[str]:
    has_lost_breaks = len(re.findall(rf"{LETTER}:{LETTER}", advert)) > 1
    for start, end in passages(advert, len(advert)):
        passage = advert[start:end]
        folded = fold(passage)
        cuts = {0, len(passage), *(cut.start() for cut in _NEW_SENTENCE.finditer(passage))}
        for heading in _HEADING_IN_LINE.finditer(folded):
            cuts.add(heading.end())
            if passage[heading.start()].isupper():
                cuts.add(heading.start())
        if has_lost_breaks:
            cuts |= _lost_breaks(passage, folded, terms)
        for left, right in pairwise(sorted(cuts)):
            yield from (passage[a:b] for a, b in fitted(passage, left, right, LONGEST_ITEM))


def _lost_breaks(passage: str, folded: str, terms: Terms) -> set[int]:
    """Return where two lines of a pasted list ran together, leaving JavaScript and its like whole."""
    cuts = {cut.start() for cut in (*_LOST_BREAK.finditer(passage), *_GLUED_OPENER.finditer(folded))}
    edges = sorted({0, len(passage), *cuts})
    return {
        cut
        for left, cut, right in zip(edges, edges[1:], edges[2:], strict=False)
        if not in_brackets(passage, cut)
        and not any(start < cut - left < end for _, (start, end) in terms.scan(passage[left:right]))
    }
