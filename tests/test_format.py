"""Every later version must open a version 1 workspace whole. The model that built it no longer exists."""

import zipfile
from pathlib import Path

import pytest
from fixtures.build_version_1 import CV, ERASED

from matcher import Workspace
from matcher.criteria.requirements import Requirement

FIXTURE = Path(__file__).with_name("fixtures") / "version_1.zip"
JOB = "demo-job-01"


@pytest.fixture(params=["as a folder", "as a backup"])
def old(request, tmp_path):
    if request.param == "as a folder":
        with zipfile.ZipFile(FIXTURE) as archive:
            archive.extractall(tmp_path / "home")
    else:
        with FIXTURE.open("rb") as backup:
            Workspace(tmp_path / "home").oversight.restore(backup)
    return Workspace(tmp_path / "home")


def test_the_records_and_files_are_whole(old):
    status = old.status()
    assert (status.jobs, status.candidates, status.applications, status.outcomes) == (8, 78, 97, 96)
    person = old.people.get("zofia-old")
    assert (person.candidate_id, person.name, person.email) == ("zofia", "Zofia Żurawek", "zofia@example.com")
    assert CV.encode() in map(old.people.original, person.files)
    assert old.people.details("demo-097", JOB) == {"source": "Job fair"}
    assert set(old.oversight.audit(["keywords"])["group"]) == {"woman", "man", "unknown"}


def test_the_recruiters_work_and_the_log_are_whole(old, write):
    assert old.desk(JOB).reviews() == {"zofia": ("shortlist", "Może zacząć w maju.")}
    assert old.desk(JOB).requirements() == [Requirement("Airflow", True), Requirement("SQL", False)]
    assert old.desk("demo-job-02").is_closed()
    assert old.oversight.retention_months() == 24
    kinds = ["import", "import", "merge", "erasure", "decision", "training", "export"]
    assert old.oversight.log()["kind"].tolist()[::-1][:7] == kinds
    old.import_files(write("gone.csv", f"{','.join(ERASED)}\n{','.join(ERASED.values())}\n"))
    assert "gone" not in old.corpus.all_candidates.index


def test_the_run_still_ranks(old):
    (run,) = old.runs()
    assert (run.run_id, run.state, len(run.history())) == ("gru-1", "finished", 3)
    assert "Held-out results" in old.oversight.model_card("gru-1")
    for ranker in ("gru", "best"):
        assert old.rank(JOB, ranker=ranker)["score"].nunique() == 13
