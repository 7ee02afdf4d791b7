"""Name records in a confirmation."""

from collections.abc import Mapping
from itertools import islice

MAX_NAMED = 20


def named(records: Mapping[str, str]) -> str:
    """List the first of some IDs with their names or titles, and count the rest."""
    shown = [f"{name} ({key})" if name else key for key, name in islice(records.items(), MAX_NAMED)]
    rest = len(records) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")
