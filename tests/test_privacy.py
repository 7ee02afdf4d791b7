import io
import json
import os
import sqlite3
import zipfile
from contextlib import closing
from datetime import date

import pandas as pd
import pytest
from crashes import records, traces

from matcher import Filters, MatcherError, Workspace
from matcher.cli import main
from matcher.oversight.retention import due_for_erasure
from matcher.progress import Stopped
from matcher.store.people import last_activity
from matcher.store.tasks import enqueue
from matcher.tasks.serving import serve

JOB = "demo-job-01"
NAME, EMAIL = "Ottoline Quexford", "oq1984@wyvern.example"
WORDS = ["Ottoline", "Quexford", EMAIL, "zymurgical", "farrieresque", "xylographic"]
QUICK = {"epochs": 2, "hidden_size": 8}


def cv(word):
    return f"{NAME}\n{EMAIL}\nA {word} data engineer, who builds pipelines with Python, SQL and Airflow."


def table(*rows):
    return pd.DataFrame(rows).to_csv(index=False)


def export(write, key, word="zymurgical"):
    person = {"candidate_id": key, "candidate_name": NAME, "email": EMAIL, "candidate_resume": cv(word)}
    person |= {"gender": "woman", "referrer": "Xylographic Guild", "label": "positive"}
    return write("export.csv", table(*({"job_id": f"demo-job-{job:02}"} | person for job in range(1, 9))))


def from_a_table(workspace, write):
    workspace.import_files(export(write, "c-77"))
    return "c-77"


def with_an_id_that_names_them(workspace, write):
    workspace.import_files(export(write, "oquexford2"))
    return "oquexford2"


def from_a_cv_named_after_them(workspace, write):
    workspace.import_files(write("Ottoline_Quexford_CV.txt", cv("farrieresque")), job=JOB)
    workspace.embed()
    workspace.import_files(write("Ottoline_Quexford_CV.txt", cv("zymurgical")), job=JOB)
    return "Ottoline_Quexford_CV"


def with_an_earlier_resume(workspace, write):
    workspace.import_files(export(write, "c-77", "farrieresque"))
    workspace.embed()
    return from_a_table(workspace, write)


def with_merged_records_and_problems(workspace, write):
    from_a_table(workspace, write)
    workspace.import_files(write("quexford.txt", cv("farrieresque")), write("Quexford Ottoline.pdf", b"%PDF-broken"))
    workspace.import_files(write("export.csv", table({"candidate_id": "ottoline84", "job_id": JOB})))
    workspace.import_files(write("more/Ottoline-Quexford-2.mp4", b"\0video"), write("more/x.txt", "A baker.").parent)
    for other in ("quexford", "Quexford Ottoline", "ottoline84"):
        workspace.people.merge("c-77", other)
    return "quexford"


def count(workspace, query):
    with workspace.database.transaction() as connection:
        return connection.execute(f"SELECT count(*) FROM {query}").fetchone()[0]


@pytest.mark.parametrize(
    "arrive",
    [
        from_a_table,
        with_an_id_that_names_them,
        from_a_cv_named_after_them,
        with_an_earlier_resume,
        with_merged_records_and_problems,
    ],
)
def test_erasure_leaves_no_byte_of_a_person(demo, write, arrive):
    key = arrive(demo, write)
    demo.desk(JOB).decide(key, "shortlist", "Ottoline has a xylographic hobby.")
    demo.rank(JOB)
    demo.search("Ottoline Quexford zymurgical")
    demo.oversight.export_person(key)
    other = Workspace(demo.home)
    other.rank(JOB)
    # An open connection keeps the write-ahead log on the disk. Not every SQLite wipes what it deletes.
    with closing(sqlite3.connect(demo.database.path)) as connection:
        connection.execute("PRAGMA secure_delete = OFF")
        connection.execute("CREATE TABLE leftovers AS SELECT * FROM resumes")
        connection.execute("DROP TABLE leftovers")
        assert traces(demo.home, WORDS)
        demo.oversight.erase(key)
        assert traces(demo.home, WORDS) == []
    assert NAME not in other.rank(JOB, pool="all")["name"].tolist()
    assert count(demo, "terms WHERE digest NOT IN (SELECT digest FROM texts)") == 0
    assert count(demo, "(SELECT DISTINCT digest FROM vectors EXCEPT SELECT digest FROM texts)") == 1  # the padding


