"""Find phone numbers and national ID numbers, and tell them from dates, amounts and standards."""

import re
from collections.abc import Iterator

from matcher.intake.redaction.lines import FIELD_END, FIELD_START, Line, Span
from matcher.intake.redaction.vocabulary import LABELS, any_of, cues

MIN_DIGITS, MAX_DIGITS = 6, 15
CONTEXT_CHARACTERS = 30
TOP_CHARACTERS = 600

_GROUP = r"(?:\(\+?\d{1,5}\)|\d{1,15}+)"
_EXTENSION = r"(?:,? ?(?:ext\.?|x|wew\.?) ?\d{1,5})?"
_GROUPS = rf"(?:\+ ?)?{_GROUP}(?:(?:[ .\-–‑/]| [-/] )?{_GROUP}){{0,7}}+"
_NUMBER = re.compile(rf"(?<![\w$€£+])(?<!\d[.,/])(?P<number>{_GROUPS}){_EXTENSION}(?![\w%+]|,\d)")
_PHONE_LABEL = re.compile(rf"(?:{any_of(LABELS['phone'])}\.? ?){{1,2}}(?:no\.?|#)? ?[:-]? ?$|\b[tmp]: ?$")
_NORTH_AMERICAN = re.compile(r"(?<![\w$.,/-])(?:\+?1[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}(?![\d%])")
_NATIONAL = re.compile(
    r"\d{3}([ -])\d{3}\1\d{3}|\(?\d\d\)?[ -]\d{3}[ -]\d\d[ -]\d\d|\(?0\d[\d ()./-]{7,}|\d{11}|\d{13}"
)
_DATE = r"(?:(?:[0-3]?\d[ ./-]){0,2}(?:19|20)\d\d(?:[./-][01]\d){0,2}|[0-3]?\d[./][0-3]?\d(?:[./]\d\d)?)"
_DATES = re.compile(rf"{_DATE}(?:[ /–-]{{1,3}}{_DATE}){{0,3}}(?: \d{{1,3}})?|.*/(?:19|20)\d\d|.*/.*/.*")
_ROUND_AMOUNT = re.compile(r"\+?[1-9]\d{0,2}(?:[ .]?\d{3})*[ .]?000")
_QUANTITY_BEFORE = re.compile(r"(?:[$€£#]|\b(?:pln|usd|eur|gbp|iso|iec|isbn|doi|patent|over|ponad|no\.))[ :-]{0,2}$")
_QUANTITY_AFTER = re.compile(r" ?(?:[$€£]|(?:zl|pln|usd|eur|euro|gbp|ron|lei|users|records|rows|[a-z]{3,20}ow)\b)")
_STARTS_FIELD = re.compile(f"{FIELD_START}$")
_ENDS_FIELD = re.compile(FIELD_END)

_ID_VALUE = r"(?:[a-z]{1,4} ?)?\d(?:[ .-]?\d){5,17}(?:[a-z\d]{1,8}|[ -][a-d])?\b"
_LABELLED_ID = re.compile(rf"{any_of(LABELS['id_number'])}(?: no\.?| nr\.?| number)? ?[:#-]? ?{_ID_VALUE}")
_ID_CUES = cues(LABELS["id_number"])
_SOCIAL_SECURITY = r"\d{3}-\d\d-\d{4}"
_NATIONAL_INSURANCE = r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"
_BARE_ID = re.compile(rf"(?<![\w-])(?:{_SOCIAL_SECURITY}|{_NATIONAL_INSURANCE})(?![\w-])")


def number_spans(line: Line, among_contacts: bool) -> Iterator[Span]:
    """Find phone and ID numbers, with their labels."""
    if line.digits < MIN_DIGITS:
        return
    if line.has(_ID_CUES):
        yield from line.spans(_LABELLED_ID)
    yield from (match.span() for match in _BARE_ID.finditer(line.text))
    yield from _phone_spans(line, among_contacts)


def find_phone(resume: str) -> str:
    """Return the first phone number near the top of a résumé. Those further down may be referees'."""
    for text in resume[:TOP_CHARACTERS].splitlines():
        line = Line(text)
        if line.digits >= MIN_DIGITS and not line.has(_ID_CUES):
            for start, end in _phone_spans(line, among_contacts=False):
                if number := re.search(_GROUPS, text[start:end]):
                    return number[0]
    return ""


def _phone_spans(line: Line, among_contacts: bool) -> Iterator[Span]:
    # On its own too, because a postcode or a year before it would make the run of digits too long.
    yield from line.spans(_NORTH_AMERICAN)
    for match in _NUMBER.finditer(line.folded):
        digits = sum(map(str.isdigit, match["number"]))
        if digits < MIN_DIGITS or _DATES.fullmatch(match["number"]):
            continue
        if label := _PHONE_LABEL.search(line.folded, max(0, match.start() - CONTEXT_CHARACTERS), match.start()):
            if not _QUANTITY_AFTER.match(line.folded, match.end()):
                yield label.start(), match.end()
        elif digits <= MAX_DIGITS and _is_phone(match, digits, among_contacts):
            yield match.span()


def _is_phone(match: re.Match[str], digits: int, among_contacts: bool) -> bool:
    text, number = match.string, match["number"]
    context = max(0, match.start() - CONTEXT_CHARACTERS), match.start()
    if _QUANTITY_BEFORE.search(text, *context) or _QUANTITY_AFTER.match(text, match.end()):
        return False
    fills_field = bool(_STARTS_FIELD.search(text, *context) and _ENDS_FIELD.match(text, match.end()))
    if _ROUND_AMOUNT.fullmatch(number):
        return digits >= 9 and fills_field and among_contacts
    if number.startswith(("+", "(+")):
        return digits >= 8
    if digits >= 9 and (_NATIONAL.fullmatch(number) or _NORTH_AMERICAN.fullmatch(number)):
        return True
    is_unbroken = digits >= 9 and number.isdigit()
    if among_contacts:
        return is_unbroken or (fills_field and digits >= 7)
    return is_unbroken and fills_field
