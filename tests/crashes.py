"""Kill Matcher in the middle of its work, and check that nothing is lost.

    python tests/crashes.py [--rounds 100] [--seed 0] [--only SCENE]

Each round copies a workspace, forks, and ends the child with SIGKILL. The scenes take turns. The kill falls either on
a line of the storage code, which the seed fixes exactly, or at a random moment, which also reaches inside SQLite.
"""

import os
import sys
from pathlib import Path

if __name__ == "__main__":  # a process that forks must have started no threads
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    os.environ.update(CUDA_VISIBLE_DEVICES="")
    sys.path.insert(0, str(Path(__file__).parent.parent))

import argparse
import inspect
import io
import json
import random
import shutil
import signal
import sqlite3
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

from matcher import Workspace
from matcher.demo import sample_company
from matcher.importer import ImportOptions
from matcher.intake.sources import walk
from matcher.store.files import replacing
from matcher.store.tasks import enqueue
from matcher.tasks.queue import WORKER_DIED
from matcher.tasks.serving import serve

TABLES = dict.fromkeys(("jobs", "candidates", "resumes", "consents", "applications", "originals", "files"), "*")
TABLES |= {"problems": "*", "reviews": "*", "desks": "*", "erased": "fingerprint"}
WATCHED = tuple(f"matcher/{part}" for part in ("store", "tasks", "training", "importer"))
JOB = "demo-job-01"
PERSON, PRIVATE_WORDS = "ottoline-quexford", ["ottoline", "quexford", "zymurgical"]
TRAINING = {"heads": ["gru", "lstm"], "settings": {"epochs": 2, "hidden_size": 8}, "device": "cpu"}


