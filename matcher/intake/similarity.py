"""Tell two versions of one text from two texts."""

import re
from itertools import pairwise

SAME_TEXT = 0.5
"""The share of its word pairs that the shorter of two versions has in common with the other, at the least."""


def are_versions(one: str, other: str) -> bool:
    """Tell whether most of the shorter text stands in the longer, as when a CV has gained a role."""
    pairs, other_pairs = _word_pairs(one), _word_pairs(other)
    shared = len(pairs & other_pairs)
    return shared > 0 and shared >= SAME_TEXT * min(len(pairs), len(other_pairs))


def _word_pairs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(pairwise(words)) or {(word,) for word in words}
