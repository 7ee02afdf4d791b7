"""An import can be previewed and undone, and a job deleted, with none of the recruiter's other work lost."""

import pytest
from crashes import records, traces

from matcher import Mappings, MatcherError, Workspace
from matcher.cli import main

HEADER = "job_id,job_title,candidate_id,name,email,resume,stage,consent\n"
FIRST = {"a.csv": HEADER + "j,Clerk,1,Anna Nowak,,Payroll,New,yes", "x.txt": "Jan Kos\njan@example.com\nWelding"}
ROWS = [
    "j,Senior Clerk,1,Anna Maria Nowak,anna@example.com,Payroll and tax,Round 2,no",
    "k,Welder,2,Jan Kos,jan@example.com,,New,",
    "k,Welder,3,Zyta Quexford,,Zymurgy,New,",
    "j,Senior Clerk,3,Zyta Quexford,,Zymurgy,New,",
]
SECOND = {"b.csv": HEADER + "\n".join(ROWS), "y.txt": "Brazing", "logo.svg": "<svg/>"}
ROUND_2 = Mappings(stages={"Round 2": "advanced"})


@pytest.fixture
def workspace(tmp_path, monkeypatch, read_in_process):
    monkeypatch.setenv("MATCHER_HOME", str(tmp_path / "home"))
    return Workspace()


def people(workspace):
    return workspace.corpus.all_candidates.index.tolist()


def test_a_preview_says_what_the_import_then_does(workspace, bring):
    bring(FIRST)
    before = records(workspace.home)
    preview = bring(SECOND, mappings=ROUND_2, preview=True)
    assert records(workspace.home) == before
    assert preview.updates[:2] == [
        ("Senior Clerk (job j)", "title"),
        ("Anna Nowak (1)", "name, email, résumé, consent"),
    ]
    assert bring(SECOND, mappings=ROUND_2) == preview


def test_undoing_puts_everything_back(workspace, bring, capsys):
    bring(FIRST)
    before = records(workspace.home)
    for _ in range(2):
        bring(SECOND, mappings=ROUND_2)
    assert workspace.corpus.merged == {"x": "2"}
    assert main(["import", "--undo"]) == 0
    assert "Removed: jobs 1, candidates 3, applications 3." in capsys.readouterr().out
    assert records(workspace.home) == before
    assert workspace.importer.mappings() == Mappings()
    assert traces(workspace.home, ["Quexford", "Zymurgy"]) == []
    assert main(["import", "--undo"]) == main(["import"]) == 1
    assert "no import to undo" in capsys.readouterr().err


def test_decisions_since_survive_with_their_people_and_jobs(workspace, bring):
    bring(FIRST)
    bring(SECOND, mappings=ROUND_2)
    workspace.desk("j").decide("1", "maybe")
    workspace.desk("k").decide("2", note="Call")
    workspace.desk("k").mark_read("3")
    undoing = workspace.undo_import()
    assert (undoing.kept_candidates, undoing.kept_jobs) == (["2"], ["k"])
    assert [workspace.desk(job).reviews() for job in "jk"] == [{"1": ("maybe", "")}, {"2": ("", "Call")}]
    assert [workspace.people.get(key).text for key in people(workspace)] == ["Payroll", "Welding"]
    assert workspace.corpus.applicants("k").index.tolist() == ["2"]


def test_merges_and_edits_since_survive(workspace, bring):
    bring(FIRST)
    bring(SECOND, mappings=ROUND_2)
    workspace.people.merge("y", "1")
    workspace.importer.save_job("Chief Clerk", "j")
    workspace.undo_import()
    assert (workspace.corpus.merged, workspace.corpus.job("j").title) == ({"1": "y"}, "Chief Clerk")


def test_undoing_brings_back_nobody_who_was_erased_since(workspace, bring):
    bring(FIRST)
    bring(SECOND, mappings=ROUND_2)
    workspace.oversight.erase("1", "2")
    assert traces(workspace.home, ["Nowak", "Payroll", "jan@"]) == []
    workspace.undo_import()
    assert people(workspace) == []


def test_undoing_a_take_back_erases_them_again(workspace, bring):
    bring(FIRST)
    workspace.oversight.erase("1")
    bring(FIRST, restore_erased=True)
    workspace.undo_import()
    bring(FIRST)
    assert people(workspace) == ["x"]


def test_a_stale_screen_does_not_undo_a_later_import(workspace, bring):
    bring(FIRST)
    shown = workspace.importer.last()
    bring(SECOND, mappings=ROUND_2)
    with pytest.raises(MatcherError, match="Another import"):
        workspace.undo_import(shown.revision)


def test_a_job_is_deleted_by_name_and_its_people_stay(workspace, bring, capsys, monkeypatch):
    bring(SECOND, mappings=ROUND_2)
    desk = workspace.desk("k")
    desk.decide("3", "no", "Xylographic")
    monkeypatch.setattr("sys.stdin.readline", lambda: "y")
    assert main(["delete-job", "k"]) == 0
    assert "Welder (k), with its applications (2) and your decisions and notes (1)" in capsys.readouterr().err
    assert (workspace.jobs().index.tolist(), people(workspace)) == (["j"], ["1", "2", "3", "y"])
    assert traces(workspace.home, ["Xylographic", "Welder"]) == []
    with pytest.raises(MatcherError, match="no job with the ID 'k'"):
        desk.decide("3", "maybe")


def test_the_rankers_outlast_a_deleted_job_and_an_undone_import(trained, write):
    trained.delete_job("demo-job-01")
    assert trained.is_demo()
    trained.import_files(write("a.csv", "id,resume\nme,Python"), job="demo-job-02")
    trained.undo_import()
    assert len(trained.rank("demo-job-02", pool="all")) == 200
    assert trained.evaluate().verdict
    assert len(trained.project("gru-1")) > 0
    assert not any(run.outdated for run in trained.runs())


def test_undoing_parts_two_people_who_were_taken_for_one(workspace, bring):
    bring(FIRST)
    bring({"b.csv": HEADER + "k,Chef,1,Mei Chen,,Pastry,New,"}, conflicts="same")
    workspace.desk("k").decide("1", "shortlist", "Call")
    assert workspace.undo_import().kept_candidates == ["1~2"]
    assert workspace.desk("k").reviews() == {"1~2": ("shortlist", "Call")}
    held = [(person.name, person.text) for person in map(workspace.people.get, ["1", "1~2"])]
    assert held == [("Anna Nowak", "Payroll"), ("Mei Chen", "Pastry")]
