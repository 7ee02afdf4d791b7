"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from matcher.errors import MatcherError

# Left to choose from all that it knows, chardet takes a short Polish or German table for a Baltic or a Mac one.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252")


@contextmanager
def open_text(name: str, content: bytes) -> Iterator[TextIO]:
    """Read a text file's bytes as text, a piece at a time."""
    import chardet  # slow to import, and most screens read no file

    printable = content.replace(b"\x1b", b" ")  # a few colour codes would make a short table look binary
    found = chardet.detect(printable, max_bytes=len(content) + 1, prefer_superset=True, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise MatcherError(f"{name} is not a text file, although its name says so.")
    try:
        yield io.TextIOWrapper(io.BytesIO(content), found["encoding"])
    except UnicodeError as error:
        raise MatcherError(f"{name} is cut short or mixes encodings; save it again as UTF-8.") from error


def decode(name: str, content: bytes) -> str:
    """Turn a text file's bytes into text."""
    with open_text(name, content) as text:
        return text.read()
