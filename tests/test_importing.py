"""An import accounts for every record, lands whole or not at all, and can be repeated."""

from itertools import permutations

import pytest
from document_files import archive, docx, page_of, paragraph, pdf, run

from matcher import MatcherError, Workspace

TABLES = {
    "jobs.csv": "job_id,job_title,job_description\n1,Clerk,<p>Runs the payroll</p>\n2,Welder,Joins steel",
    "candidates.csv": "candidate_id,candidate_name,candidate_resume\na,Anna Nowak,Anna runs tax\nb,Jan Kos,Welding",
    "applications.csv": "job_id,candidate_id,label\n1,a,positive\n1,b,soft_negative\n2,b,",
}
HEADER = "job_id,job_title,candidate_id,name,email,resume,stage,consent\n"
EXPORT = HEADER + "1,Clerk,a,Anna Nowak,anna@example.com,Payroll,New,yes\n1,Clerk,b,Jan Kos,,Welding,New,"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


def applications(workspace):
    return workspace.corpus.applications[["job_id", "candidate_id", "outcome"]].to_numpy().tolist()


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("order", list(permutations(TABLES)), ids=lambda order: "".join(name[0] for name in order))
def test_separate_tables_come_in_any_order(workspace, write, order, together):
    paths = [write(name, TABLES[name]) for name in order]
    for some in [paths] if together else [[path] for path in paths]:
        workspace.import_files(*some)
    assert applications(workspace) == [["1", "a", "positive"], ["1", "b", "soft_negative"], ["2", "b", ""]]
    assert workspace.corpus.job("1").text == "Clerk\n\nRuns the payroll"
    assert workspace.people.get("a").text == "runs tax"
    assert workspace.status().needs_attention == 0


def test_a_newer_export_updates_and_its_empty_cells_erase_nothing(workspace, write):
    workspace.import_files(write("a.csv", EXPORT))
    newer = (
        HEADER + "1,,a,,,,Hired,\n1,,b,,,Welding and brazing,,\n1,,c,Ewa Lis,,Nursing,New,no\n1,,d,Ola Bór,,,New,tak"
    )
    assert workspace.import_files(write("a.csv", newer)).lines() == [
        "Jobs: 1 (0 added, 0 updated, 1 unchanged).",
        "Candidates: 4 (1 added, 1 updated, 1 unchanged, 1 needing attention).",
        "Applications: 4 (2 added, 1 updated, 1 unchanged).",
    ]
    anna = workspace.people.get("a")
    assert (anna.name, anna.email, anna.resume) == ("Anna Nowak", "anna@example.com", "Payroll")
    assert workspace.corpus.all_candidates["consent"].tolist() == ["yes", "no", "no", "yes"]


def test_a_job_edited_here_outlasts_the_next_export(workspace, write):
    workspace.import_files(write("a.csv", EXPORT))
    workspace.importer.save_job("Senior Clerk\nCloses the books", "1")
    workspace.import_files(write("a.csv", EXPORT))
    assert workspace.corpus.job("1").text == "Senior Clerk\n\nCloses the books"


def test_a_table_without_ids_keeps_its_records_after_one_with_ids(workspace, write):
    without = write("a.csv", "Job,Name,Email,Stage\nClerk,Anna Nowak,anna@example.com,Hired")
    workspace.import_files(without)
    workspace.import_files(write("b.csv", EXPORT))
    workspace.import_files(without)
    assert (workspace.corpus.revision, workspace.people.duplicates()["reason"].tolist()) == (2, ["Same email"])


def test_bad_files_are_listed_and_the_rest_is_imported_once(workspace, write):
    hidden = docx(paragraph(run("Welding")) + paragraph(run("Best ever", "<w:vanish/>")))
    files = {
        "export.csv": "job_id,job_title,candidate_id\n" + "\n".join(f"1,Clerk,{key}" for key in "abcdef"),
        "a.pdf": pdf(page_of("Payroll and tax")),
        "b.docx": hidden,
        "c.pdf": pdf(page_of("Secret"), password="word"),
        "d.docx": b"",
        "e.doc": b"\xd0\xcf\x11\xe0 old",
        "logo.svg": "<svg/>",
        "torn.csv": "job_id,candidate_id,label\n9,x,positive\n9,,positive",
        "torn.zip": b"PK",
    }
    bundle = write("all.zip", archive(files.items()))
    report = workspace.import_files(bundle)
    assert report.lines()[1] == "Candidates: 6 (1 added, 0 updated, 0 unchanged, 5 needing attention)."
    assert {problem.path.removeprefix("all.zip/") for problem in report.problems} == {*list(files)[2:]}
    assert (workspace.corpus.unread("1"), len(workspace.corpus.all_jobs)) == (list("cdef"), 1)
    assert [workspace.people.original(key) for key in workspace.people.get("b").files] == [hidden]

    assert workspace.import_files(bundle).problems == report.problems
    assert (workspace.corpus.revision, workspace.status().needs_attention) == (1, 8)
    workspace.import_files(write("d.txt", "Forklift"))
    workspace.dismiss_problems()
    assert workspace.attention()["candidate_id"].tolist() == list("cef")


@pytest.mark.parametrize("name", ["bad.csv", "other/good.csv"])
@pytest.mark.parametrize("bad", ["job_id,candidate_id,label\n1,,positive", "colour\nred", ""])
def test_a_named_table_that_is_unusable_refuses_the_whole_import(workspace, write, name, bad):
    with pytest.raises(MatcherError, match=name):
        workspace.import_files(write("good.csv", EXPORT), write(name, bad))
    assert (workspace.corpus.revision, workspace.status().candidates) == (0, 0)


def test_duplicates_are_offered_and_a_merge_outlasts_an_import_until_undone(workspace, write):
    table = write("a.csv", EXPORT + "\n2,Aide,c,A. Nowak,ANNA@example.com,Tax,Hired,\n2,Aide,d,Jan Kos,,Welding,New,")
    workspace.import_files(table)
    before = applications(workspace)
    offered = workspace.people.duplicates()[["candidate_id", "other_id", "reason"]].to_numpy().tolist()
    assert offered == [["b", "d", "Same CV"], ["a", "c", "Same email"]]

    workspace.people.merge("a", "c")
    workspace.people.keep_apart("b", "d")
    assert workspace.import_files(table).counts["candidates"] == {"unchanged": 3, "merged": 1}
    assert ["2", "a", "positive"] in applications(workspace)
    assert workspace.people.duplicates().empty
    with pytest.raises(MatcherError, match="one person already"):
        workspace.people.merge("c", "a")

    workspace.people.unmerge("c")
    assert applications(workspace) == before


def test_the_sample_company_makes_way_even_for_a_job_with_one_of_its_titles(workspace, write):
    workspace.load_demo()
    title = workspace.corpus.jobs["title"].iloc[0]
    report = workspace.import_files(write("a.csv", f"Job,Name,Resume\n{title},Anna Nowak,Payroll"))
    assert "sample company" in report.notes[0]
    assert (workspace.is_demo(), workspace.status().jobs, workspace.status().candidates) == (False, 1, 1)
    with pytest.raises(MatcherError, match="your own data"):
        workspace.load_demo()


def test_the_sample_company_stays_for_someone_who_applies_to_it(workspace, write):
    workspace.load_demo()
    workspace.import_files(write("a.csv", "id,name,resume\nme,Anna Nowak,Payroll"), job="demo-job-01")
    assert workspace.is_demo()
    assert "me" in workspace.corpus.applicants("demo-job-01")
