"""Bytes to text."""

import chardet

from matcher.errors import MatcherError


def decode(name: str, content: bytes) -> str:
    """Turn a text file's bytes into text."""
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise MatcherError(f"{name} is not a text file, although its name says so.")
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise MatcherError(f"{name} is cut short or mixes encodings; save it again as UTF-8.") from error
