"""Name records in a confirmation."""

from collections.abc import Mapping
from itertools import islice

MAX_NAMED = 20


def name_with_id(name: str, record_id: str) -> str:
    """Return a name with its ID, or whichever of them there is."""
    return f"{name} ({record_id})" if name and name != record_id else record_id


def named(records: Mapping[str, str]) -> str:
    """List the first of some IDs with their names or titles, and count the rest."""
    shown = [name_with_id(name, key) for key, name in islice(records.items(), MAX_NAMED)]
    rest = len(records) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")
