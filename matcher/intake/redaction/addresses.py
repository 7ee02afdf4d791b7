"""Find street addresses and postcodes, with the town that follows them."""

import re
from collections.abc import Iterator

from matcher.intake.redaction.lines import (
    CAPITAL,
    CAPITALISED,
    FIELD_END,
    FIELD_START,
    GAP,
    SEPARATORS,
    Line,
    Span,
    fold,
)
from matcher.intake.redaction.vocabulary import LABELS, PLACES, WORK_WORDS, any_of, cues, one_of

_STREET_AFTER = PLACES["street_after"] | PLACES["loose_street_after"]
STREET_CUES = cues(_STREET_AFTER | PLACES["street_before"]) | {"box"}

# These patterns read the original line, since capitals matter.
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[/-]\d{1,4}[A-Za-z]?){0,2}(?!\w)"
_UNIT = rf"(?:(?i:{any_of(PLACES['units'])})\.? ?#?|#)(?:{_HOUSE}|[A-Z]\d{{0,3}}\b)"
_STREET_WORD = rf"(?:{CAPITALISED}\.?|\d{{1,3}}(?:st|nd|rd|th|-go)|(?:{any_of(PLACES['small_words'])}|św)[.'’]?)"
_STREET_NAME = rf"(?:\d{{1,2}} )?(?:{_STREET_WORD} ?){{1,5}}"
STATE = any_of(state.upper() for state in PLACES["states"])
_BRITISH_CODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}"
_CANADIAN_CODE = r"[A-Z]\d[A-Z] \d[A-Z]\d"
_PLAIN_CODE = r"(?:[A-Z]{1,2}-)?(?!(?:19|20)\d\d\b)\d{4,6}"
POSTCODE = rf"(?:\d\d-\d{{3}}|\d{{5}}-\d{{4}}|{_PLAIN_CODE}|{_BRITISH_CODE}|{_CANADIAN_CODE})\b"
TOWN = rf"{CAPITALISED}(?: {CAPITALISED}){{0,2}}(?!:)"

_NUMBER_FIRST = (
    rf"(?:{_UNIT},? )?{_HOUSE},? (?:{_STREET_WORD} ){{1,4}}"
    rf"(?i:{any_of(PLACES['street_after'])}|(?P<loose>{any_of(PLACES['loose_street_after'])}))\.?"
    rf"(?: [NS][EW]\b)?(?={FIELD_END}|,| {_UNIT}| {TOWN},? (?:{STATE}|{POSTCODE}))"
)
_STREET_TYPE = rf"(?i:{any_of(PLACES['street_before'])})\.? ?"
_TYPE_FIRST = (
    rf"{_STREET_TYPE}{_STREET_NAME},? ?(?:[Nn][ro]\.? ?|#)?{_HOUSE}|{_HOUSE},? (?i:rue|avenue|chemin) {_STREET_NAME}"
)
_COMPOUND = rf"{CAPITAL}[\w-]{{2,30}}(?i:{one_of(PLACES['street_endings'] | {'straße', 'vägen'})}) ?(?!\d{{4}}){_HOUSE}"
_STREET = re.compile(rf"(?<![\w$.,/-])(?:{_NUMBER_FIRST}|{_TYPE_FIRST}|{_COMPOUND}|P\.? ?O\.? Box \d{{1,6}})")
_COMPOUND_CUE = re.compile(rf"{one_of(PLACES['street_endings'])} ?\d")
_CODED_TOWN = re.compile(
    rf"(?<![\w$.,/-])(?:(?P<polish>\d\d-\d{{3}} (?P<town>{TOWN}))|(?:{TOWN}, )?{STATE},? \d{{5}}(?:-\d{{4}})?\b"
    rf"|(?:{CAPITALISED},? )?(?:{_BRITISH_CODE}|{_CANADIAN_CODE})\b)"
)
_CODE_CUE = re.compile(r"\d(?:\d-\d{3} |\d{4}|[A-Z]? \d[A-Z])")
_CONTINUATION = re.compile(rf",? (?:{_UNIT}|{POSTCODE}(?: {TOWN})?)|, {TOWN}| {TOWN}(?=,? (?:{STATE}|{POSTCODE}))")
_LABEL = re.compile(
    rf"{FIELD_START}{any_of(LABELS['address'])} ?: ?(?P<value>[^{SEPARATORS}{GAP}:]{{1,120}}+)(?![^{SEPARATORS}{GAP}])"
)
_LABEL_CUES = cues(LABELS["address"])


def address_spans(line: Line, among_contacts: bool) -> Iterator[Span]:
    """Find the addresses that their label, their street word or their postcode gives away."""
    if ":" in line.text and line.has(_LABEL_CUES):
        labelled = _LABEL.finditer(line.folded)
        yield from (match.span() for match in labelled if _is_plain(Line(match["value"]), among_contacts))
    if not line.digits:
        return
    if line.has(STREET_CUES) or _COMPOUND_CUE.search(line.folded):
        for street in _STREET.finditer(line.text):
            end = _end_of_address(line.text, street.end())
            is_doubtful = street["loose"] or re.match(r"(?:19|20)\d\d ", street[0])
            has_postcode = any(map(str.isdigit, line.text[street.end() : end]))
            if not is_doubtful or has_postcode or (among_contacts and not Line(street[0]).has(WORK_WORDS)):
                yield street.start(), end
    if _CODE_CUE.search(line.text):
        for town in _CODED_TOWN.finditer(line.text):
            # "10-100 Mbps" is no Polish postcode.
            if not town["polish"] or fold(town["town"]) in PLACES["cities"]:
                yield town.start(), _end_of_address(line.text, town.end())


def _is_plain(value: Line, among_contacts: bool) -> bool:
    return (among_contacts or bool(value.digits) or len(value.words) < 5) and len(value.words & WORK_WORDS) < 2


def _end_of_address(text: str, end: int) -> int:
    """Take in the flat, the postcode, the town and the country, but not a job title."""
    for _ in range(6):
        more = _CONTINUATION.match(text, end)
        if not more or Line(more[0]).has(WORK_WORDS):
            break
        end = more.end()
    return end
