"""What a format's reader gives back."""

from dataclasses import dataclass

ASK_AGAIN = "Ask for the file again, or open it and save a new copy as PDF or DOCX."


@dataclass(frozen=True)
class Document:
    """The text that a person would see, the text that they would not, and whether any was read from a picture."""

    text: str
    hidden: str = ""
    scanned: bool = False


class UnreadableError(Exception):
    """A reader's refusal, which becomes a `Problem`."""

    def __init__(self, reason: str, fix: str) -> None:
        super().__init__(reason, fix)
        self.reason, self.fix = reason, fix


def locked() -> UnreadableError:
    return UnreadableError("It is locked with a password.", "Open it and save a copy without the password.")


def too_long(limit: int, unit: str) -> UnreadableError:
    return UnreadableError(f"It has more than {limit:,} {unit}.", "Save only the CV or advert as a file of its own.")
