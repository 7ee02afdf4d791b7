"""What an import cannot settle without the user."""

import json
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import islice

from matcher.errors import MatcherError

MAX_VALUES_SHOWN = 20


class NeedsAnswerError(MatcherError):
    """A table that can be imported once the user says what something in it means."""

    def __init__(self, message: str, answer: tuple[str, str, str]) -> None:
        super().__init__(message)
        section, name, value = answer
        self.example = f'{section}.{json.dumps(name, ensure_ascii=False)} = "{value}"'
        """A line of a mapping file that would be an answer."""


def one_of(choices: Iterable[str]) -> str:
    """Return the gap in an example line. It settles nothing as it stands, so pasting it does no harm."""
    return f"<{' or '.join(choices)}>"


def unknown_values(
    subject: str, first_rows: Mapping[str, Hashable], section: str, meanings: Collection[str]
) -> NeedsAnswerError:
    """Return the question about some values, each given with the first row that has it."""
    return NeedsAnswerError(
        f"{subject} whose meaning is not known: {with_rows(first_rows, MAX_VALUES_SHOWN)}; "
        f"map each to one of {', '.join(meanings)}.",
        (section, next(iter(first_rows))[:1000], one_of(meanings)),
    )


def with_rows(first_rows: Mapping[str, Hashable], most: int) -> str:
    """List some values with their rows, for a message."""
    shown = ", ".join(f"'{value[:40]}' (row {row})" for value, row in islice(first_rows.items(), most))
    return f"{shown} and {len(first_rows) - most:,} more" if len(first_rows) > most else shown
