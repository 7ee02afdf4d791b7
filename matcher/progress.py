"""How long work reports its progress."""

from collections.abc import Callable
from time import monotonic

Progress = Callable[[str, int, int], None]
"""Called with a stage, the steps done and the steps in all. It may raise `Stopped`."""


class Stopped(Exception):  # noqa: N818
    """Raised by a progress callback to end the work early. What is done so far is kept."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore progress."""


class Countdown:
    """Estimates the time left in a stage from its pace so far."""

    def __init__(self) -> None:
        self._stage = ""
        self._since = 0.0
        self._done_then = 0

    def describe(self, stage: str, done: int, total: int) -> str:
        """Return a line such as 'Reading: 40 of 200, about 2 min left'."""
        if stage != self._stage or done <= self._done_then:
            self._stage, self._since, self._done_then = stage, monotonic(), done
            return f"{stage}: {done:,} of {total:,}" if total > 1 else stage
        left = (monotonic() - self._since) / (done - self._done_then) * (total - done)
        return f"{stage}: {done:,} of {total:,}, about {duration(left)} left"


def duration(seconds: float) -> str:
    """Write a length of time in its most natural unit."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
