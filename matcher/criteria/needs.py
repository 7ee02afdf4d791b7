"""Work out what a résumé has to name in order to meet one requirement."""

import re
from dataclasses import dataclass
from itertools import pairwise

from matcher.criteria.spellings import Spelling
from matcher.criteria.terms import Terms
from matcher.criteria.words import LISTS, WORD, Span, any_of, fold, stems

LONGEST_PHRASE = 6  # words

_OR, _AND, _EXAMPLES = (re.compile(any_of(LISTS["logic"][name])) for name in ("or", "and", "examples"))
_ACRONYM = re.compile(r"[A-Z]{3,}\d*|[A-Z]?[a-z]+[A-Z]\w*")


@dataclass(frozen=True)
class Need:
    """A requirement taken apart."""

    skills: dict[str, list[Spelling]]
    choices: list[set[str]]  # one skill from each of these is needed
    stems: frozenset[str]  # of the distinctive words that are no skill
    phrase: list[Spelling]  # the wording itself, where it is short
    skills_suffice: bool


def need_of(requirement: str, terms: Terms) -> Need:
    """Split a requirement into its skills and its other distinctive words."""
    text = " ".join(requirement.split())
    folded = fold(text)
    named = list(terms.scan(text))
    covered = {at for _, span in named for at in range(*span)}
    others = []
    for root, (start, end) in stems(folded):
        if start in covered:
            continue
        if _ACRONYM.fullmatch(text, start, end) and not text.isupper():
            named.append((text[start:end], (start, end)))
        else:
            others.append((root, start))
    named.sort(key=lambda mention: mention[1])
    choices = _choices(named, folded)
    examples = _EXAMPLES.search(folded)
    # In "databases such as MySQL", the example stands for the words before it.
    exemplified = examples.start() if examples and named and examples.start() < named[0][1][0] else 0
    unmet = [root for root, start in others if start >= exemplified]
    opening = min([start for _, start in others] + [start for _, (start, _) in named], default=0)
    phrase = text[opening:].rstrip(".") if WORD.match(text) else text
    return Need(
        skills={name: terms.spellings(name) for name, _ in named},
        choices=choices,
        stems=frozenset(root for root, _ in others),
        phrase=terms.spellings(phrase) if len(phrase.split()) <= LONGEST_PHRASE and (others or not named) else [],
        skills_suffice=bool(named) and (not unmet or (len(choices) == 1 and len(unmet) < len(named))),
    )


def _choices(named: list[tuple[str, Span]], folded: str) -> list[set[str]]:
    """Group skills that may stand in for each other: "SQL and Java, Go or C" needs SQL and one of the rest."""
    if not named:
        return []
    gaps = [folded[left[1] : right[0]] for (_, left), (_, right) in pairwise(named)]
    examples = _EXAMPLES.search(folded)
    choices, in_choice = [{named[-1][0]}], False
    for (name, (start, _)), gap in zip(reversed(named[:-1]), reversed(gaps), strict=True):
        is_example = examples is not None and examples.start() < start
        # Read from the right, a comma means what the last conjunction did.
        in_choice = bool(_OR.search(gap)) or (in_choice and not _AND.search(gap) and "," in gap)
        if in_choice or is_example or gap.strip() == "/" or _EXAMPLES.search(gap):
            choices[-1].add(name)
        else:
            choices.append({name})
    return choices
