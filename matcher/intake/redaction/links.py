"""Find email addresses, personal links and handles."""

import re
from collections.abc import Iterator

from matcher.intake.redaction.lines import FIELD_END, FIELD_START, Line, Span
from matcher.intake.redaction.names import Name
from matcher.intake.redaction.vocabulary import LABELS, LINKS, any_of, one_of

MIN_HOST_CHARACTERS = 5  # "m.in." is Polish for "among others"

_MAILBOX = r"(?<![\w.%+-])\w[\w.%+'-]{0,63}+"
_DOMAIN = r"[\w-]{1,63}+(?:\.[\w-]{1,63}+){0,5}\.[^\W\d_]{2,24}"
_EMAIL = re.compile(rf"{_MAILBOX}@{_DOMAIN}")
_AT = r"(?:@| @ | ?[\[(]at[\])] ?)"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
_WRITTEN_EMAIL = re.compile(
    rf"(?:mailto:)?(?<![\w%+-])[\w.%+'-]{{1,64}}+(?P<at>{_AT})[\w-]{{1,63}}+(?:{_DOT}[\w-]{{1,63}}+){{1,5}}"
)
_VERSIONED = re.compile(r"@[\d.]+$")  # react@18.2

_PATH = r"[/?#][^\s|<>()\[\]]*+"
_HOST = rf"(?:[\w-]{{1,63}}+\.){{1,5}}{one_of(LINKS['top_level_domains'])}(?![\w-])"
_LINK = re.compile(
    rf"(?<![\w.@-])(?:(?P<explicit>https?://|www\.)[^\s|<>()\[\]]++|(?P<host>{_HOST})(?P<path>{_PATH})?)"
)
_LINK_CUE = re.compile(rf"\.(?:{one_of(LINKS['top_level_domains'])}\b|(?<=www\.))|://")
_PROFILE = re.compile(rf"\.{one_of(LINKS['profile_hosts'])}(?:/|$)|^{one_of(LINKS['profile_hosts'])}/")
_LINK_LABEL = re.compile(rf"{any_of(LABELS['link'] | LABELS['network'])}: ?$")
_WHOLE_FIELD = re.compile(rf"{FIELD_START}(\S{{1,200}}?){FIELD_END}")
_HANDLE = re.compile(
    rf"{any_of(LABELS['network'])}(?: id)?(?: ?: ?| (?=[@/]))(?P<handle>[@/]?[\w./:-]{{1,60}}\w/?){FIELD_END}"
)
_BARE_HANDLE = re.compile(r"(?<![\w.])(?:@|/?in/)[\w.-]{1,60}\w")


def find_emails(resume: str) -> list[str]:
    """Return the distinct email addresses in a text, in lower case and in order."""
    lines = (line for line in resume.splitlines() if "@" in line)
    return list(dict.fromkeys(email.lower() for line in lines for email in _EMAIL.findall(line)))


def email_spans(line: Line) -> Iterator[Span]:
    """Find email addresses, including those written as "anna [at] example.com"."""
    if "@" in line.text or "at]" in line.folded or "at)" in line.folded:
        for email in _WRITTEN_EMAIL.finditer(line.folded):
            # "Engineer @ Booking.com" names an employer.
            is_employer = email["at"] == " @ " and not line.text[email.start() : email.end()].islower()
            if not is_employer and not _VERSIONED.search(email[0]):
                yield email.span()


def link_spans(line: Line, name: Name, among_contacts: bool) -> Iterator[Span]:
    """Find web addresses and handles, but not the products and employers that are named like one."""
    if _LINK_CUE.search(line.folded):
        fields = {field.span(1) for field in _WHOLE_FIELD.finditer(line.folded)} if among_contacts else set()
        for link in _LINK.finditer(line.folded):
            start, end = link.start(), link.start() + len(link[0].rstrip(".,;:!?"))
            is_lower_case = line.text[start:end].partition("/")[0].islower()
            if link["host"] not in LINKS["products"] and (
                link["explicit"]
                or _PROFILE.search(link[0])
                or name.is_spelled_in(link[0])
                or _LINK_LABEL.search(line.folded, max(0, start - 30), start)
                or (
                    is_lower_case
                    and len(link["host"]) >= MIN_HOST_CHARACTERS
                    and (link["path"] or (start, end) in fields)
                )
            ):
                yield start, end
    if line.has(LABELS["network"]):
        for match in _HANDLE.finditer(line.folded):
            # "GitHub: Actions" and "GitLab: CI/CD" are skills.
            handle = line.text[slice(*match.span("handle"))]
            is_account = handle[0] == "@" or (handle.islower() and (among_contacts or not handle.isalpha()))
            if is_account or name.is_spelled_in(match["handle"]):
                yield match.span()
    if "@" in line.text or "in/" in line.folded:
        for match in _BARE_HANDLE.finditer(line.folded):
            if name.is_spelled_in(match[0]) or (among_contacts and line.text[match.start() : match.end()].islower()):
                yield match.span()
