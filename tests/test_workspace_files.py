"""What a backup holds, where SQLite's temporary files go, and how restores and trainings keep apart."""

import io
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from test_faults import QUICK, backup_of, posix_only, states

from matcher import MatcherError, Workspace
from matcher.progress import Stopped
from matcher.store.database import Database
from matcher.store.privacy import backups
from matcher.store.tasks import enqueue
from matcher.tasks.queue import Tasks

OLD, NEW = '[aliases]\nFrontend = ["JavaScript"]\n', '[aliases]\nBackend = ["Go"]\n'


def restore(workspace, backup):
    workspace.oversight.restore(io.BytesIO(backup), replace=True)


def test_a_restore_brings_back_the_aliases(workspace, tmp_path):
    (workspace.home / "aliases.toml").write_text(OLD)
    backup = backup_of(workspace)
    (workspace.home / "aliases.toml").write_text(NEW)
    for target in (workspace, Workspace(tmp_path / "elsewhere")):
        restore(target, backup)
        assert (target.home / "aliases.toml").read_text() == OLD


def test_a_backup_without_aliases_leaves_the_present_ones(workspace):
    backup = backup_of(workspace)
    (workspace.home / "aliases.toml").write_text(NEW)
    restore(workspace, backup)
    assert (workspace.home / "aliases.toml").read_text() == NEW


@pytest.mark.parametrize(("crash_in", "kept"), [("overwrite_with", NEW), ("replace_with", OLD)])
def test_the_aliases_go_with_the_database_after_a_crash(workspace, monkeypatch, crash_in, kept):
    (workspace.home / "aliases.toml").write_text(OLD)
    backup = backup_of(workspace)
    (workspace.home / "aliases.toml").write_text(NEW)
    owner = "database.Database" if crash_in == "overwrite_with" else "runs.Runs"
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(f"matcher.store.{owner}.{crash_in}", lambda *_: 1 / 0)
        restore(workspace, backup)
    assert (Workspace().home / "aliases.toml").read_text() == kept


BULK_MEGABYTES = 60
WORK = """
import sys, threading, time, psutil
from pathlib import Path
from matcher.store.database import Database

def watch():
    while True:
        sizes.append(psutil.Process().memory_info().rss)
        time.sleep(0.005)

database, sizes = Database(Path(sys.argv[1])), [psutil.Process().memory_info().rss]
threading.Thread(target=watch, daemon=True).start()
if sys.argv[2] == "VACUUM":
    database.compact()
else:
    with database.transaction(write=True) as connection:
        connection.executescript(sys.argv[2])
print((max(sizes) - sizes[0]) / 1e6)
"""


@posix_only
@pytest.mark.parametrize(
    "work",
    [
        "VACUUM",
        "SELECT content FROM bulk ORDER BY content",
        "BEGIN; UPDATE bulk SET content = randomblob(3000); SAVEPOINT s; UPDATE bulk SET content = zeroblob(3000)",
    ],
)
def test_temporary_files_stay_in_the_workspace_and_out_of_memory(tmp_path, work):
    home, outside = tmp_path / "O'Brien", tmp_path / "outside"
    with Database(home).transaction(write=True) as connection:
        connection.execute("CREATE TABLE bulk (content)")
        connection.executemany("INSERT INTO bulk VALUES (randomblob(3000))", [()] * (BULK_MEGABYTES * 333))
    outside.mkdir()
    # SQLite unlinks such a file at once, which leaves only the folder's time to tell of it.
    os.utime(outside, (0, 0))
    environment = os.environ | {"SQLITE_TMPDIR": str(outside), "TMPDIR": str(outside)}
    command = [sys.executable, "-c", WORK, home, work]
    grown = float(subprocess.check_output(command, env=environment, cwd=Path(__file__).parent.parent))
    assert outside.stat().st_mtime == 0
    assert grown < BULK_MEGABYTES / 3


def test_no_restore_while_a_training_is_embedding(workspace):
    workspace.load_demo()
    backup = backup_of(workspace)

    def meanwhile(*_):
        assert states(workspace) == {}
        with pytest.raises(MatcherError, match="training is under way"):
            restore(Workspace(), backup)
        raise Stopped

    with pytest.raises(Stopped):
        workspace.train(["gru"], settings=QUICK, progress=meanwhile)
    restore(workspace, backup)


def test_no_restore_while_a_training_is_queued_unless_its_worker_never_came(workspace, monkeypatch):
    backup = backup_of(workspace)
    enqueue(workspace.database, "train", {})
    with pytest.raises(MatcherError, match="training is under way"):
        restore(workspace, backup)
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    restore(workspace, backup)


@pytest.fixture
def during_a_restore(monkeypatch):
    """Start some work in the middle of a restore, and return its result."""

    def run(workspace, backup, work):
        carry_over, started = backups.carry_over, []

        def slowly(*databases):
            started.append(threads.submit(work))
            wait(started, timeout=1)
            return carry_over(*databases)

        monkeypatch.setattr(backups, "carry_over", slowly)
        with ThreadPoolExecutor(1) as threads:
            restore(workspace, backup)
        return started[0].result()

    return run


def test_a_training_that_starts_during_a_restore_learns_from_the_restored_data(demo, company, write, during_a_restore):
    backup, outcomes = backup_of(demo), len(demo.corpus.outcomes)
    more = company.head(20).assign(candidate_id=range(20), candidate_name="", candidate_email="")
    demo.import_files(write("more.csv", more.to_csv(index=False)))
    assert len(demo.corpus.outcomes) > outcomes
    (run,) = during_a_restore(demo, backup, lambda: Workspace().train(["gru"], settings=QUICK))
    assert (run.state, run.outdated, len(run.split())) == ("finished", False, outcomes)


def test_a_training_that_is_asked_for_during_a_restore_stays_queued(demo, monkeypatch, during_a_restore):
    monkeypatch.setattr(Tasks, "_start_worker", lambda *_: None)
    during_a_restore(demo, backup_of(demo), lambda: demo.train_in_background(["gru"], "tuned", QUICK))
    assert demo.tasks.current("train").state == "queued"
