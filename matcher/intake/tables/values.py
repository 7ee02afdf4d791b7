"""What the values in a column mean, such as stage names: the user's word first, and then the usual one."""

import re
from collections.abc import Mapping

from matcher.intake.spelling import letters, word_lists

# The marks that tell values apart: -1 from 1, 1.5 from 15, and A+ from A-.
_TELLING_MARK = re.compile(r"((?<![\w-])-(?=\d)|(?<=\d)[.,](?=\d)|(?<=\w)[+-]+$)")
_DASHES = str.maketrans("−–—", "---")


def value_key(value: str) -> str:
    """Return what the spellings of one value have in common. A mark on its own, such as ✓, is itself."""
    value = value.strip().translate(_DASHES)
    if not letters(value):
        return value
    pieces = _TELLING_MARK.split(value)
    return "".join(piece if number % 2 else letters(piece) for number, piece in enumerate(pieces))


def is_blank(value: str) -> bool:
    """Tell whether a cell is empty, or holds only a dash or the like in place of a value."""
    return not value.translate(_DASHES).strip(" -_.?/")


def usual_meanings(file_name: str) -> dict[str, str]:
    """Read a TOML file that lists the values under each meaning. A meaning's own name counts too."""
    lists = word_lists(f"tables/{file_name}")
    return {value_key(value): meaning for meaning in lists for value in (meaning, *lists[meaning])}


class Vocabulary:
    """The meanings of one kind of value."""

    def __init__(self, usual: Mapping[str, str], chosen: Mapping[str, str]) -> None:
        self._meanings = {**usual, **{value_key(value): meaning for value, meaning in chosen.items()}}

    def meaning(self, value: str) -> str | None:
        """Return what a value means, or None if the user must be asked."""
        return self._meanings.get(value_key(value))

    def is_stated(self, value: str) -> bool:
        """Tell whether a cell says anything. A dash does only if the user has given it a meaning."""
        return not is_blank(value) or bool(value and self.meaning(value))
