"""Ways to cut a document into the segments that the backbone reads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

TokenCounter = Callable[[list[str]], list[int]]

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
        for piece, size in _fitting_pieces(without_repeated_lines(text), count_tokens, budget):
            if used and used + size > budget:
                segments.append("")
                used = 0
            segments[-1] += piece
            used += size
        return [segment.strip() for segment in segments if segment.strip()]


def without_repeated_lines(text: str) -> str:
    """Keep the first of each line, so that saying a thing twice counts no more than saying it once."""
    seen: set[str] = set()
    kept = []
    for line in text.split("\n"):
        if not line or line not in seen:
            kept.append(line)
        seen.add(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _fitting_pieces(
    text: str, count_tokens: TokenCounter, budget: int, level: int = 0
) -> Iterator[tuple[str, int]]:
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