def records(home):
    """Return the rows that no crash may lose or leave half-written, once the database has proved sound."""
    with closing(sqlite3.connect(home / "matcher.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
        return {table: set(connection.execute(f"SELECT {columns} FROM {table}")) for table, columns in TABLES.items()}


def traces(home, words):
    """Search every byte and every file name of a workspace, in any case."""
    found = []
    for path in home.rglob("*"):
        content = (path.name.encode() + (path.read_bytes() if path.is_file() else b"")).lower()
        found += [(path.name, word) for word in words if word.lower().encode() in content]
    return found


class Scene:
    """Work to be killed. `check` gets what is left, beside the workspaces from `before` and `after` unbroken work."""

    def __init__(self, base, folder):
        self.folder = folder
        self.before = Workspace(shutil.copytree(base, folder / "before"))
        self.prepare(self.before)
        self.after = Workspace(shutil.copytree(self.before.home, folder / "after"))
        self.work(self.after)  # in the parent, so that no child has anything left to import

    def prepare(self, workspace):
        pass

    def whole_or_absent(self, workspace):
        held = records(workspace.home)
        assert held in (records(self.before.home), records(self.after.home))
        return "absent" if held == records(self.before.home) else "whole"


class Importing(Scene):
    def prepare(self, workspace):
        rows = sample_company().head(12)
        (files := self.folder / "files").mkdir()
        rows.assign(candidate_id="new-" + rows["candidate_id"]).to_csv(files / "new.csv", index=False)
        rows.assign(label="positive").to_csv(files / "changed.csv", index=False)
        (files / "loose.txt").write_text("Tobias Wrenfield\nA baker of sourdough bread for eleven years.")
        self.delivery = workspace.importer.read(walk([files]))  # reading stores nothing, so no kill is spent on it

    def work(self, workspace):
        workspace.importer.store(self.delivery, ImportOptions())

    def check(self, workspace):
        outcome = self.whole_or_absent(workspace)
        assert len(workspace.oversight.log()) - len(self.before.oversight.log()) == (outcome == "whole")
        self.work(workspace)
        assert records(workspace.home) == records(self.after.home)
        return outcome


class Undoing(Importing):
    def prepare(self, workspace):
        super().prepare(workspace)
        super().work(workspace)

    def work(self, workspace):
        workspace.undo_import()

    def check(self, workspace):
        outcome = self.whole_or_absent(workspace)
        assert bool(traces(workspace.home, ["wrenfield"])) == (outcome == "absent")
        assert bool(workspace.importer.last()) == (outcome == "absent")
        return outcome


class Embedding(Scene):
    def work(self, workspace):
        enqueue(workspace.database, "embed", {"recipe": "paper"})
        serve(workspace.database, "embed", workspace.embed)

    def prepare(self, workspace):
        workspace.oversight.erase(*workspace.corpus.candidates.index[40:])  # two batches are enough

    def check(self, workspace):
        assert self.whole_or_absent(workspace) == "absent"
        outcome = task_outcome(workspace, "embed")
        self.work(workspace)
        assert workspace.tasks.current("embed").state == "done"
        assert workspace.embed("paper") == 0
        return outcome


class Training(Scene):
    def prepare(self, workspace):
        for run in workspace.runs():
            workspace.delete_run(run.run_id)

    def work(self, workspace):
        enqueue(workspace.database, "train", TRAINING)
        serve(workspace.database, "train", workspace.train)

    def check(self, workspace):
        assert self.whole_or_absent(workspace) == "absent"
        outcome = task_outcome(workspace, "train")
        assert {run.state for run in workspace.runs()} <= {"stopped", "finished"}
        if stopped := [run.run_id for run in workspace.runs() if run.state == "stopped"]:
            workspace.train(resume=stopped[0], device="cpu")
            outcome += ", resumed"
        unbroken = {run.head: run.results["test"] for run in self.after.runs()}
        for run in workspace.runs():
            assert (run.state, run.results["test"]) == ("finished", unbroken[run.head])
            assert [epoch["epoch"] for epoch in run.history()] == [0, 1, 2]
            assert run.blend()
        return outcome


class Deciding(Scene):
    def work(self, workspace):
        desk = workspace.desk(JOB)
        with (workspace.home / "acknowledged").open("w", buffering=1) as acknowledged:
            for person in workspace.corpus.candidates.index[:20]:
                desk.decide(person, "maybe", f"About {person}")
                print(person, file=acknowledged)

    def check(self, workspace):
        path, reviews = workspace.home / "acknowledged", workspace.desk(JOB).reviews()
        for person in path.read_text().split() if path.exists() else []:
            assert reviews[person] == ("maybe", f"About {person}")
        assert records(workspace.home)["reviews"] >= records(self.before.home)["reviews"]
        assert (workspace.oversight.log()["kind"] == "decision").sum() == len(reviews)
        return "all kept"


class BackingUp(Scene):
    def work(self, workspace):
        with replacing(workspace.home.with_name("backup.zip")) as file:
            workspace.oversight.back_up(file)

    def check(self, workspace):
        assert self.whole_or_absent(workspace) == "absent"
        outcome = "absent"
        if (backup := workspace.home.with_name("backup.zip")).exists():
            copy, outcome = Workspace(workspace.home.with_name("copy")), "whole"
            copy.oversight.restore(io.BytesIO(backup.read_bytes()))
            assert records(copy.home) == records(workspace.home)
        workspace.oversight.erase(PERSON)
        assert traces(workspace.home, PRIVATE_WORDS) == []
        return outcome


class Erasing(Scene):
    def work(self, workspace):
        workspace.oversight.erase(PERSON)

    def check(self, workspace):
        outcome = self.whole_or_absent(workspace)
        assert bool(traces(workspace.home, PRIVATE_WORDS)) == (outcome == "absent")
        assert {run.outdated for run in workspace.runs()} == {outcome == "whole"}
        return outcome


class Restoring(Scene):
    def prepare(self, workspace):
        workspace.oversight.back_up(backup := io.BytesIO())
        self.backup = backup.getvalue()
        workspace.oversight.erase(PERSON)
        workspace.delete_run("lstm-1")
        workspace.train(**TRAINING)
        workspace.desk(JOB).decide("demo-001", "no")

    def work(self, workspace):
        workspace.oversight.restore(io.BytesIO(self.backup), replace=True)

    def check(self, workspace):
        outcome = self.whole_or_absent(workspace)
        like = self.before if outcome == "absent" else self.after
        assert [(run.run_id, run.state) for run in workspace.runs()] == [(run.run_id, run.state) for run in like.runs()]
        assert PERSON not in workspace.corpus.all_candidates.index
        assert traces(workspace.home, PRIVATE_WORDS) == []
        return outcome


KINDS = Importing, Undoing, Embedding, Training, Deciding, BackingUp, Erasing, Restoring
SCENES = {scene.__name__: scene for scene in KINDS}


def task_outcome(workspace, kind):
    task = workspace.tasks.current(kind)
    if task is None or task.state == "queued":
        return "not begun"
    assert (task.state, task.message) in (("done", ""), ("failed", WORKER_DIED))
    return task.state


def build_base(folder):
    """Make a trained workspace with a decision, and with one person who leaves telling words behind."""
    rows = sample_company()
    rows = rows[rows["job_id"] <= "demo-job-14"]
    theirs = rows["candidate_id"] == rows["candidate_id"].mode()[0]
    resume = "Ottoline Quexford\nZymurgical engineer, who writes Python and SQL."
    rows.loc[theirs, ["candidate_id", "candidate_name", "candidate_resume"]] = PERSON, "Ottoline Quexford", resume
    rows.to_csv(folder / "export.csv", index=False)
    workspace = Workspace(folder / "base")
    workspace.import_files(folder / "export.csv")
    workspace.desk(JOB).decide(PERSON, "maybe", "Ottoline rang back.")
    workspace.train(**TRAINING)
    return workspace.home


def in_child(work, seconds=None):
    """Run some work in a forked child, killing it after `seconds`, and tell whether it was killed."""
    if not (child := os.fork()):
        try:
            work()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), "the work failed by itself"
    return bool(status)


def count_lines(work, fatal=None):
    """Count how often each watched line runs, and die on reaching the `fatal` line and count."""
    counts = Counter()

    def on_line(frame, event, argument):
        line = f"{frame.f_code.co_filename}:{frame.f_lineno}"
        counts[line] += 1
        if (line, counts[line]) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return on_line

    sys.settrace(lambda frame, *_: on_line if any(part in frame.f_code.co_filename for part in WATCHED) else None)
    work()
    sys.settrace(None)
    return counts


def play(scene, rounds, rng):
    """Kill a scene so many times, and yield what each kill left."""
    home, counted = scene.folder / "round" / "home", scene.folder / "lines.json"

    def fresh():
        shutil.rmtree(home.parent, ignore_errors=True)
        workspace = Workspace(shutil.copytree(scene.before.home, home))
        return lambda: scene.work(workspace)

    work = fresh()
    in_child(lambda: counted.write_text(json.dumps(count_lines(work))))
    lines, work, started = json.loads(counted.read_text()), fresh(), time.monotonic()
    in_child(work)
    duration = time.monotonic() - started
    for number in range(rounds):
        killed = False
        while not killed:  # work that ends before its kill does not count
            work = fresh()
            if number % 2:
                killed = in_child(work, point := rng.uniform(0, duration))
            else:
                point = (line := rng.choice(sorted(lines))), rng.randint(1, lines[line])
                killed = in_child(lambda work=work, point=point: count_lines(work, point))
        try:
            workspace = Workspace(home)
            yield scene.check(workspace)
            assert len(workspace.rank(JOB)) > 0
        except Exception as error:
            error.add_note(f"{type(scene).__name__} was killed at {point}.")
            raise


def use_tiny_backbone(folder):
    """Build the test suite's model, outside pytest."""
    from conftest import tiny_backbone

    fixture = inspect.unwrap(tiny_backbone)(SimpleNamespace(mktemp=lambda name: folder / name), sample_company())
    model = next(fixture)
    fixture.close()
    os.environ["MATCHER_BACKBONE"] = str(model)


def main():
    from matcher.training import session

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=SCENES)
    options = parser.parse_args()
    names, rng = [options.only] if options.only else list(SCENES), random.Random(options.seed)
    session.CHECKPOINT_SECONDS = 0
    with tempfile.TemporaryDirectory() as scratch:
        if not os.environ.get("MATCHER_BACKBONE"):
            use_tiny_backbone(Path(scratch))
        base = build_base(Path(scratch))
        for name, rounds in Counter(names[number % len(names)] for number in range(options.rounds)).items():
            outcomes = Counter(play(SCENES[name](base, Path(scratch, name)), rounds, rng))
            print(f"{name}: {dict(outcomes)}", flush=True)
    print(f"Nothing was lost in {options.rounds} kills.")


if __name__ == "__main__":
    main()