def test_erasure_removes_all_that_was_derived_from_a_resume(demo, write):
    key = with_an_id_that_names_them(demo, write)
    theirs = f"vectors WHERE digest = '{demo.corpus.candidates['digest'][key]}'"
    demo.rank(JOB, filters=Filters(min_years=1))
    assert count(demo, theirs) == 3  # the segments, their summary, and the years of work
    demo.oversight.erase(key)
    assert count(demo, theirs) == 0


def test_erasure_reaches_runs_and_maps_and_all_still_works(demo, write):
    def stop(stage, done, total):
        if (stage, done) == ("Training LSTM", 1):
            raise Stopped

    key = with_an_id_that_names_them(demo, write)
    with pytest.raises(Stopped):
        demo.train(["gru", "lstm"], settings=QUICK, progress=stop)
    assert NAME in demo.project("gru-1", scope="all")["name"].tolist()
    (demo.home / "models/gru-1/split.json.1.part").write_text(key)
    demo.oversight.erase(key)
    assert traces(demo.home, WORDS) == []
    assert [run.outdated for run in demo.runs()] == [True, True]
    assert "erased" in demo.training_advice()
    assert "erased" in demo.oversight.model_card("gru-1")
    with pytest.raises(MatcherError, match="erased"):
        demo.train(["gru"], settings=QUICK, warm=True)
    assert [run.state for run in demo.train(resume="lstm-1")] == ["finished", "finished"]
    assert len(demo.rank(JOB, pool="all")) == 200
    assert "gru-1" in demo.evaluate().to_dict()["rankers"]
    assert len(demo.project("gru-1", scope="held_out")) > 0
    assert not demo.train(["gru"], settings=QUICK)[0].outdated
    assert traces(demo.home, WORDS) == []


def test_someone_erased_while_a_training_starts_marks_it(demo, write, monkeypatch):
    from matcher.training import session

    key, make_objective = with_an_id_that_names_them(demo, write), session.make_objective
    monkeypatch.setattr(session, "make_objective", lambda *given: demo.oversight.erase(key) or make_objective(*given))
    assert demo.train(["gru"], settings=QUICK)[0].outdated
    assert traces(demo.home, WORDS) == []


def test_everyone_can_be_erased(trained):
    trained.oversight.erase(*trained.corpus.all_candidates.index)
    assert trained.rank(JOB, pool="all").empty
    assert "0 outcomes" in trained.oversight.model_card("gru-1")


@pytest.mark.parametrize("arrive", [from_a_table, from_a_cv_named_after_them])
def test_an_old_export_does_not_bring_them_back(demo, write, tmp_path, arrive):
    demo.oversight.erase(key := arrive(demo, write))
    report = demo.import_files(tmp_path / "files", job=JOB)
    assert "1 left out as erased" in " ".join(report.lines())
    assert traces(demo.home, WORDS) == []
    demo.import_files(tmp_path / "files", job=JOB, restore_erased=True)
    assert demo.people.get(key).name == NAME


def test_an_old_backup_does_not_bring_them_back(demo, write, tmp_path, capsys):
    key = with_merged_records_and_problems(demo, write)
    assert main(["backup", str(tmp_path / "old.zip")]) == 0
    assert main(["erase", key, "--yes"]) == 0
    erased = records(demo.home)
    assert main(["restore", str(tmp_path / "old.zip"), "--yes"]) == 0
    assert "erased after it was made" in capsys.readouterr().err
    assert records(demo.home) == erased
    assert traces(demo.home, WORDS) == []


def test_what_a_crashed_restore_unpacked_goes_at_the_next_start(workspace):
    (workspace.home / "restoring").mkdir()
    (workspace.home / "restoring/matcher.db").write_text(NAME)
    assert traces(Workspace(workspace.home).home, WORDS) == []


def test_erasing_asks_first_and_points_out_duplicates(demo, write, capsys, monkeypatch):
    demo.import_files(write("loose.txt", cv("farrieresque")))
    demo.import_files(export(write, "c-77"))
    monkeypatch.setattr("sys.stdin", io.StringIO("\nyes\n"))
    assert main(["erase", "c-77"]) == main(["erase", "c-77", "nobody", "--yes"]) == 1
    assert demo.people.get("c-77").name == NAME
    assert main(["erase", "c-77"]) == 0
    assert "were kept: loose." in capsys.readouterr().err


