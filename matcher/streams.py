"""Keep control characters away from the terminal, which would obey those in a file's name or a cell."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

# All controls but tab and newline, the marks that reorder a line, and the bytes of a name that is not UTF-8.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Spell control characters out. The spelling is JSON's, so JSON means the same afterwards."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class Guarded:
    """A text stream that writes only what is `visible`."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        self.stream.write(visible(text))
        return len(text)

    def isatty(self) -> bool:
        """Deny it, so that no library draws with escape codes of its own."""
        return False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Guard standard output and standard error. A pipe is guarded too, since `head` or `tee` passes it on."""
    with redirect_stdout(Guarded(sys.stdout)), redirect_stderr(Guarded(sys.stderr)):
        yield


def write_data(text: str) -> None:
    """Write a format that has no escapes: exactly for a program or a file, and guarded for a terminal."""
    output: TextIO | Guarded = sys.stdout
    if isinstance(output, Guarded) and not output.stream.isatty():
        output = output.stream
    output.write(text)
