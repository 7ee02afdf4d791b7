"""From the stages that an application went through to its outcome."""

import re
from collections.abc import Collection, Mapping

from matcher.intake.tables.values import Vocabulary, usual_meanings
from matcher.outcomes import PENDING

STAGE_MEANINGS = {
    "hired": "Hired",
    "advanced": "Advanced: interviewed or offered",
    "rejected": "Rejected",
    "withdrew": "Withdrew",
    "pending": "Not decided yet",
}
_USUAL = usual_meanings("stages.toml")
_BETWEEN_STAGES = re.compile(r"-{0,2}>|[;|→\n]|(?<!\d),|,(?!\d)")


class Stages(Vocabulary):
    """The meanings of stage names."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        super().__init__(_USUAL, chosen)

    def names_in(self, cell: str) -> list[str]:
        """Return the stage in a cell, or the stages of a path such as 'Applied > Interview'."""
        pieces = [cell] if self.meaning(cell) else _BETWEEN_STAGES.split(cell)
        names = (piece.strip().strip(" =[]'\"") for piece in pieces)
        return list(filter(self.is_stated, names))


def outcome_of(meanings: Collection[str | None]) -> str:
    """Judge by the furthest stage. Someone who left before it was never turned down, whatever the status says."""
    if "hired" in meanings:
        return "positive"
    if "advanced" in meanings:
        return "soft_positive"
    return "soft_negative" if "rejected" in meanings and "withdrew" not in meanings else PENDING
