"""Find the passage of a résumé that supports each requirement."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from matcher.criteria.needs import Need, need_of
from matcher.criteria.passages import passages
from matcher.criteria.requirements import Requirement
from matcher.criteria.spellings import Spelling
from matcher.criteria.terms import Terms, locate, merged
from matcher.criteria.words import LISTS, Span, any_of, fold, stems

LONGEST_QUOTE = 300
NEARBY = 60  # shared words further apart than this many characters are a coincidence
DENIAL_REACH = 70

_DENIED_BEFORE = re.compile(
    rf"{any_of(LISTS['denial']['before'])}(?:\s{any_of(LISTS['denial']['between'])})*+"
    rf"(?:\s[^\s;]++\s{any_of(LISTS['logic']['or'])})*\s\Z"
)
_DENIED_AFTER = re.compile(rf" ?[:(–-] ?{any_of(LISTS['denial']['after'])}(?! \w)")

Hits = dict[int, dict[str, list[Span]]]  # for each passage, where each skill or stem stands


@dataclass(frozen=True)
class Evidence:
    """A quote from the résumé, `resume[start:end]`. The marks lie within it, and count from the résumé's start."""

    kind: Literal["exact", "related", "none"]
    start: int
    end: int
    marks: tuple[Span, ...]


NOT_FOUND = Evidence("none", 0, 0, ())


class EvidenceFinder:
    """One job's requirements, prepared once for all its candidates."""

    def __init__(self, requirements: Sequence[Requirement], terms: Terms) -> None:
        self._needs = [need_of(requirement.text, terms) for requirement in requirements]

    def find(self, resume: str) -> list[Evidence]:
        """Return the best evidence for each requirement."""
        reading = _Reading(resume, frozenset().union(*(need.stems for need in self._needs)))
        return [reading.evidence(need) for need in self._needs]


class _Reading:
    """One résumé, cut into passages."""

    def __init__(self, text: str, wanted: frozenset[str]) -> None:
        self._text, self._folded = text, fold(text)
        self._passages = passages(text, LONGEST_QUOTE)
        self._starts = [start for start, _ in self._passages]
        self._words = [(root, span) for root, span in stems(self._folded) if root in wanted]

    def evidence(self, need: Need) -> Evidence:
        if phrases := self._hits(("", span) for span in self._locate(need.phrase)):
            return self._quote("exact", phrases, phrases)
        skills = [(name, span) for name, spellings in need.skills.items() for span in self._locate(spellings)]
        hits = self._hits([*skills, *((root, span) for root, span in self._words if root in need.stems)])
        naming = [number for number, found in hits.items() if found.keys() & need.skills.keys()]
        named = {name for number in naming for name in hits[number]}
        if need.choices and all(choice & named for choice in need.choices):
            if need.skills_suffice:
                return self._quote("exact", hits, naming)
            if whole := [number for number in naming if need.stems <= _together(hits[number])]:
                return self._quote("exact", hits, whole)
        # A skill is worth quoting on its own unless it is a detail of a long requirement.
        partial = naming if len(need.stems) <= 3 * len(need.skills) else []
        size = len(need.stems) + len(need.choices)
        enough = 1 if size == 1 else 2 if size <= 3 else 3
        reworded = [number for number, found in hits.items() if len(_together(found)) >= enough]
        return self._quote("related", hits, partial or reworded)

    def _locate(self, spellings: list[Spelling]) -> list[Span]:
        return locate(spellings, self._text, self._folded)

    def _hits(self, matches: Iterable[tuple[str, Span]]) -> Hits:
        hits: Hits = defaultdict(lambda: defaultdict(list))
        for key, (start, end) in matches:
            number = bisect_right(self._starts, start) - 1
            if number >= 0 and start < self._passages[number][1] and not self._is_denied(start, end):
                hits[number][key].append((start, end))
        return hits

    def _is_denied(self, start: int, end: int) -> bool:
        before = _DENIED_BEFORE.search(self._folded, max(start - DENIAL_REACH, 0), start)
        return bool(before or _DENIED_AFTER.match(self._folded, end))

    def _quote(self, kind: Literal["exact", "related"], hits: Hits, numbers: Collection[int]) -> Evidence:
        """Quote the passage that matches most, and of those the first that is more than a bare label."""

        def merit(number: int) -> tuple[int, bool, int]:
            start, end = self._passages[number]
            return len(hits[number]), end - start > 30, -number

        best = max(numbers, key=merit, default=None)
        if best is None:
            return NOT_FOUND
        (start, end), shown = self._passages[best], dict(hits[best])
        for number in (best + 1, best - 1, best + 2, best - 2):  # skills are often listed one to a line
            if number in numbers and hits[number].keys() - shown.keys():
                wider = min(start, self._passages[number][0]), max(end, self._passages[number][1])
                if wider[1] - wider[0] <= LONGEST_QUOTE // 2:
                    (start, end), shown = wider, hits[number] | shown
        marks = merged(span for spans in shown.values() for span in spans)
        return Evidence(kind, start, max(end, marks[-1][1]), tuple(marks))


def _together(found: dict[str, list[Span]]) -> set[str]:
    """Return the largest set of a passage's matches that stand near each other."""
    places = [(start, key) for key, spans in found.items() for start, _ in spans]
    return max(({key for at, key in places if 0 <= at - first <= NEARBY} for first, _ in places), key=len)
