"""Compare headers, stages and file names however they are typed."""

import re
import tomllib
import unicodedata
from importlib.resources import files
from typing import Any

_STROKED = str.maketrans("łøđ", "lod")


def letters(text: str) -> str:
    """Return the letters and digits alone, in lower case and without diacritics."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold().translate(_STROKED)))


def word_lists(name: str) -> dict[str, Any]:
    """Read one of this package's TOML files."""
    return tomllib.loads((files(__package__) / name).read_text("utf-8"))
