"""Tell a résumé from a cover letter, a certificate or a placeholder."""

import re

from matcher.intake.filenames import ATTACHMENT_WORDS, RESUME_WORDS, stem_of, words_of
from matcher.intake.redaction.lines import fold
from matcher.intake.redaction.vocabulary import CONTENT, any_of
from matcher.intake.spelling import word_lists

LONGEST_PLACEHOLDER = 100
OPENING_LINES = 15
HEADINGS_OF_A_RESUME = SPANS_OF_A_CAREER = 2
LONGEST_HEADING = 50

_WORDS = word_lists("attachments.toml")
_PLACEHOLDER_WORDS = set(_WORDS["placeholder_words"])
_SPAN_OF_YEARS = re.compile(r"(?:19|20)\d\d ?(?:[-–—]|to|bis|do) ?\w")
_TITLE = re.compile(any_of(_WORDS["titles"]) + r"(?:\W*$| of | o | uber )")
_OPENING = re.compile(any_of(_WORDS["openings"]))


def is_placeholder(text: str) -> bool:
    """Tell a remark such as 'see attached' or 'n/a' from a résumé, however short."""
    if len(text) > LONGEST_PLACEHOLDER:
        return False
    return set(re.findall(r"[^\W_]+", fold(text))) <= _PLACEHOLDER_WORDS


def is_attachment(path: str, text: str) -> bool:
    """Tell by its name or its opening whether a document comes with a résumé, and is not one."""
    words = words_of(stem_of(path))
    if words & ATTACHMENT_WORDS and not words & RESUME_WORDS:
        return True
    return bool(text) and (is_placeholder(text) or _opens_otherwise(text))


def is_reference(path: str) -> bool:
    """Tell by its name a document that somebody else has written about the applicant."""
    return not words_of(stem_of(path)).isdisjoint(_WORDS["reference_words"])


def _opens_otherwise(text: str) -> bool:
    lines = [line for line in text.splitlines() if line]
    opening = [fold(line) for line in lines[:OPENING_LINES]]
    if not _TITLE.match(opening[0]) and not any(map(_OPENING.match, opening)):
        return False
    return len(_headings(lines)) < HEADINGS_OF_A_RESUME  # one file may hold a letter and then the CV


def shows_career(text: str) -> bool:
    """Tell whether a text has a résumé's headings or its spans of years, as no remark or certificate does."""
    return bool(_headings(text.splitlines())) or len(_SPAN_OF_YEARS.findall(text)) >= SPANS_OF_A_CAREER


def _headings(lines: list[str]) -> set[str]:
    return {fold(line).strip(" :") for line in lines if len(line) <= LONGEST_HEADING} & CONTENT["sections"]
