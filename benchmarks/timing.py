"""Stopwatches, and the line that each result is printed on."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median seconds that some work takes."""
    moments = [perf_counter()]
    for _ in range(repeats):
        work()
        moments.append(perf_counter())
    return float(np.median(np.diff(moments)))


def report(what: str, ours: float, baseline: float | None = None, note: str = "") -> None:
    """Print a time, and how many times quicker than its baseline it is."""
    against = f"{baseline:10.3f} s {baseline / ours:7.2f}x" if baseline else " " * 21
    print(f"{what:<54}{ours:10.3f} s{against}  {note}", flush=True)


def command(*arguments: object) -> float:
    """Run a command, and report its time and the most memory that it and its workers held at once."""
    started, peak = perf_counter(), 0
    line = [sys.executable, "-m", "matcher", *map(str, arguments)]
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"matcher {arguments[0]} failed")
    seconds = perf_counter() - started
    shown = " ".join(str(word) for word in arguments if not isinstance(word, Path))
    report(f"matcher {shown}"[:53], seconds, note=f"{peak / 1e9:.2f} GB")
    return seconds
