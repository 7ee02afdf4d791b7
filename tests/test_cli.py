import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from matcher.cli import main


@pytest.fixture
def matcher(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        output = capsys.readouterr()
        assert status == 0, output.err
        return output.out

    return run


def test_from_an_export_to_a_ranking(workspace, company, write, matcher):
    matcher("import", write("export.csv", company.to_csv(index=False)))
    status = json.loads(matcher("status", "--format", "json"))
    assert (status["jobs"], status["candidates"], status["applications"]) == (40, 200, len(company))
    assert (status["outcomes"], status["needs_attention"]) == ((company["label"] != "").sum(), 0)
    assert "gru-1: 2 epochs" in matcher("train", "--head", "gru", "--epochs", 2, "--set", "hidden_size=8")
    assert {"random", "keywords", "backbone", "gru-1", "best"} <= json.loads(matcher("evaluate", "--format", "json"))[
        "rankers"
    ].keys()
    rows = list(
        csv.DictReader(io.StringIO(matcher("rank", "--all-jobs", "--pool", "all", "--top", 0, "--format", "csv")))
    )
    assert len(rows) == 40 * 200
    assert float(rows[0]["score"]) == workspace.rank("demo-job-01", pool="all")["score"][0]
    assert "Top-K accuracy" in matcher("runs")


def test_an_advert_file_ranks_everyone(demo, write, matcher):
    advert = write("advert.html", "<h1>Security Analyst</h1><p>OWASP, SIEM and penetration testing</p>")
    ranking = json.loads(matcher("rank", "--job-file", advert, "--top", 3, "--format", "json"))
    assert [(row["job_id"], row["rank"]) for row in ranking] == [("advert", 1), ("advert", 2), ("advert", 3)]
    assert "security" in matcher("show", ranking[0]["candidate_id"]).lower()


def test_an_empty_ranking_is_a_success(workspace, matcher):
    assert matcher("rank", "--all-jobs", "--format", "csv").startswith("job_id,candidate_id,rank,score")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rank --job nope", "no job with the ID 'nope'"),
        ("rank --job demo-job-01 --ranker gru", "No GRU head"),
        ("rank --job demo-job-01 --top -1", "top must be"),
        ("show nobody", "no candidate"),
        ("import absent.csv", "absent.csv"),
        ("train --device tpu", "'tpu' is not available"),
        ("train --epochs many", "epochs must be a whole number"),
    ],
)
def test_a_failure_is_one_sentence(demo, capsys, arguments, cause):
    assert main(arguments.split()) == 1
    output = capsys.readouterr()
    assert output.out == ""
    assert cause in output.err
    assert output.err.count("\n") == 1


def test_no_model_and_no_network_says_what_to_do(demo, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "MATCHER_BACKBONE": ""}
    done = subprocess.run(
        [sys.executable, "-m", "matcher", "embed"], env=os.environ | offline, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "connect to the internet once" in done.stderr.splitlines()[-1]


def test_the_wheel_carries_the_screens_and_runs_outside_the_checkout(tmp_path):
    checkout = Path(__file__).parent.parent
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=checkout, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = (
        "from matcher import Workspace; from matcher.store.location import APP_SCRIPT; "
        "workspace = Workspace('home'); workspace.load_demo(); print(APP_SCRIPT, workspace.status().jobs, sep='\\n')"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    script, jobs = output.splitlines()
    assert Path(script).is_relative_to(tmp_path.resolve())
    assert {"app.py", "pages", ".streamlit"} <= {path.name for path in Path(script).parent.iterdir()}
    assert jobs == "40"
