"""Redact a résumé line by line.

What a rule may remove depends on where the line stands. That position is counted in the lines that are kept, so that
adding or omitting personal details does not change how the rest is read.
"""

import re
from collections import deque
from typing import NamedTuple

from matcher.intake.redaction.addresses import address_spans
from matcher.intake.redaction.finding import name_in
from matcher.intake.redaction.leftovers import FIELD_LABELS, cleared, is_only_labels
from matcher.intake.redaction.lines import GAP, YEAR, Line, Span
from matcher.intake.redaction.links import email_spans, link_spans
from matcher.intake.redaction.names import Name
from matcher.intake.redaction.neutral import neutral
from matcher.intake.redaction.numbers import number_spans
from matcher.intake.redaction.personal import PLAIN_DETAILS, is_personal_detail, personal_spans
from matcher.intake.redaction.places import is_address
from matcher.intake.redaction.vocabulary import CONTENT, LABELS, WORK_WORDS

HEADER_LINES = 3
_ALWAYS_DROPPED = LABELS["headings"] | LABELS["status"] | LABELS["name_part"]


class _Redacted(NamedTuple):
    """What is kept of a line, and what it held apart from the name."""

    text: str
    had_details: bool = False
    had_street: bool = False


def redact(resume: str, name: str = "") -> str:
    """Remove the person's name, contact details and protected traits from tidy text, leaving no placeholder."""
    resume = resume.replace(GAP, "")
    reader = _Reader(Name(name, name_in(resume, known=name)))
    pending = deque(resume.splitlines())
    kept = []
    while pending:
        text = pending.popleft()
        if not text:
            kept.append("")
        elif remaining := reader.read(Line(text), pending):
            kept.append(remaining)
    return re.sub(r"\n\n\n+", "\n\n", "\n".join(kept)).strip()


class _Reader:
    """Knows whose résumé it is, and whether the present line stands among the contact details."""

    def __init__(self, name: Name) -> None:
        self._name = name
        self._header_lines_left = HEADER_LINES
        self._after_contact = False
        self._after_street = False

    def read(self, line: Line, pending: deque[str]) -> str:
        """Return what is kept of a line. A label on a line of its own takes its value from the pending lines."""
        heading = line.folded.strip(" :.#*")
        if (heading in FIELD_LABELS and self._drop_value(heading, pending)) or heading in _ALWAYS_DROPPED:
            self._after_contact = True
            return ""
        if heading in CONTENT["sections"]:
            self._header_lines_left, self._after_contact, self._after_street = 0, False, False
            return line.text
        if heading.rstrip(",") in LABELS["sign_offs"]:
            self._header_lines_left = HEADER_LINES
            return line.text
        redacted = self._redact(line)
        self._after_contact = not redacted.text and (redacted.had_details or self._after_contact)
        self._after_street = not redacted.text and redacted.had_street
        if redacted.text and self._header_lines_left:
            # A year means that the career has begun, with or without a heading.
            self._header_lines_left = 0 if YEAR.search(redacted.text) else self._header_lines_left - 1
        return redacted.text

    def _drop_value(self, label: str, pending: deque[str]) -> bool:
        """Drop the next line if it is this label's value, as in a table or a sidebar."""
        position = 1 if len(pending) > 1 and not pending[0] else 0
        value = Line(pending[position] if pending else "")
        is_heading = value.folded.strip(" :") in FIELD_LABELS or (value.has(WORK_WORDS) and value.text.istitle())
        if not value.text or is_heading:
            return False
        redacted = self._redact(Line(f"{label}: {value.text}"))
        if not redacted.text:
            del pending[position]
            self._after_street = redacted.had_street
        return not redacted.text

    def _redact(self, line: Line) -> _Redacted:
        in_header = self._header_lines_left > 0
        if in_header and is_only_labels(line):
            return _Redacted("")
        details = list(email_spans(line))
        among_contacts = in_header or self._after_contact or bool(details)
        details += number_spans(line, among_contacts)
        details += link_spans(line, self._name, among_contacts)
        details += personal_spans(line)
        streets = list(address_spans(line, among_contacts))
        if among_contacts or line.has(PLAIN_DETAILS):
            places, values = self._unlabelled(line, among_contacts)
            streets += [span for span in places if any(map(str.isdigit, line.text[slice(*span)]))]
            details += places + values
        rest = line.without(details + streets)
        rest = rest.without(self._name.spans(rest, is_expected=self._header_lines_left == HEADER_LINES))
        if rest is line:
            return _Redacted(neutral(line))
        # A removal can leave a field of its own, as "London" is in "Anna Kowalska, London".
        places, values = self._unlabelled(rest, among_contacts)
        return _Redacted(neutral(Line(cleared(rest.without(places + values)))), bool(details or streets), bool(streets))

    def _unlabelled(self, line: Line, among_contacts: bool) -> tuple[list[Span], list[Span]]:
        """Find the fields that are only a place, and those that are only a personal detail."""
        fields = line.fields()
        places = [span for span, field in fields if among_contacts and is_address(field, self._after_street)]
        return places, [span for span, field in fields if is_personal_detail(field, among_contacts)]
