"""Find a skill in a text under any of its names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

from matcher.criteria.aliases import Aliases, parse_aliases, read_aliases
from matcher.criteria.spellings import Spelling
from matcher.criteria.words import ALPHANUMERIC, Span, fold, shipped

OPENING = 3  # spellings are indexed by this many characters

_TOKEN = re.compile(rf"{ALPHANUMERIC}+|\S")


class Terms:
    """Known skills and their aliases. Any other word or phrase is a term too, with only its own spelling."""

    def __init__(self, sources: Sequence[Aliases]) -> None:
        self._names: dict[str, str] = {}  # by each folded spelling
        self._written: dict[str, str] = {}
        self._narrower: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            for name, aliases in source.aliases.items():
                self._add(name, aliases)
        lookalikes: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            for name, kinds in source.includes.items():
                self._narrower[self._add(name)] += map(self._add, kinds)
            for word, phrases in source.lookalikes.items():
                self._add(word)
                lookalikes[fold(word)] += phrases
        ambiguous = {fold(word): word for source in sources for word in source.ambiguous}
        for word in ambiguous.values():
            self._add(word)
        self._spellings: dict[str, list[Spelling]] = defaultdict(list)
        self._by_opening: dict[str, list[tuple[str, Spelling]]] = defaultdict(list)
        for key, name in self._names.items():
            spelling = Spelling(ambiguous.get(key, self._written[key]), key in ambiguous, tuple(lookalikes[key]))
            self._spellings[name].append(spelling)
            self._by_opening[_TOKEN.findall(spelling.anchor)[0][:OPENING]].append((name, spelling))

    @classmethod
    def load(cls, extra: Path | None = None) -> Self:
        """Read the shipped aliases, and the user's own if that file exists."""
        own = [read_aliases(extra)] if extra and extra.exists() else []
        return cls([parse_aliases(shipped("aliases.toml"), "aliases.toml"), *own])

    def find(self, term: str, text: str) -> list[Span]:
        """Return where a text mentions a term, in order and without overlaps."""
        return locate(self.spellings(term), text, fold(text))

    def mentions(self, term: str, texts: Iterable[str]) -> list[bool]:
        """Tell for each text whether it mentions a term."""
        spellings = self.spellings(term)
        cues = {spelling.cue for spelling in spellings}
        cues = {cue for cue in cues if not any(other in cue for other in cues - {cue})}  # "sql" covers "mysql"

        def is_in(text: str) -> bool:
            folded = fold(text)
            has_cue = any(cue in folded for cue in cues)
            return has_cue and any(any(spelling.spans(text, folded)) for spelling in spellings)

        return [is_in(text) for text in texts]

    def known_in(self, text: str) -> list[str]:
        """Return the names of the known skills in a text, each once, in order."""
        return list(dict.fromkeys(name for name, _ in self.scan(text)))

    def scan(self, text: str) -> Iterator[tuple[str, Span]]:
        """Yield each known skill with its place, taking the longest where several start together."""
        folded, done = fold(text), 0
        for token in _TOKEN.finditer(folded):
            if token.start() < done:
                continue
            found = [
                (name, span)
                for opening in dict.fromkeys((token[0][:OPENING], token[0][: OPENING - 1]))
                for name, spelling in self._by_opening.get(opening, ())
                if (span := spelling.span_at(text, folded, token.start()))
            ]
            if found:
                name, span = max(found, key=lambda mention: mention[1])
                done = span[1]
                yield name, span

    def spellings(self, term: str) -> list[Spelling]:
        """Return all that counts as a mention of a term: its aliases, and those of the skills that it includes."""
        term = " ".join(term.split())
        if fold(term) not in self._names:
            # An inflected name, as in "Pythona", stands for the skill.
            name, span = next(self.scan(term), ("", None))
            if span != (0, len(term)):
                return [Spelling(term)] if term else []
            term = name
        names = [self._names[fold(term)]]
        for name in names:  # grows as it is read
            names += [kind for kind in self._narrower.get(name, ()) if kind not in names]
        return [spelling for name in names for spelling in self._spellings[name]]

    def _add(self, name: str, aliases: Iterable[str] = ()) -> str:
        """Record a skill, or more aliases of a known one, and return its name. A later claim to an alias wins."""
        known = self._names.get(fold(name), name)
        for written in (name, *aliases):
            self._names[fold(written)] = known
            self._written.setdefault(fold(written), written)
        return known


def locate(spellings: Iterable[Spelling], text: str, folded: str) -> list[Span]:
    """Return where any of the spellings stands, with overlapping mentions joined."""
    return merged(span for spelling in spellings for span in spelling.spans(text, folded))


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sort spans, and join those that overlap."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
