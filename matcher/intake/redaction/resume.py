"""Redact a résumé line by line.

What a rule may remove depends on where the line stands. That position is counted in the lines that are kept, so that
adding or omitting personal details does not change how the rest is read.
"""

import re
from collections import deque

from matcher.intake.redaction.addresses import address_spans, is_address
from matcher.intake.redaction.finding import name_in
from matcher.intake.redaction.leftovers import FIELD_LABELS, is_only_labels, label_spans, mend, says_nothing
from matcher.intake.redaction.lines import GAP, Line
from matcher.intake.redaction.links import email_spans, link_spans
from matcher.intake.redaction.names import Name
from matcher.intake.redaction.neutral import neutral
from matcher.intake.redaction.numbers import number_spans
from matcher.intake.redaction.personal import PLAIN_DETAILS, is_personal_detail, personal_spans
from matcher.intake.redaction.vocabulary import CONTENT, LABELS, WORK_WORDS

HEADER_LINES = 3
MAX_CONTACT_LINE_CHARACTERS = 400
_ALWAYS_DROPPED = LABELS["headings"] | LABELS["status"] | LABELS["name_part"]


def redact(resume: str, name: str = "") -> str:
    """Return tidy plain text without the person's name, contact details and protected traits, and with no placeholder."""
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
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


class _Reader:
    """Knows whose résumé it is, and whether the present line stands among the contact details."""

    def __init__(self, name: Name) -> None:
        self._name = name
        self._header_lines_left = HEADER_LINES
        self._after_contact = False
        self._after_address = False

    def read(self, line: Line, pending: deque[str]) -> str:
        """Return what is kept of a line. A label on a line of its own takes its value from the pending lines."""
        heading = line.folded.strip(" :.#*")
        if (heading in FIELD_LABELS and self._drop_value(heading, pending)) or heading in _ALWAYS_DROPPED:
            self._after_contact = True
            return ""
        if heading in CONTENT["sections"]:
            self._header_lines_left, self._after_contact, self._after_address = 0, False, False
            return line.text
        remaining, has_contact, has_address = self._redact(line)
        self._after_contact = not remaining and (has_contact or self._after_contact)
        self._after_address = not remaining and has_address
        self._header_lines_left -= bool(remaining)
        return remaining

    def _drop_value(self, label: str, pending: deque[str]) -> bool:
        """Drop the next line if it is this label's value, as in a table or a sidebar."""
        position = 1 if len(pending) > 1 and not pending[0] else 0
        value = Line(pending[position] if pending else "")
        is_heading = value.folded.strip(" :") in FIELD_LABELS or (value.has(WORK_WORDS) and value.text.istitle())
        if not value.text or is_heading:
            return False
        remaining, _, self._after_address = self._redact(Line(f"{label}: {value.text}"))
        if not remaining:
            del pending[position]
        return not remaining

    def _redact(self, line: Line) -> tuple[str, bool, bool]:
        """Return what is kept of a line, whether it held personal details, and whether it held a street address."""
        in_header = self._header_lines_left > 0
        spans = list(email_spans(line))
        among_contacts = in_header or self._after_contact or bool(spans)
        addresses = list(address_spans(line, among_contacts))
        spans += addresses
        spans += number_spans(line, among_contacts)
        spans += link_spans(line, self._name, among_contacts)
        spans += personal_spans(line)
        rest = line.without(spans)
        rest = rest.without(self._name.spans(rest, in_header))
        if rest is not line:
            rest = rest.without(label_spans(rest))
        elif not (among_contacts or line.has(PLAIN_DETAILS)):
            return neutral(line), False, False

        leftovers = []
        fields = rest.fields() if len(rest.text) <= MAX_CONTACT_LINE_CHARACTERS else []
        only_fillers = rest is not line and all(says_nothing(field) for _, field in fields)
        for span, field in fields:
            if among_contacts and is_address(field, self._after_address):
                addresses += [span] * bool(field.digits)
            elif not (
                only_fillers
                or is_personal_detail(field, among_contacts)
                or (is_only_labels(field) and (rest is not line or self._lists_only_labels(fields, in_header)))
            ):
                continue
            leftovers.append(span)
        rest = rest.without(leftovers)
        if rest is not line:
            rest = Line("" if says_nothing(rest) else mend(rest.text))
        return neutral(rest), bool(spans or leftovers), bool(addresses)

    @staticmethod
    def _lists_only_labels(fields: list[tuple[tuple[int, int], Line]], in_header: bool) -> bool:
        return in_header and all(is_only_labels(field) for _, field in fields)
