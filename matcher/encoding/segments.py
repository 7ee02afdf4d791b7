"""Ways to cut a document into the segments that the backbone reads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

TokenCounter = Callable[[list[str]], list[int]]

PHRASE_WORDS = 8
# Where a text may be cut, coarsest first: after a paragraph, a line, a sentence, a word, a character.
_BOUNDARIES = [re.compile(at) for at in (r"(?<=\n\n)", r"(?<=\n)", r"(?<=[.!?;] )", r"(?<= )", r"")]


@dataclass(frozen=True)
class Chunks:
    """The paper's way: a fixed number of characters at a time, one pass per length, up to a limit."""

    lengths: tuple[int, ...]
    limit: int

    def cut(self, text: str, count_tokens: TokenCounter, token_limit: int) -> list[str]:
        """Cut without regard to tokens; the backbone drops whatever of a chunk is past its limit."""
        chunks = [text[at : at + length] for length in self.lengths for at in range(0, len(text), length)]
        return chunks[: self.limit]


@dataclass(frozen=True)
class Paragraphs:
    """Whole paragraphs and bullets, packed up to a number of tokens, with every word kept."""

    tokens: int

    def cut(self, text: str, count_tokens: TokenCounter, token_limit: int) -> list[str]:
        """Cut at the coarsest boundary that lets a segment fit."""
        segments, used = [""], 0
        budget = min(self.tokens, token_limit)
        for piece, size in _fitting_pieces(without_repeats(text), count_tokens, budget):
            if used and used + size > budget:
                segments.append("")
                used = 0
            segments[-1] += piece
            used += size
        return [segment.strip() for segment in segments if segment.strip()]


def without_repeats(text: str) -> str:
    """Keep the first of each line and of each long phrase, so that saying a thing twice counts as once."""
    lines = text.split("\n")
    first_at = {line: number for number, line in reversed(list(enumerate(lines)))}
    text = "\n".join(line for number, line in enumerate(lines) if not line or first_at[line] == number)
    pieces = re.findall(r"(\S+)(\s*)", text)
    words = [word.casefold().strip(",.;") for word, _ in pieces]
    phrases = list(zip(*(words[start:] for start in range(PHRASE_WORDS)), strict=False))
    seen: dict[tuple[str, ...], int] = {}
    repeats = [at for at, phrase in enumerate(phrases) if seen.setdefault(phrase, at) != at]
    if repeats:
        dropped = {at + step for at in repeats for step in range(PHRASE_WORDS)}
        text = "".join(gap.strip(" ") if at in dropped else word + gap for at, (word, gap) in enumerate(pieces))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _fitting_pieces(text: str, count_tokens: TokenCounter, budget: int, level: int = 0) -> Iterator[tuple[str, int]]:
    pieces = [piece for piece in _BOUNDARIES[level].split(text) if piece]
    for piece, size in zip(pieces, count_tokens(pieces), strict=True):
        if size <= budget or level == len(_BOUNDARIES) - 1:
            yield piece, size
        else:
            yield from _fitting_pieces(piece, count_tokens, budget, level + 1)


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
