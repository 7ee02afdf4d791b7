"""Read many files at once, in processes that can be given up on."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from queue import LifoQueue
from time import monotonic

import psutil

from matcher.intake.documents.formats import PDF_PICTURE, SIGNATURES, read_document
from matcher.intake.documents.results import ASK_AGAIN, Document
from matcher.intake.sources import Problem, Source
from matcher.intake.workers import lone_worker

MAX_SECONDS = 60.0
MAX_SECONDS_WITH_PICTURES = 600.0
SECONDS_PER_PICTURE = 20.0
MAX_MEMORY_BYTES = 2_500_000_000
MAX_WORKERS = 8
READ_AHEAD_FILES = 64
READ_AHEAD_BYTES = 200_000_000
CHECK_SECONDS = 0.1

Reader = Callable[[Source], Document | Problem]


def read_documents(
    sources: Iterable[Source], reader: Reader = read_document
) -> Iterator[tuple[Source, Document | Problem]]:
    """Yield each source with its text or its problem, in the order given."""
    stopping = threading.Event()
    workers = [_Worker(reader, stopping) for _ in range(worker_count())]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def read(source: Source) -> Document | Problem:
        worker = idle.get()
        try:
            return worker.read(source)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    ahead: deque[tuple[Source, Future[Document | Problem]]] = deque()
    try:
        for source in sources:
            ahead.append((source, threads.submit(read, source)))
            while len(ahead) >= READ_AHEAD_FILES or sum(len(held.content) for held, _ in ahead) > READ_AHEAD_BYTES:
                first, outcome = ahead.popleft()
                yield first, outcome.result()
        for source, outcome in ahead:
            yield source, outcome.result()
    finally:
        stopping.set()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.stop()


def worker_count() -> int:
    """Return how many files are read at once: one a core, as far as the memory allows each to run OCR."""
    from loky import cpu_count

    return int(max(1, min(cpu_count(), MAX_WORKERS, psutil.virtual_memory().total // MAX_MEMORY_BYTES)))


class _Worker:
    """One process with one file at a time, so that a crash or a hang has a known cause and harms no other file."""

    def __init__(self, reader: Reader, stopping: threading.Event) -> None:
        self._reader, self._stopping = reader, stopping
        self._process: psutil.Process | None = None

    def read(self, source: Source) -> Document | Problem:
        process = self._process or self._start()
        deadline = monotonic() + _seconds_allowed(source.content)
        try:
            outcome: Future[Document | Problem] = self._executor.submit(self._reader, source)
            while not wait([outcome], CHECK_SECONDS).done:
                if monotonic() > deadline or self._stopping.is_set():
                    return self._give_up(source, "Reading it took too long.")
                if process.memory_info().rss > MAX_MEMORY_BYTES:
                    return self._give_up(source, "Reading it took too much memory.")
            return outcome.result()
        except (BrokenExecutor, psutil.NoSuchProcess):
            return self._give_up(source, "It crashed the program that reads it.")

    def stop(self) -> None:
        if self._process:
            self._executor.shutdown(kill_workers=True)
            self._process = None

    def _start(self) -> psutil.Process:
        self._executor = lone_worker()
        self._process = psutil.Process(self._executor.submit(os.getpid).result())
        return self._process

    def _give_up(self, source: Source, reason: str) -> Problem:
        self.stop()
        return Problem(source.path, reason, ASK_AGAIN)


def _seconds_allowed(content: bytes) -> float:
    """Allow more time where there may be pages for OCR."""
    if SIGNATURES["pictures"].match(content):
        return MAX_SECONDS_WITH_PICTURES
    pictures = len(PDF_PICTURE.findall(content))
    return min(MAX_SECONDS + pictures * SECONDS_PER_PICTURE, MAX_SECONDS_WITH_PICTURES)
