"""Recognise, among the contact details, a field that is only an address or a place, in any country's format."""

import re

from matcher.intake.redaction.addresses import POSTCODE, STATE, STREET_CUES, TOWN
from matcher.intake.redaction.lines import CAPITAL, YEAR, Line
from matcher.intake.redaction.vocabulary import PLACES, WORK_WORDS, cues

MAX_ADDRESS_CHARACTERS = 120

_PLACES = PLACES["cities"] | PLACES["countries"]
_STREET_ENDINGS = tuple(ending.rstrip(".") for ending in PLACES["street_endings"])
_ADDRESS_WORDS = STREET_CUES | cues(PLACES["units"]) | PLACES["other_street_words"]
_LOWER_CASE_WORDS = _ADDRESS_WORDS | PLACES["small_words"]
_WORD = re.compile(r"\w[\w'’-]*")
_WITH_DIGITS = re.compile(r"[^\s\d]*+\d\S*")
_TOWN_AND_STATE = re.compile(rf"{TOWN}, {STATE}")
_POLISH_CODE = re.compile(rf"\b\d\d-\d{{3}} {CAPITAL}")
_POSTCODE = re.compile(POSTCODE)


def is_address(field: Line, after_street: bool = False) -> bool:
    """Tell whether a field is only an address. On the line after a street, an unknown town is enough."""
    if len(field.text) > MAX_ADDRESS_CHARACTERS or field.has(WORK_WORDS):
        return False
    if any(word.islower() and word.isalpha() and word not in _LOWER_CASE_WORDS for word in _WORD.findall(field.text)):
        return False
    parts = [_WITH_DIGITS.sub("", part).strip() for part in field.folded.split(",")]
    names_place = not _PLACES.isdisjoint(parts)
    names_street = field.has(_ADDRESS_WORDS) or any(word.endswith(_STREET_ENDINGS) for word in field.words)
    if field.digits and YEAR.search(field.text):
        return names_street and names_place
    if field.digits:
        has_code = _POLISH_CODE.search(field.text) or (after_street and _POSTCODE.search(field.text))
        return names_street or names_place or bool(has_code)
    # "Acme, London" is an employer.
    is_town = len(parts) in (2, 3) and ((after_street and not field.text.isupper()) or parts[-1] in PLACES["countries"])
    is_street = len(parts) > 1 and parts[0].rpartition(" ")[2] in PLACES["street_after"]
    return (
        parts[0] in _PLACES
        or is_town
        or is_street
        or (names_street and names_place)
        or bool(_TOWN_AND_STATE.fullmatch(field.text))
    )
