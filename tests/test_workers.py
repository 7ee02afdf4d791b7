"""A killed import leaves no process behind."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

ROWS = """
from matcher.intake.resumes import Resume, _read_all
results = _read_all([(Resume("A cook"), "")] * 10**6)
"""
DOCUMENTS = """
from itertools import repeat
from matcher.intake.documents import read_documents
from matcher.intake.sources import Source
results = read_documents(repeat(Source("cv.txt", b"A cook")))
"""
GO_ON = """
next(results)
print(flush=True)
for _ in results:
    pass
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize("work", [ROWS, DOCUMENTS], ids=["rows", "documents"])
def test_no_descendant_outlives_a_kill(work):
    command = [sys.executable, "-c", work + GO_ON]
    with subprocess.Popen(command, cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE) as importing:
        importing.stdout.readline()
        descendants = psutil.Process(importing.pid).children(recursive=True)
        importing.kill()  # and not waited for until the end, as a careless caller would not
        deadline = time.monotonic() + 30
        while (left := list(filter(is_alive, descendants))) and time.monotonic() < deadline:
            time.sleep(0.05)
        for process in left:
            process.kill()
    assert descendants
    assert left == []
