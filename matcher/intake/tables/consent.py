"""Whether a person has agreed to be considered for other jobs."""

from collections.abc import Mapping

import pandas as pd

from matcher.intake.tables.questions import unknown_values
from matcher.intake.tables.values import Vocabulary, usual_meanings

CONSENT_MEANINGS = {"yes": "Consents", "no": "Does not consent", "unanswered": "Has not answered"}
_USUAL = usual_meanings("consent.toml")


class Consents(Vocabulary):
    """The meanings of a consent column's values."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        super().__init__(_USUAL, chosen)


def consent_of(cells: "pd.Series[str]", table_name: str, consents: Consents) -> list[str]:
    """Return 'yes', 'no' or '' for each cell, and ask about any value that is not known."""
    first_rows = {cell: row for row, cell in cells.drop_duplicates().items()}
    meanings = {cell: consents.meaning(cell) for cell in first_rows if consents.is_stated(cell)}
    if unknown := {cell: first_rows[cell] for cell, meaning in meanings.items() if not meaning}:
        subject = f"{table_name} has answers on consent"
        raise unknown_values(subject, unknown, "consent", CONSENT_MEANINGS)
    answers = {cell: meaning for cell, meaning in meanings.items() if meaning in ("yes", "no")}
    return [answers.get(cell) or "" for cell in cells]
