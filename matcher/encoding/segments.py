"""Ways to cut a document into the segments that the backbone reads."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

TokenCounter = Callable[[list[str]], list[int]]
Pieces = list[tuple[str, int]]
"""Stretches of a text, each with its number of tokens."""

PHRASE_WORDS = 8


def _cut_after(mark: str, text: str) -> list[str]:
    *pieces, last = text.split(mark)
    return [*(piece + mark for piece in pieces), last]


# Where a text may be cut, coarsest first: after a paragraph, a line, a sentence, a word, a character.
_CUTTERS: list[Callable[[str], list[str]]] = [
    partial(_cut_after, "\n\n"),
    partial(_cut_after, "\n"),
    re.compile(r"(?<=[.!?;] )").split,
    partial(_cut_after, " "),
    list,
]


@dataclass(frozen=True)
class Chunks:
    """The paper's way: a fixed number of characters at a time, one pass per length, up to a limit."""

    lengths: tuple[int, ...]
    limit: int

    def cut(self, texts: Sequence[str], count_tokens: TokenCounter, token_limit: int) -> list[list[str]]:
        """Cut without regard to tokens; the backbone drops whatever of a chunk is past its limit."""
        return [
            [text[at : at + length] for length in self.lengths for at in range(0, len(text), length)][: self.limit]
            for text in texts
        ]


@dataclass(frozen=True)
class Paragraphs:
    """Whole paragraphs and bullets, packed up to a number of tokens, with every word kept."""

    tokens: int

    def cut(self, texts: Sequence[str], count_tokens: TokenCounter, token_limit: int) -> list[list[str]]:
        """Cut each text at the coarsest boundary that lets a segment fit."""
        budget = min(self.tokens, token_limit)
        pieces = _fitting_pieces([without_repeats(text) for text in texts], count_tokens, budget)
        return [_packed(of_one_text, budget) for of_one_text in pieces]


def without_repeats(text: str) -> str:
    """Keep the first of each line and of each long phrase, so that saying a thing twice counts as once."""
    lines = text.split("\n")
    first_at = _first_places(lines)
    text = "\n".join([line for number, line in enumerate(lines) if not line or first_at[line] == number])
    words = [word.strip(",.;") for word in text.casefold().split()]
    phrases = list(zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False))
    if len(firsts := _first_places(phrases)) < len(phrases):
        repeats = set(range(len(phrases))).difference(firsts.values())
        words_and_gaps = re.split(r"(\s+)", text.strip() + " ")
        for at in {at + step for at in repeats for step in range(PHRASE_WORDS)}:
            words_and_gaps[2 * at : 2 * at + 2] = "", words_and_gaps[2 * at + 1].strip(" ")
        text = "".join(words_and_gaps)
    return re.sub(r"\n\n\n+", "\n\n", text).strip()


def _first_places(items: Sequence[object]) -> dict[object, int]:
    return dict(zip(reversed(items), reversed(range(len(items))), strict=True))


def _fitting_pieces(texts: list[str], count_tokens: TokenCounter, budget: int, level: int = 0) -> list[Pieces]:
    """Cut all the texts a level at a time, as the tokenizer counts one long list on every core."""
    cuts = [[piece for piece in _CUTTERS[level](text) if piece] for text in texts]
    sizes = iter(count_tokens([piece for cut in cuts for piece in cut]))
    sized = [[(piece, next(sizes)) for piece in cut] for cut in cuts]
    too_long = [piece for pieces in sized for piece, size in pieces if size > budget]
    if not too_long or level == len(_CUTTERS) - 1:
        return sized
    finer = iter(_fitting_pieces(too_long, count_tokens, budget, level + 1))
    return [[part for whole in pieces for part in (next(finer) if whole[1] > budget else [whole])] for pieces in sized]


def _packed(pieces: Pieces, budget: int) -> list[str]:
    segments, used = [""], 0
    for piece, size in pieces:
        if used and used + size > budget:
            segments.append("")
            used = 0
        segments[-1] += piece
        used += size
    return [segment for segment in map(str.strip, segments) if segment]


Segmenting = Chunks | Paragraphs


@dataclass(frozen=True)
class Encoding:
    """All that decides a text's vectors."""

    backbone: str
    segmenting: Segmenting

    @property
    def key(self) -> str:
        """The name under which the vectors are cached."""
        return f"{self.backbone} {self.segmenting!r}"
