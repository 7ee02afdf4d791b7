"""From the stages that an application went through to its outcome."""

import re
from collections.abc import Collection, Mapping

from matcher.intake.spelling import letters, word_lists
from matcher.outcomes import PENDING

STAGE_MEANINGS = {
    "hired": "Hired",
    "advanced": "Advanced: interviewed or offered",
    "rejected": "Rejected",
    "withdrew": "Withdrew",
    "pending": "Not decided yet",
}
_KNOWN = {letters(name): meaning for meaning, names in word_lists("stages.toml").items() for name in (meaning, *names)}
_BETWEEN_STAGES = re.compile(r"[,;|>→\n]")


class Stages:
    """The meanings of stage names: the user's own first, and then the usual ones."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self._meanings = _KNOWN | {letters(name): meaning for name, meaning in chosen.items()}

    def meaning(self, name: str) -> str | None:
        """Return what a name means, or None if the user must be asked."""
        return self._meanings.get(letters(name))

    def names_in(self, cell: str) -> list[str]:
        """Return the stage in a cell, or the stages of a path such as 'Applied > Interview'."""
        pieces = [cell] if self.meaning(cell) else _BETWEEN_STAGES.split(cell)
        return [piece.strip(" -=[]'\"") for piece in pieces if letters(piece)]


def outcome_of(meanings: Collection[str | None]) -> str:
    """Judge by the furthest stage. Someone who left before it was never turned down, whatever the status says."""
    if "hired" in meanings:
        return "positive"
    if "advanced" in meanings:
        return "soft_positive"
    return "soft_negative" if "rejected" in meanings and "withdrew" not in meanings else PENDING
