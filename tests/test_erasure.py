"""An erasure reaches all that is one person's, and nothing of anybody else's."""

import io

import pytest
from crashes import traces

from matcher import MatcherError, Workspace
from matcher.cli import main

JORG = "Jörg Grünwald\njg@example.com\nSkills\nZymurgy"
MEI = "Mei Chen\nmei@example.com\nSkills\nPastry"
TABLE = (
    "id,name,email,job_id,job_title\n1,Jörg Grünwald,jg@example.com,j,Brewer\n2,Mei Chen,,j,Brewer\n3,Al Poe,,j,Brewer"
)
WORDS = ["grünwald", "gruenwald", "grunwald", "zymurgy", "jg@"]


@pytest.fixture
def workspace(tmp_path, monkeypatch, read_in_process):
    monkeypatch.setenv("MATCHER_HOME", str(tmp_path / "home"))
    return Workspace()


def backup_of(workspace):
    workspace.oversight.back_up(backup := io.BytesIO())
    return backup


def names(workspace):
    return sorted(workspace.corpus.all_candidates["name"])


@pytest.mark.parametrize("letter", ["Dear Sir or Madam, please find my CV enclosed.", ""])
@pytest.mark.parametrize("into_new", [True, False])
def test_a_shared_letter_erases_nobody_else(workspace, bring, tmp_path, letter, into_new):
    files = {f"in/{key}/cover letter.txt": letter for key in "1234"}
    files |= {f"in/{key}/cv.txt": f"Skill number {key}" for key in "1234"}
    bring({"a.csv": TABLE} | {path: text for path, text in files.items() if "4" not in path})
    earlier = backup_of(workspace)
    workspace.oversight.erase("1")
    target = Workspace(tmp_path / "new") if into_new else workspace
    target.oversight.restore(backup_of(workspace) if into_new else earlier, replace=True)
    assert names(target) == ["Al Poe", "Mei Chen"]
    bring({"a.csv": TABLE + "\n4,Bo Li,,j,Brewer"} | files)
    assert names(workspace) == ["Al Poe", "Bo Li", "Mei Chen"]


def test_someone_taken_back_survives_every_restore(workspace, bring, tmp_path):
    bring({"a.csv": TABLE})
    backups = [backup_of(workspace)]
    workspace.oversight.erase("1")
    bring({"a.csv": TABLE}, restore_erased=True)
    for backup in [*backups, backup_of(workspace)]:
        for target in workspace, Workspace(tmp_path / "new"):
            assert target.oversight.restore(backup, replace=True) == 0
            assert "Jörg Grünwald" in names(target)


@pytest.mark.parametrize(
    ("theirs", "strangers"),
    [
        ({"cv.txt": JORG}, {"cv.txt": MEI}),
        ({"a.csv": "id,name,resume\n1,Jörg Grünwald,Zymurgy"}, {"a.csv": "id,name,resume\n1,Mei Chen,Pastry"}),
    ],
)
def test_a_stranger_with_their_id_is_taken_and_they_stay_erased(workspace, bring, theirs, strangers):
    bring(theirs)
    backup = backup_of(workspace)
    workspace.oversight.erase(*workspace.corpus.all_candidates.index)
    bring(strangers)
    assert "1 left out as erased" in bring(theirs).lines()[0]
    assert names(workspace) == ["Mei Chen"]
    assert workspace.oversight.restore(backup, replace=True) == 1
    assert (names(workspace), traces(workspace.home, WORDS)) == ([], [])


@pytest.mark.parametrize("row", ["1,,", "1,Jörg M. Otto Grünwald,", "1,J. Grünwald,", "1,Jörg Lis,jg@example.com"])
def test_they_are_known_again_in_another_export(workspace, bring, row):
    bring({"a.csv": TABLE})
    workspace.oversight.erase("1")
    assert bring({"a.csv": f"id,name,email\n{row}"}).counts["candidates"] == {"left out as erased": 1}


def test_a_record_that_was_unmerged_before_the_erasure_is_restored(workspace, bring):
    bring({"a.csv": TABLE})
    workspace.people.merge("1", "2")
    backup = backup_of(workspace)
    workspace.people.unmerge("2")
    workspace.oversight.erase("1")
    workspace.oversight.restore(backup, replace=True)
    assert names(workspace) == ["Al Poe", "Mei Chen"]


@pytest.mark.parametrize("form", ["csv", "html"])
def test_a_list_from_before_the_erasure_hands_nobody_erased_over(workspace, bring, form):
    bring({"a.csv": TABLE, "1.txt": JORG, "2.txt": MEI})
    desk, shortlist = workspace.desk("j"), workspace.rank("j", ranker="keywords")
    Workspace(workspace.home).oversight.erase("1")
    handed = desk.hand_over(shortlist, form).decode()
    assert ("Mei Chen" in handed, "Grünwald" in handed) == (True, False)


REFERENCE = "Maria Lis\nmaria@example.com\nJörg Grünwald worked for me."


