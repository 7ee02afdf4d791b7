"""What an import cannot settle without the user."""

import json

from matcher.errors import MatcherError


class NeedsAnswerError(MatcherError):
    """A table that can be imported once the user says what something in it means."""

    def __init__(self, message: str, answer: tuple[str, str, str]) -> None:
        super().__init__(message)
        section, name, value = answer
        self.example = f'{section}.{json.dumps(name, ensure_ascii=False)} = "{value}"'
        """A line of a mapping file that would be an answer."""
