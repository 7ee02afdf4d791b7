"""Find birth dates, ages, gender, pronouns, marital status, children and nationality."""

import re
from collections.abc import Iterator

from matcher.intake.redaction.lines import CAPITALISED, FIELD_END, FIELD_START, LETTER, Line, Span
from matcher.intake.redaction.vocabulary import LABELS, PERSONAL, WORK_WORDS, any_of, cues

_MONTH = rf"(?:{any_of(PERSONAL['months'])}\.?|[ivx]{{1,4}})"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:19|20)\d\d"
_DATE = (
    rf"(?:\d{{1,4}}[./ -]\d{{1,2}}[./ -]\d{{2,4}}|(?:{_DAY}[ -](?:of |de )?)?{_MONTH}[ -](?:{_DAY},? |de )?{_YEAR}"
    rf"|(?:\d\d?[./])?{_YEAR})(?!\d)(?: ?r\b\.?| roku)?"
)
_YEARS = r"(?:years?(?: old)?|yrs|lata?|jahre(?: alt)?|ans|anos|(?:de )?ani)\b"
_ADULT = r"(?:1[6-9]|[2-7]\d)"
_IN = r"(?:in|w|we|a|en|la)"
_ON = r"(?:on|in|am|el|dnia|w|la)"
_PLACE = rf"{LETTER}{{2,30}}+(?:(?:,? |-){LETTER}{{2,30}}+){{0,2}}?"
_BIRTH = re.compile(
    rf"{any_of(LABELS['birth'])}\.? ?[:–-]? ?(?:(?:{_IN} |(?<=: )){_PLACE},? )??(?:{_ON} (?:the )?)?"
    rf"{_DATE}(?: \((?:aged? )?\d\d(?: {_YEARS})?\))?"
)
_BIRTHPLACE = re.compile(rf"(?:,? (?:{_IN}|à) |, ){CAPITALISED}(?:,? {CAPITALISED}){{0,2}}+(?!:)")
_BORN = re.compile(rf"\b(?:born(?: and raised)?|urodzon[ay]|urodzil[ae]m sie|geboren)(?= {_IN} )")
_BIRTH_CUES = cues(LABELS["birth"])

_NOT_EXPERIENCE = r"(?! (?:of|doswiadcz|staz|prakty|prac|komerc|w\b))"
_AGE = re.compile(
    rf"{FIELD_START}{any_of(LABELS['age'])}d? ?[:–-]? ?{_ADULT}(?: {_YEARS})?{FIELD_END}"
    rf"|{any_of(LABELS['age'])}: ?{_ADULT}(?: {_YEARS})?(?![\d+-])"
    rf"|(?:{FIELD_START}|\b(?:i am|i'm|ich bin) ){_ADULT} (?:years old|years of age|y/o|jahre alt)\b"
    rf"|(?:^(?:an? )?|(?<=i am a )|(?<=i'm a )|(?<=jestem )){_ADULT}"
    rf"(?:[ -]years?[ -]old|-letni[am]?)\b(?: {any_of(PERSONAL['genders'])})?"
    rf"|\bmam {_ADULT} lata?\b{_NOT_EXPERIENCE}"
)
_AGE_CUES = LABELS["age"] | {"aged", "old", "o", "alt", "mam", "letni", "letnia", "letnim"}