@pytest.mark.parametrize("theirs_first", [True, False])
@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"1/Grünwald.pptx": b"slides"}, {}),
        ({"misc/Gruenwald-talk.mp4": b"film"}, {}),
        ({"1/Grünwald old.doc": b"unreadable"}, {}),
        ({"1/references.txt": REFERENCE}, {}),
        ({"1/remarks.txt": "We rang Jörg Grünwald twice."}, {}),
        ({"Jörg Grünwald cover letter.txt": "Hello"}, {}),
        ({"Gruenwald.txt": JORG}, {"adverts": True}),
        ({"other.txt": JORG + " and more"}, {"adverts": True, "job": "j"}),
    ],
)
def test_no_file_of_theirs_is_left_to_name_them(workspace, bring, files, options, theirs_first):
    bring({"jobs.csv": "job_id,title\nj,Brewer"})
    imports = [(files, options), ({"a.csv": TABLE, "1.txt": JORG, "Chen.mp4": b"other"}, {})]
    for each, its_options in imports[:: 1 if theirs_first else -1]:
        bring(each | {"jobs.csv": "job_id,title\nj,Brewer"} if not its_options else each, **its_options)
    workspace.rank(pool="all", ranker="keywords")
    backup = backup_of(workspace)
    workspace.oversight.erase("1")
    for _ in range(2):
        assert traces(workspace.home, WORDS) == []
        assert (names(workspace), workspace.jobs().index.tolist()) == (["Al Poe", "Mei Chen"], ["j"])
        assert "Chen.mp4" in workspace.attention()["path"].tolist()
        workspace.oversight.restore(backup, replace=True)


def test_what_only_shares_a_name_with_them_stays(workspace, bring):
    bring(
        {"a.csv": TABLE + "\n4,Jörg Lis,,j,Brewer", "talks/Jörg Lis.mp4": b"film", "1/x.txt": MEI.replace("Mei", "Bo")}
    )
    bring({"1/Smith.doc": b"old"})
    bring({"Cook.txt": "Cook\nJörg Grünwald\njg@example.com\nBakes bread"}, adverts=True)
    erasure = workspace.oversight.preview_erasure("1")
    assert (erasure.other_records, erasure.adverts) == ({}, {})


@pytest.mark.parametrize(("key", "logged"), [("jgruenwald", None), ("gruenwald84", None), ("jg84", None), ("84", "84")])
def test_the_log_keeps_only_an_id_that_is_a_number(workspace, bring, key, logged):
    bring({"a.csv": TABLE.replace("\n1,", f"\n{key},")})
    workspace.oversight.erase(key)
    assert workspace.oversight.log()["candidate_ids"][0] == f'["{logged or "erased-1"}"]'


def test_the_question_names_whom_it_will_erase(workspace, bring, capsys, monkeypatch):
    bring({"a.csv": TABLE, "x.txt": "Tax"})
    workspace.people.merge("1", "x")
    monkeypatch.setattr("sys.stdin", io.StringIO("no\n"))
    assert main(["erase", "x", "2"]) == 1
    assert "Erase Jörg Grünwald (1), Mei Chen (2), with their other records x?" in capsys.readouterr().err


def test_a_stranger_with_their_id_and_their_surnames_is_taken(workspace, bring):
    bring({"a.csv": "id,name\n1,Ana García López"})
    workspace.oversight.erase("1")
    bring({"a.csv": "id,name\n1,Pedro García López"})
    assert names(workspace) == ["Pedro García López"]


def test_their_outcome_does_not_land_on_the_stranger_with_their_id(workspace, bring):
    bring({"a.csv": TABLE})
    bring({"a.csv": "id,name,job_id,job_title\n1,Bo Li,k,Cook"}, conflicts="different")
    workspace.oversight.erase("1")
    bring({"a.csv": "candidate_id,job_id,stage\n1,k,Rejected\n1,j,Hired"})
    assert workspace.people.applications("1~2")[["job_id", "outcome"]].to_numpy().tolist() == [["k", "soft_negative"]]
    assert len(names(workspace)) == 3


@pytest.mark.parametrize(
    "row",
    [
        "Ewa Nowak-Lis,ewa@example.com,,Cook,,Soups",
        "Ewa Nowak,,601 234 567,Baker,,Bread",
        "Ewa Nowak,,,Cook,2026-01-05,Soups and stews",
    ],
)
def test_someone_without_an_id_is_known_by_what_finds_the_living(workspace, bring, row):
    header = "Name,Email,Phone,Position,Applied on,CV text\n"
    bring({"a.csv": header + "Ewa Nowak,ewa@example.com,+48 601 234 567,Cook,2026-01-05,Soups"})
    workspace.oversight.erase(*workspace.corpus.all_candidates.index)
    bring({"a.csv": header + row})
    assert names(workspace) == []


def test_a_listed_file_of_theirs_is_in_no_journal_and_is_not_listed_again(workspace, bring):
    files = {"a.csv": TABLE, "talks/Gruenwald talk.pptx": b"slides"}
    bring(files)
    workspace.oversight.erase("1")
    assert traces(workspace.home, WORDS) == []
    bring(files)
    assert traces(workspace.home, WORDS) == []


def test_nobody_is_erased_who_was_merged_in_after_the_question(workspace, bring):
    bring({"a.csv": TABLE})
    asked = workspace.oversight.preview_erasure("1")
    workspace.people.merge("2", "1")
    with pytest.raises(MatcherError, match="nothing was erased"):
        workspace.oversight.erase("1", confirmed=asked)
    assert workspace.corpus.merged == {"1": "2"}
