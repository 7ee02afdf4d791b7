import io
import os
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from crashes import records

from matcher import MatcherError, Workspace
from matcher.cli import main
from matcher.progress import Stopped
from matcher.training import requests

JOB = "demo-job-01"
QUICK = {"epochs": 2, "hidden_size": 8}
NOBODY = 65534
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits and permissions")


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail, and return its one line."""

    def run(*arguments):
        capsys.readouterr()
        assert main([str(argument) for argument in arguments]) == 1
        error = capsys.readouterr().err
        assert "Traceback" not in error
        return error.splitlines()[-1]

    return run


@contextmanager
def disk_full_at(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def stop_at(stage, step):
    def progress(*now):
        if now[:2] == (stage, step):
            raise Stopped

    return progress


def backup_of(workspace):
    workspace.oversight.back_up(backup := io.BytesIO())
    return backup.getvalue()


def states(workspace):
    return {run.run_id: run.state for run in workspace.runs()}


@posix_only
def test_a_full_disk_harms_no_import_backup_or_restore(demo, company, write, refusal, tmp_path):
    export = write("new.csv", company.head(100).assign(candidate_id=range(100)).to_csv(index=False))
    backup, before = write("backup.zip", backup_of(demo)), records(demo.home)
    with disk_full_at(100_000):
        assert "disk is not full" in refusal("import", export, "--no-embed")
        assert "disk is not full" in refusal("backup", tmp_path / "files" / "backup.zip")
        assert "cannot be written" in refusal("restore", backup, "--yes")
    assert records(demo.home) == before
    assert sorted(path.name for path in backup.parent.iterdir()) == ["backup.zip", "new.csv"]
    assert main(["restore", str(backup), "--yes"]) == 0


@posix_only
def test_a_training_that_fills_the_disk_can_be_resumed(demo):
    with disk_full_at(100_000), pytest.raises(MatcherError, match=r"checkpoint\.safetensors cannot be written"):
        demo.train(["gru"], settings={"epochs": 2})
    assert not list(demo.home.rglob("*.part"))
    assert demo.train(resume="gru-1")[0].state == "finished"


@posix_only
def test_an_erasure_on_a_full_disk_is_finished_at_the_next_start(demo):
    with disk_full_at(500_000), pytest.raises(MatcherError, match="yet to be wiped"):
        demo.oversight.erase("demo-001")
    assert Workspace(demo.home).status().candidates == 199


@posix_only
def test_a_read_only_folder_is_named(demo, refusal, monkeypatch):
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        home = shutil.copytree(demo.home, Path(folder, "home"))
        for path in [*home.rglob("*"), home, home.parent]:
            path.chmod(0o555 if path.is_dir() else 0o444)
        os.seteuid(user or NOBODY)  # root may write anywhere
        try:
            monkeypatch.setenv("MATCHER_HOME", str(home))
            assert "read-only" in refusal("decide", JOB, "demo-001", "no")
            monkeypatch.setenv("MATCHER_HOME", str(home / "new"))
            assert "cannot be opened: Permission denied" in refusal("status")
        finally:
            os.seteuid(user)
        assert (home / "matcher.db").read_bytes() == demo.database.path.read_bytes()


@pytest.mark.parametrize("harm", ["cut short", "another file", "no history"])
def test_a_damaged_checkpoint_is_named_and_its_run_can_be_deleted(demo, refusal, harm):
    with pytest.raises(Stopped):
        demo.train(["gru", "lstm"], settings=QUICK, progress=stop_at("Training GRU", 1))
    checkpoint = demo.home / "models/gru-1/checkpoint.safetensors"
    if harm == "cut short":
        checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    elif harm == "another file":
        shutil.copy(checkpoint.with_name("best_model.safetensors"), checkpoint)
    else:
        checkpoint.with_name("history.jsonl").write_bytes(b"\xff\n")
    assert "of gru-1 is missing or damaged" in refusal("train", "--resume", "gru-1")
    demo.delete_run("gru-1")
    demo.train(resume="lstm-1")
    assert states(demo) == {"lstm-1": "finished"}


@pytest.mark.parametrize("content", [b'{"number": 1, "he', b"{}"])
@pytest.mark.parametrize("name", ["settings.json", "results.json", "blend.json"])
def test_one_damaged_run_does_not_take_the_workspace_down(trained, refusal, name, content):
    (trained.home / "models/gru-1" / name).write_bytes(content)
    assert states(trained) == {"gru-1": "damaged", "lstm-1": "finished", "transformer-1": "finished"}
    for command in ("status", "runs", "runs --format json", f"rank --job {JOB}"):
        assert main(command.split()) == 0
    assert "gru-1 is damaged" in refusal("runs", "--card", "gru-1")
    assert "gru-1 is damaged" in refusal("train", "--resume", "gru-1")
    assert main(["runs", "--delete", "gru-1"]) == 0
    assert not (trained.home / "models/gru-1").exists()


def test_a_damaged_split_hinders_no_export_or_erasure(trained, refusal):
    path = trained.home / "models/gru-1/split.json"
    path.write_bytes(path.read_bytes()[:-50])
    assert "split file of gru-1" in refusal("evaluate")
    assert trained.oversight.export_person("demo-001")
    trained.oversight.erase("demo-001")
    assert (path.exists(), states(trained)["gru-1"]) == (False, "damaged")


def test_a_crash_before_best_is_fitted_can_be_resumed(demo, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(requests, "fit_blend", lambda *_, **__: 1 / 0)
        demo.train(["gru", "lstm"], settings=QUICK)
    assert states(demo) == {"gru-1": "finished", "lstm-1": "stopped"}
    resumed, unbroken = demo.train(resume="lstm-1"), demo.train(["gru", "lstm"], settings=QUICK)
    assert [run.blend() for run in resumed] == [run.blend() for run in unbroken] != [None, None]


def test_others_can_work_during_a_training(demo, refusal, tmp_path):
    seen = []

    def meanwhile(stage, done, total):
        if (stage, done) == ("Training GRU", 1):
            seen.append(states(Workspace(demo.home)))
            backup = tmp_path / "backup.zip"
            for command in ("status", f"rank --job {JOB}", f"decide {JOB} demo-002 no", "erase demo-001 --yes"):
                assert main(command.split()) == 0
            assert main(["backup", str(backup)]) == 0
            assert "under way" in refusal("restore", backup, "--yes")
            assert "still training" in refusal("runs", "--delete", "lstm-1")
            assert "only a stopped run" in refusal("train", "--resume", "gru-1")

    runs = demo.train(["gru", "lstm"], settings=QUICK, progress=meanwhile)
    assert seen == [{"gru-1": "training", "lstm-1": "waiting"}]
    assert [(run.state, run.outdated) for run in runs] == [("finished", True)] * 2
    assert demo.desk(JOB).reviews() == {"demo-002": ("no", "")}


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_says_how_to_recover(trained, write, refusal, start):
    backup, before, path = write("backup.zip", backup_of(trained)), records(trained.home), trained.database.path
    path.write_bytes(broken := path.read_bytes()[:start].ljust(path.stat().st_size, b"?"))
    assert "is damaged; move it" in refusal("status")
    assert path.read_bytes() == broken
    path.rename(backup.with_name("damaged.db"))
    assert main(["restore", str(backup)]) == 0
    assert records(trained.home) == before


def test_a_workspace_from_a_newer_version_is_left_alone(demo, refusal):
    with closing(sqlite3.connect(demo.database.path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = demo.database.path.read_bytes()
    assert "newer Matcher" in refusal("status")
    assert demo.database.path.read_bytes() == before


def test_a_backup_restores_records_runs_and_rankings(trained, tmp_path):
    trained.desk(JOB).decide("demo-001", "maybe", "Ring back")
    backup, before, ranking = backup_of(trained), records(trained.home), trained.rank(JOB)
    trained.desk(JOB).decide("demo-001", "no")
    trained.delete_run("gru-1")
    trained.train(["gru"], settings=QUICK)
    with pytest.raises(MatcherError, match="confirm"):
        trained.oversight.restore(io.BytesIO(backup))
    for workspace in (trained, Workspace(tmp_path / "elsewhere")):
        workspace.oversight.restore(io.BytesIO(backup), replace=True)
        assert records(workspace.home) == before
        assert list(states(workspace)) == ["gru-1", "lstm-1", "transformer-1"]
        assert workspace.rank(JOB).equals(ranking)
    assert trained.train(["gru"], settings=QUICK)[0].run_id == "gru-3"  # the log knows of a gru-2


def test_a_bad_backup_changes_nothing(trained):
    def holding(database, name="matcher.db"):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(name, database)
        return packed.getvalue()

    def foreign(version):
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript(f"CREATE TABLE other (x); PRAGMA user_version = {version}")
            return holding(connection.serialize())

    good = backup_of(trained)
    database, middle = zipfile.ZipFile(io.BytesIO(good)).read("matcher.db"), len(good) // 2
    broken = [b"", good[:middle], good[:middle] + b"????" + good[middle + 4 :], holding(b"", "cv.pdf"), holding(b"")]
    broken += [holding(b"?" * 9000), holding(database[:40_960]), foreign(0), foreign(1), foreign(999)]
    before = records(trained.home), states(trained), len(trained.oversight.log())
    for backup in broken:
        with pytest.raises(MatcherError, match=r"nothing was changed|newer Matcher"):
            trained.oversight.restore(io.BytesIO(backup), replace=True)
    assert (records(trained.home), states(trained), len(trained.oversight.log())) == before
    assert not (trained.home / "restoring").exists()
