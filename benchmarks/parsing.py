"""Time Matcher's reading of a folder's PDFs against the bare extraction library on the same cores.

Both sides start their own processes, and the times include that.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil
from loky import ProcessPoolExecutor

from matcher.intake.documents import Document, read_documents
from matcher.intake.documents.parallel import ONE_THREAD, worker_count
from matcher.intake.sources import Source, suffix_of, walk


def extract(content: bytes) -> str:
    from pdf_oxide import PdfDocument, disable_logging

    disable_logging()
    pdf = PdfDocument.from_bytes(content)
    return "\n".join(pdf.extract_text(page) for page in range(pdf.page_count()))


def bare_library(sources: list[Source]) -> int:
    with ProcessPoolExecutor(worker_count(), env=ONE_THREAD) as pool:
        return sum(len(text.split()) for text in pool.map(extract, [source.content for source in sources]))


def matcher(sources: list[Source]) -> int:
    return sum(len(result.text.split()) for _, result in read_documents(sources) if isinstance(result, Document))


def measure(read: Callable[[list[Source]], int], sources: list[Source]) -> tuple[float, float, int]:
    """Return the seconds on the clock, the seconds of CPU (only Linux counts the workers') and the words read."""
    began, cpu = perf_counter(), sum(psutil.Process().cpu_times()[:4])
    words = read(sources)
    return perf_counter() - began, sum(psutil.Process().cpu_times()[:4]) - cpu, words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--copies", type=int, default=10, help="how many times each file is read in a round")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    pdfs = [found for found in walk([options.folder]) if isinstance(found, Source) and suffix_of(found.path) == ".pdf"]
    if not pdfs:
        parser.error(f"There are no PDFs in {options.folder}.")
    sources = pdfs * options.copies
    # The two take turns, so that a change in the machine's load falls on both.
    rounds = [[measure(read, sources) for read in (bare_library, matcher)] for _ in range(options.rounds)]
    bare, ours = ([median(figures) for figures in zip(*side, strict=True)] for side in zip(*rounds, strict=True))
    print(f"{len(sources):,} files, {worker_count()} processes, median of {options.rounds} rounds")
    for name, (seconds, cpu, words) in {"pdf_oxide": bare, "Matcher": ours}.items():
        print(f"{name:<10}{seconds:7.2f} s {cpu:7.2f} s of CPU {words:12,.0f} words")
    print(f"{'Ratio':<10}{ours[0] / bare[0]:7.2f} x {ours[1] / bare[1]:7.2f} x")


if __name__ == "__main__":
    main()
