"""How long work reports its progress."""

from collections.abc import Callable
from time import monotonic

Progress = Callable[[str, int, int], None]
"""Called with a stage, the steps done and the steps in all. It may raise `Stopped`."""


class Stopped(Exception):  # noqa: N818
    """Raised by a progress callback to end the work early. What is done so far is kept."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore progress."""


class Reporter:
    """A `Progress` that passes on the fraction done and a line such as 'Reading: 40 of 200, about 2 min left'.

    It does so at each new stage, and then at most once in `seconds`.
    """

    def __init__(self, show: Callable[[float, str], object], seconds: float = 0.3) -> None:
        self._show, self._seconds = show, seconds
        self._stage = ""
        self._began_at = self._shown_at = 0.0
        self._done_then = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = monotonic()
        if stage != self._stage:
            self._stage, self._began_at, self._done_then = stage, now, done
        elif now - self._shown_at < self._seconds:
            return
        self._shown_at = now
        line = f"{stage}: {done:,} of {total:,}" if total > 1 else stage
        if done > self._done_then:
            line += f", about {duration((now - self._began_at) / (done - self._done_then) * (total - done))} left"
        self._show(done / max(total, 1), line)


def duration(seconds: float) -> str:
    """Write a length of time in its most natural unit."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
