"""Every later version must open each released format whole. The model that built the fixtures no longer exists."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from fixtures.build_version_1 import CV, ERASED
from fixtures.build_version_2 import ALIASES, HEADER, STRANGER

from matcher import Requirement, Workspace

FIXTURES = Path(__file__).with_name("fixtures")
JOB = "demo-job-01"


@pytest.fixture(params=[1, 2])
def version(request):
    return request.param


@pytest.fixture(params=["as a folder", "as a backup"])
def old(request, version, tmp_path):
    if request.param == "as a folder":
        return Workspace(unpacked(version, tmp_path))
    with (FIXTURES / f"version_{version}.zip").open("rb") as backup:
        Workspace(tmp_path / "home").oversight.restore(backup)
    return Workspace(tmp_path / "home")


def unpacked(version, folder, change=""):
    with zipfile.ZipFile(FIXTURES / f"version_{version}.zip") as archive:
        archive.extractall(folder / "home")
    with closing(sqlite3.connect(folder / "home/matcher.db")) as connection:
        connection.executescript(change)
    return folder / "home"


def test_the_records_and_files_are_whole(old, version):
    status, added = old.status(), version - 1
    assert (status.jobs, status.outcomes) == (8, 96)
    assert (status.candidates, status.applications) == (78 + 2 * added, 97 + 3 * added)
    person = old.people.get("zofia-old")
    assert (person.candidate_id, person.name, person.email) == ("zofia", "Zofia Żurawek", "zofia@example.com")
    assert [each.resume for each in person.resumes] == [CV.strip(), CV.strip().replace("Airflow", "Excel")]
    assert CV.encode() in map(old.people.original, person.files)
    assert old.people.details("demo-097", JOB) == {"source": "Job fair"}
    assert set(old.oversight.audit(["keywords"])["group"]) == {"woman", "man", "unknown"}


def test_the_recruiters_work_and_the_log_are_whole(old, write):
    assert old.desk(JOB).reviews() == {"zofia": ("shortlist", "Może zacząć w maju.")}
    assert old.desk(JOB).requirements() == [Requirement("Airflow", True), Requirement("SQL", False)]
    assert old.desk("demo-job-02").is_closed()
    assert old.oversight.retention_months() == 24
    kinds = ["import", "import", "merge", "erasure", "decision", "training"]
    assert old.oversight.log()["kind"].tolist()[::-1][:6] == kinds
    assert "export" in old.oversight.log()["kind"].tolist()
    old.import_files(write("gone.csv", f"{','.join(ERASED)}\n{','.join(ERASED.values())}\n"))
    assert "gone" not in old.corpus.all_candidates.index


def test_the_run_still_ranks(old):
    (run,) = old.runs()
    assert (run.run_id, run.state, len(run.history())) == ("gru-1", "finished", 3)
    assert "Held-out results" in old.oversight.model_card("gru-1")
    for ranker in ("gru", "best"):
        assert old.rank(JOB, ranker=ranker)["score"].nunique() == 13


@pytest.mark.parametrize("version", [2])
def test_what_version_2_added_is_whole(old, write):
    ines = old.people.get("7")
    assert (ines.phone, [each.date for each in ines.resumes]) == ("030 5550 1234", ["2026-05-04", "2019-02-01"])
    assert old.corpus.all_candidates.loc[["7", "7~2"], "consent"].tolist() == ["yes", "no"]
    assert "Shift" in old.desk(JOB).filter_values()
    assert (old.home / "aliases.toml").read_text() == ALIASES
    assert old.import_files(write("again.csv", HEADER + STRANGER)).counts["candidates"] == {"unchanged": 1}
    assert old.undo_import().removed == {"candidates": 1, "applications": 1}


@pytest.mark.parametrize(
    "pointers",
    [
        {"zofia": "zofia-old"},
        {"zofia": "demo-097", "demo-097": "zofia-old"},
        {"zofia": "zofia"},
        {"zofia": "nobody"},
    ],
)
def test_a_ring_of_merges_from_version_1_is_mended(tmp_path, pointers):
    change = "".join(
        f"UPDATE candidates SET merged_into = '{into}' WHERE candidate_id = '{key}';" for key, into in pointers.items()
    )
    workspace = Workspace(unpacked(1, tmp_path, change))
    kept = "demo-097" if "demo-097" in pointers else "zofia"
    assert set(workspace.corpus.all_ids(kept)) == {kept, "zofia", "zofia-old"}
    assert workspace.desk(JOB).reviews()[kept][0] == "shortlist"
    workspace.oversight.erase("zofia-old")
    assert kept not in workspace.corpus.all_candidates.index


def test_version_1_keeps_its_consent_its_phones_and_its_demographics_apart(tmp_path):
    change = """UPDATE candidates SET consent = 'no', kept = '{"Mobile": "601 234 567", "Ethnic origin": "x"}'
        WHERE candidate_id = 'demo-097'"""
    workspace = Workspace(unpacked(1, tmp_path, change))
    assert workspace.corpus.all_candidates.loc["demo-097", ["consent", "phone"]].tolist() == ["no", "601 234 567"]
    assert "Ethnic origin" not in workspace.people.details("demo-097")


def test_the_same_file_again_changes_nothing_in_an_upgraded_workspace(tmp_path, write):
    workspace = Workspace(unpacked(1, tmp_path))
    report = workspace.import_files(write("zofia.txt", CV), write("zofia-old.txt", CV.replace("Airflow", "Excel")))
    assert (report.updates, workspace.importer.last()) == ([], None)


def test_a_version_1_decision_on_a_merged_person_goes_to_the_record_that_applied(tmp_path):
    workspace = Workspace(unpacked(1, tmp_path, "DELETE FROM applications WHERE candidate_id = 'zofia'"))
    workspace.people.unmerge("zofia-old")
    assert list(workspace.desk(JOB).reviews()) == ["zofia-old"]
