"""Take out of a résumé all that says who the person is, before any ranker reads it."""

from matcher.intake.redaction.finding import find_name
from matcher.intake.redaction.links import find_emails
from matcher.intake.redaction.numbers import find_phone
from matcher.intake.redaction.resume import redact
from matcher.intake.redaction.spelling import name_key

__all__ = ["find_emails", "find_name", "find_phone", "name_key", "redact"]
