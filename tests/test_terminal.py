"""Escape codes in users' files are shown, and never obeyed."""

import csv
import io
import json
import sys

import pandas as pd
import pytest

from matcher.cli import main
from matcher.oversight.api import Oversight

CODES = "\x1b]0;title\x07\x1b[2J\x9b31m\x7f\u202e"
KEY = f"a{CODES}z"


@pytest.fixture
def printed(workspace, capsys, monkeypatch):
    """Run a command. The log is a table with codes in a cell, whatever imports let through."""
    monkeypatch.setattr(Oversight, "log", lambda _: pd.DataFrame({"candidate_id": [KEY, "b"], "score": [0.5, 0.25]}))

    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr()

    return run


def is_harmless(text):
    return text.replace("\n", "").isprintable() and "\\u001b[2J" in text


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have such a name")
def test_a_files_name_is_harmless(printed, write):
    folder = write("cvs/good.txt", "A cook of ten years").parent
    write(f"cvs/{KEY}\r.pdf", "not a PDF")
    assert is_harmless(printed("import", folder, "--no-embed").out)
    assert is_harmless(printed("status").out)


def test_a_cell_is_harmless_and_its_table_stays_lined_up(printed):
    table = printed("log", "--format", "table").out
    assert is_harmless(table)
    assert len({len(line) for line in table.splitlines()}) == 1


def test_messages_are_harmless(printed, capsys):
    assert is_harmless(printed("show", f"nobody{CODES}").err)
    with pytest.raises(SystemExit):
        main(["status", KEY])
    assert is_harmless(capsys.readouterr().err)


def test_json_is_harmless_and_exact(printed):
    text = printed("log", "--format", "json").out
    assert is_harmless(text)
    assert {row["candidate_id"] for row in json.loads(text)} == {KEY, "b"}


def test_csv_is_exact_for_a_program_and_harmless_on_a_terminal(printed, monkeypatch):
    rows = csv.DictReader(io.StringIO(printed("log", "--format", "csv").out))
    assert {row["candidate_id"] for row in rows} == {KEY, "b"}
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert is_harmless(printed("log", "--format", "csv").out)
