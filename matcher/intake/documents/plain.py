"""Read plain text and Markdown."""

import re

from matcher.errors import MatcherError
from matcher.intake.cleaning import plain_text
from matcher.intake.decoding import decode
from matcher.intake.documents.formats import MAX_CHARACTERS
from matcher.intake.documents.results import ASK_AGAIN, Document, UnreadableError, too_long

_STYLED_TAG = re.compile(r"<\w+\s[^<>]*\b(?:style=|color=|hidden)|<style")


def read(content: bytes) -> Document:
    if len(content) > 4 * MAX_CHARACTERS:
        raise too_long(MAX_CHARACTERS, "characters")
    text = decoded(content)
    if _STYLED_TAG.search(text):  # Markdown may hold HTML, and so hide text
        from matcher.intake.documents.web import read_markup

        return read_markup(text.replace("\n", "<br>"))
    return Document(plain_text(text))


def decoded(content: bytes) -> str:
    """Return the text of a file that should be text."""
    try:
        return decode("It", content)
    except MatcherError as error:
        raise UnreadableError(str(error), ASK_AGAIN) from error