def test_a_personal_export_holds_all_of_theirs_and_nobody_elses(demo, write):
    key = with_merged_records_and_problems(demo, write)
    demo.desk(JOB).decide(key, "no", "Wants more pay.")
    demo.rank(JOB, ranker="keywords")
    with zipfile.ZipFile(io.BytesIO(demo.oversight.export_person(key))) as archive:
        held = json.loads(text := archive.read("person.json").decode())
        assert cv("farrieresque").encode() in map(archive.read, archive.namelist())
    first = next(record for record in held["candidates"] if record["candidate_id"] == "c-77")
    assert (len(held["candidates"]), first["email"], first["demographics"]) == (4, EMAIL, {"gender": "woman"})
    assert held["applications"][0]["kept"] == {"referrer": "Xylographic Guild"}
    assert [review["note"] for review in held["reviews"]] == ["Wants more pay."]
    assert {"merge", "decision", "export"} <= {event["kind"] for event in held["log"]}
    assert not any(other in text for other in demo.corpus.candidates.index if other.startswith("demo-"))


def test_retention_lists_by_last_activity_and_erases_only_when_told(workspace, write, capsys):
    days = [("old", "2019-03-01"), ("back", "2019-03-01"), ("back", "2021-03-01"), ("seen", "2019-03-01"), ("new", "")]
    job = {"job_title": "Baker", "candidate_resume": "Bakes bread."}
    rows = ({"job_id": n, "candidate_id": key, "applied_on": day} | job for n, (key, day) in enumerate(days))
    workspace.import_files(write("export.csv", table(*rows)))
    workspace.desk("3").decide("seen", "maybe")
    activity = last_activity(workspace.database)

    def due(months, today):
        return due_for_erasure(workspace.corpus, activity, months, today)["candidate_id"].tolist()

    assert due(24, date(2021, 3, 1)) == due(0, date(2099, 1, 1)) == []
    assert due(24, date(2021, 3, 2)) == ["old"]
    assert main(["retention", "--months", "-1"]) == 1
    assert main(["retention", "--months", "24"]) == 0
    assert workspace.status().candidates == 4
    assert main(["retention", "--erase", "--yes"]) == 0
    assert workspace.corpus.all_candidates.index.tolist() == ["new", "seen"]


def test_refusing_consent_limits_rediscovery_only(demo, write):
    row = {"job_id": JOB, "candidate_id": "c-77", "candidate_resume": cv("zymurgical"), "consent": "no"}
    demo.import_files(write("export.csv", table(row)))
    assert "c-77" in demo.rank(JOB)["candidate_id"].tolist()
    assert demo.people.look_up(NAME)["candidate_id"].tolist() == ["c-77"]
    for found in (
        demo.rank("demo-job-02", pool="all"),
        demo.rank(demo.advert("Zymurgical data engineer")),
        demo.search("zymurgical", top=500),
        demo.people.similar("demo-001", top=500),
    ):
        assert "c-77" not in found["candidate_id"].tolist()
    assert demo.people.suitable_jobs("c-77").empty


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_every_file_is_private_whatever_the_umask(trained, tmp_path):
    earlier = os.umask(0)
    try:
        backup = tmp_path / "backup.zip"
        assert main(["backup", str(backup)]) == 0
        workspace = Workspace(tmp_path / "fresh")
        workspace.oversight.restore(io.BytesIO(backup.read_bytes()))
        workspace.train(["gru"], settings=QUICK)
        workspace.oversight.erase("demo-001")
        with workspace.database.transaction(write=True):
            paths = [backup, workspace.home, *workspace.home.rglob("*")]
            assert [path for path in paths if path.stat().st_mode & 0o077] == []
        workspace.database.path.chmod(0o644)
        assert Workspace(workspace.home).database.path.stat().st_mode & 0o777 == 0o600
    finally:
        os.umask(earlier)


def test_a_workers_unexpected_error_quotes_nothing(workspace, capsys):
    def work(progress):
        try:
            int(cv(WORDS[3]))
        except ValueError as error:
            raise KeyError(NAME) from error

    enqueue(workspace.database, "embed", {})
    serve(workspace.database, "embed", work)
    task, printed = workspace.tasks.current("embed"), capsys.readouterr().err
    assert (task.state, "KeyError" in task.message, "in work" in printed) == ("failed", True, True)
    assert not any(word in printed + task.message for word in WORDS)


def test_a_damaged_cell_is_not_quoted(demo, write):
    key = from_a_table(demo, write)
    with demo.database.transaction(write=True) as connection:
        connection.execute("UPDATE resumes SET resume = resume || x'ff'")
    with pytest.raises(MatcherError, match="is damaged") as caught:
        demo.people.get(key)
    assert not any(word in str(caught.value) for word in WORDS)
