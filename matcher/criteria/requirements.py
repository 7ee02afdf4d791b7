"""Draw from an advert what it asks of a candidate, in the advert's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from matcher.criteria.passages import fitted
from matcher.criteria.sections import items
from matcher.criteria.terms import Terms
from matcher.criteria.words import LISTS, any_of, fold, stems

MOST, MOST_GUESSES = 12, 5
LONGEST = 180
LONGEST_ADVERT = 30_000
# How sure it is that an item is a requirement. Duties serve only where the advert asks for nothing.
STATED, LISTED, DUTY = 3, 2, 1

_ASKS, _NICE, _INSISTS, _NOISE, _PITCH, _WAIVED = (
    re.compile(any_of(LISTS["advert"][name])) for name in ("asks", "nice", "insists", "noise", "pitch", "waived")
)
_LEAD_IN = re.compile(rf".{{0,90}}?{any_of(LISTS['advert']['lead_ins'])}(?: {any_of(LISTS['advert']['helpers'])})*+:? ")
_ASIDE = re.compile(rf", (?={any_of(LISTS['advert']['asides'])})")
_MONEY_OR_CONTACT = re.compile(r"[£$€] ?\d|\d ?(?:k|zl|pln|eur|gbp|usd)\b|@|www\.|https?:")


@dataclass(frozen=True)
class Requirement:
    """One thing that a job asks for."""

    text: str
    must: bool


def draw_requirements(job_text: str, terms: Terms) -> list[Requirement]:
    """Return the likeliest requirements of a job, in the order of its advert."""
    title, _, advert = job_text[:LONGEST_ADVERT].partition("\n\n")
    if not advert or "\n" in title:
        title, advert = "", job_text[:LONGEST_ADVERT]
    found: dict[str, tuple[int, Requirement]] = {}
    for item, section, strength in _weighed(advert, terms):
        for text in _clauses(item):
            folded = fold(text)
            if (stems(folded) or terms.known_in(text)) and not _WAIVED.search(folded):
                found.setdefault(folded, (strength, Requirement(text, strength > DUTY and _is_must(text, section))))
    ranked = sorted(found.values(), key=lambda entry: -entry[0])
    sure = sum(strength > DUTY for strength, _ in ranked)
    chosen = {requirement for _, requirement in ranked[: min(sure, MOST) or MOST_GUESSES]}
    drawn = [requirement for _, requirement in found.values() if requirement in chosen]
    return drawn or [Requirement(text, must=False) for text in _clauses(title) if text]


def _weighed(advert: str, terms: Terms) -> Iterator[tuple[str, str, int]]:
    """Yield each item that may be a requirement, with its section and its strength."""
    for section, group in groupby(items(advert, terms), key=lambda entry: entry[1]):
        for item, _ in group:
            if _is_noise(fold(item)):
                # A list has ended once the perks or the small print begin, even with no heading to say so.
                section = section if section == "other" or _ASKS.search(fold(item)) else ""
            elif not item.endswith(("?", ":")) and (strength := _strength(item, section, terms)):
                yield item, section, strength


def _is_noise(folded: str) -> bool:
    is_pitch = _PITCH.search(folded) and not _INSISTS.search(folded)
    return bool(is_pitch or _NOISE.search(folded) or _MONEY_OR_CONTACT.search(folded))


def _strength(item: str, section: str, terms: Terms) -> int:
    folded = fold(item)
    if section == "other":  # nor does a heading always mark where the perks end
        return LISTED if _INSISTS.search(folded) or _ASKS.match(folded) else 0
    asks = _ASKS.search(folded) or _INSISTS.search(folded) or _NICE.search(folded)
    names_skill = any(terms.scan(item))
    if section in ("must", "nice"):
        return STATED if asks or names_skill else LISTED if len(item) <= LONGEST // 2 else 0
    if asks and (section != "duties" or _INSISTS.search(folded) or _ASKS.match(folded)):
        return STATED if names_skill else LISTED
    return DUTY if names_skill or section == "duties" else 0


def _clauses(item: str) -> list[str]:
    """Drop "the ideal candidate will have", part a must from an aside such as ", ideally…", and keep it short."""
    if lead_in := _LEAD_IN.match(fold(item)):
        item = item[lead_in.end() :]
    aside = _ASIDE.search(fold(item))
    parts = [(0, aside.start()), (aside.end(), len(item))] if aside else [(0, len(item))]
    spans = (next(fitted(item, start, end, LONGEST), (0, 0)) for start, end in parts)
    return [item[start:end].rstrip(" .,;") for start, end in spans]


def _is_must(text: str, section: str) -> bool:
    """Tell "a degree, ideally in law" from "ideally a degree": a preference in the middle covers only a detail."""
    folded = fold(text)
    preference = _NICE.search(re.sub(r"(?<=.)\([^()]{20,}\)", "", folded))
    if preference is None:
        return section != "nice"
    return section != "nice" and bool(_ASIDE.match(f", {preference[0]}") and stems(folded[: preference.start()]))