_COUNT = rf"(?:\d\b|{any_of(PERSONAL['counts'])})"
_CHILDREN = rf"{_COUNT} {any_of(PERSONAL['children'])}"
_PARENT = rf"{any_of(PERSONAL['parents'])} (?:of )?{_COUNT}(?: {any_of(PERSONAL['children'])})?"
_MARITAL = any_of(PERSONAL["marital"])
_NATIONALITY = any_of(PERSONAL["nationalities"])
_CITIZEN = rf"(?:dual )?{_NATIONALITY}(?:(?:[/-]| and ){_NATIONALITY})? {any_of(PERSONAL['citizen'])}"
_PRONOUNS = rf"{any_of(PERSONAL['pronouns'])}(?: ?/ ?{any_of(PERSONAL['pronouns'])}){{1,2}}"
_SELF_EVIDENT = rf"{_MARITAL}|{any_of(PERSONAL['genders'] | PERSONAL['titles'])}|{_CHILDREN}|{_PARENT}|{_CITIZEN}"
_AND = r"(?:, |/| / | and | with | i | und )"
_VALUE = rf"(?:{_SELF_EVIDENT}|{_PRONOUNS}|{_NATIONALITY}|{_COUNT}(?![\d-])|[mfk]\b)"
_REMARK = r"(?: \([^()]{1,40}\))?"
_STATUS = LABELS["status"] | LABELS["loose_status"]
_KNOWN_STATUS = rf"{_VALUE}(?:{_AND}{_VALUE}){{0,3}}{_REMARK}"
_SHORT_VALUE = rf"[\w'./-]{{1,30}}(?:,? [\w'/-]{{1,30}}+(?! ?:)){{0,4}}{_REMARK}"
_LABELLED = re.compile(
    rf"{any_of(LABELS['status'])} ?: ?{_KNOWN_STATUS}"
    rf"|{FIELD_START}{any_of(_STATUS)}(?: ?:| [–-])? ?{_KNOWN_STATUS}{FIELD_END}"
    rf"|{FIELD_START}{any_of(LABELS['status'] | LABELS['name_part'])} ?: ?{_SHORT_VALUE}{FIELD_END}"
)
_LABEL_CUES = cues(_STATUS | LABELS["name_part"])
_STATED = re.compile(
    rf"\b(?:i am|i'm|jestem|ich bin) (?:an? |happily )?(?:{_SELF_EVIDENT})(?:{_AND}(?:{_CHILDREN}|{_PARENT}))?"
    rf"(?={FIELD_END}| and | i )|{_MARITAL} with {_CHILDREN}|\b(?:i have|mam) {_CHILDREN}{FIELD_END}"
    rf"|{_CITIZEN}(?:{FIELD_END}|(?<=citizen)|(?= \())|(?:{FIELD_START}| and (?:a )?){_PARENT}"
    rf"|(?<=i am a )(?:fe)?male\b|(?:{FIELD_START}|\(){_PRONOUNS}(?:\)|{FIELD_END})"
)
_STATED_CUES = cues(PERSONAL["marital"] | PERSONAL["parents"] | PERSONAL["citizen"] | PERSONAL["genders"])
_STATED_CUES |= PERSONAL["children"] | PERSONAL["pronouns"] - {"on"} | {"jego"}
_BARE_DETAIL = rf"(?:{_SELF_EVIDENT}|{_NATIONALITY} national\b|{_PRONOUNS}|{_ADULT} (?:lata?|ans|anos)\b)"
_BARE_DETAILS = re.compile(rf"\W*{_BARE_DETAIL}(?:{_AND}(?:{_BARE_DETAIL}|{_NATIONALITY}|{_ADULT}\b)){{0,4}}\W*")

PLAIN_DETAILS = cues(PERSONAL["marital"] | PERSONAL["genders"]) - {"single", "man"} | {"national"}
_CUES = _BIRTH_CUES | _AGE_CUES | _LABEL_CUES | _STATED_CUES


def personal_spans(line: Line) -> Iterator[Span]:
    """Find the personal details that a label or the sentence around them gives away."""
    if not line.has(_CUES):
        return
    if line.has(_BIRTH_CUES):
        for birth in _BIRTH.finditer(line.folded):
            yield birth.start(), _end_of_birthplace(line.text, birth.end())
        for born in _BORN.finditer(line.folded):
            if (end := _end_of_birthplace(line.text, born.end())) > born.end():
                yield born.start(), end
    if line.digits and line.has(_AGE_CUES):
        yield from line.spans(_AGE)
    if line.has(_LABEL_CUES):
        yield from line.spans(_LABELLED)
    if line.has(_STATED_CUES):
        yield from line.spans(_STATED)


def is_personal_detail(field: Line, among_contacts: bool) -> bool:
    """Tell whether a field is only a detail without a label, such as "Married, two children"."""
    # Away from the contact details, "MS" is a degree, "Single" a shift and "20 lat" a career.
    is_clear = field.has(PLAIN_DETAILS) or (among_contacts and field.text != "MS")
    return is_clear and bool(_BARE_DETAILS.fullmatch(field.folded))


def _end_of_birthplace(text: str, end: int) -> int:
    place = _BIRTHPLACE.match(text, end)
    return place.end() if place and not Line(place[0]).has(WORK_WORDS) else end
