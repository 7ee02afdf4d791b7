"""Each CV goes to its own row or stays on its own, and each advert goes to its job."""

import re

import pytest

from matcher import MatcherError, Workspace

ANNA = "Anna Nowak\nanna@example.com\nSkills\nPayroll"
JAN = "Jan Kowalski\njan@example.com\nSkills\nWelding"
NAMESAKE = "Jan Kowalski\nother@example.com\nSkills\nForklift"
STRANGER = "Maria Lis\nmaria@example.com\nSkills\nNursing"
PEOPLE = "id,name,email\n1,Anna Nowak,anna@example.com\n2,Jan Kowalski,jan@example.com"
BOTH = {"1": "Payroll", "2": "Welding"}


@pytest.fixture
def workspace(tmp_path, read_in_process):
    return Workspace(tmp_path / "home")


def skills(workspace):
    """Return which of the CVs each person is ranked by."""
    texts = {key: workspace.people.get(key).text for key in workspace.corpus.all_candidates.index}
    return {key: " ".join(re.findall("Payroll|Welding|Forklift|Nursing", text)) for key, text in texts.items()}


def naming(*references):
    return "id,file\n" + "\n".join(f"{number},{path}" for number, path in enumerate(references, 1))


TIES = {
    "file name": (naming("x.txt", "Y.TXT"), {"in/x.txt": "Payroll", "in/y.txt": "Welding"}, BOTH),
    "no extension": (naming("x", "y"), {"in/x.txt": "Payroll", "in/y.txt": "Welding"}, BOTH),
    "link": (naming("https://a.example/x%20y.txt", r"C:\cv\z.txt"), {"in/x y.txt": ANNA, "in/z.txt": JAN}, BOTH),
    "folders": (naming("a/cv.txt", "b/cv.txt"), {"in/a/cv.txt": "Payroll", "in/b/cv.txt": "Welding"}, BOTH),
    "ID": (PEOPLE, {"in/1.txt": "Payroll", "in/2_Kowalski_CV.txt": "Welding"}, BOTH),
    "ID of the folder": (PEOPLE, {"in/1/cv.txt": "Payroll", "in/2/cv.txt": "Welding"}, BOTH),
    "email": (PEOPLE, {"in/x.txt": "Payroll\nANNA@example.com", "in/jan@example.com.txt": "Welding"}, BOTH),
    "name of the file": (PEOPLE, {"in/CV_NowakAnna.txt": "Payroll", "in/Jan Kowalski/cv.txt": "Welding"}, BOTH),
    "name in the text": ("id,name\n1,Anna Nowak\n2,Jan Kowalski", {"in/x.txt": ANNA, "in/y.txt": JAN}, BOTH),
    "one name for all files": (
        "id,email,cv\n1,anna@example.com,cv.txt\n2,jan@example.com,cv.txt",
        {"in/b/cv.txt": ANNA, "in/a/cv.txt": JAN},
        BOTH,
    ),
    "a count is no ID": (PEOPLE, {"in/scan_2.txt": ANNA, "in/cv (1).txt": JAN}, BOTH),
    "namesakes with emails": (
        PEOPLE + "\n3,Jan Kowalski,other@example.com",
        {"in/a/Jan Kowalski.txt": NAMESAKE, "in/b/Jan Kowalski.txt": JAN},
        {"1": "", "2": "Welding", "3": "Forklift"},
    ),
    "a namesake with no row": (
        PEOPLE,
        {"in/x.txt": JAN, "in/y.txt": NAMESAKE},
        {"1": "", "2": "Welding", "y": "Forklift"},
    ),
    "namesakes alike": (
        "id,name\n1,Jan Kowalski\n2,Jan Kowalski",
        {"in/x.txt": JAN},
        {"1": "", "2": "", "x": "Welding"},
    ),
    "an agency's email": (
        "id,name,email\n1,Anna Nowak,maria@example.com",
        {"in/x.txt": STRANGER},
        {"1": "", "x": "Nursing"},
    ),
    "a referee's email": (PEOPLE, {"in/x.txt": f"{STRANGER}\njan@example.com"}, {"1": "", "2": "", "x": "Nursing"}),
    "a stranger's cv.txt": ("id,name,cv\n1,Anna Nowak,cv.txt", {"in/cv.txt": STRANGER}, {"1": "", "cv": "Nursing"}),
    "another folder": (naming("a/cv.txt"), {"in/b/cv.txt": "Nursing"}, {"1": "", "cv": "Nursing"}),
}


@pytest.mark.parametrize("order", ["together", "table first", "CVs first"])
@pytest.mark.parametrize("tie", TIES)
def test_a_cv_goes_to_its_own_row_or_to_none(workspace, bring, tie, order):
    rows, cvs, expected = TIES[tie]
    table = {"people.csv": rows}
    imports = {"together": [table | cvs], "table first": [table, cvs], "CVs first": [cvs, table]}[order]
    for files in imports:
        bring(files)
    assert skills(workspace) == expected
    revision, attention = workspace.corpus.revision, workspace.attention()
    for files in imports:
        bring(files)
    assert workspace.corpus.revision == revision
    assert workspace.attention().equals(attention)
    bring(table | cvs)
    assert (workspace.corpus.revision, skills(workspace)) == (revision, expected)


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ([{"a/cv.txt": ANNA, "b/cv.txt": JAN}], {"a/cv": "Payroll", "b/cv": "Welding"}),
        ([{"a/cv.txt": ANNA}, {"b/cv.txt": JAN}], {"cv": "Payroll", "b/cv": "Welding"}),
        (
            [{"a/cv.txt": ANNA}, {"b/cv.txt": JAN}, {"c/a/cv.txt": ANNA, "c/b/cv.txt": JAN}],
            {"cv": "Payroll", "b/cv": "Welding"},
        ),
        ([{"a/cv.txt": ""}, {"b/cv.txt": ""}], {"cv": "", "b/cv": ""}),
        ([{"cv.txt": ANNA}, {"cv.txt": ANNA + " Nursing"}], {"cv": "Payroll Nursing"}),
        ([{"anna.txt": ""}, {"a/anna.txt": ANNA}], {"anna": "Payroll"}),
        ([{"p.csv": PEOPLE, "1.txt": ANNA, "2.txt": JAN}, {"2.txt": NAMESAKE}], {"1": "Payroll", "2": "Forklift"}),
        ([{"p.csv": PEOPLE, "1.txt": ANNA, "2.txt": JAN}, {"a/1.txt": STRANGER}], BOTH | {"a/1": "Nursing"}),
        ([{"p.csv": PEOPLE, "1.txt": ANNA, "2.txt": JAN}, {"scan_1.txt": "Nursing"}], BOTH | {"scan_1": "Nursing"}),
        ([{"p.csv": PEOPLE, "1.txt": ANNA, "2.txt": JAN}, {"1 Nowak cover letter.txt": "Nursing"}], BOTH),
        (
            [{"p.csv": PEOPLE, "x.txt": JAN, "2 cover letter.txt": "Forklift"}, {"x.txt": JAN}],
            {"1": "", "2": "Welding Forklift"},
        ),
        (
            [{"p.csv": PEOPLE + "\n3,Anna Nowak,anna@example.com", "x.txt": ANNA}],
            {"1": "Payroll", "2": "", "3": "Payroll"},
        ),
    ],
)
def test_a_later_file_updates_only_its_own_person(workspace, bring, imports, expected):
    for files in imports:
        bring(files)
    assert skills(workspace) == expected


@pytest.mark.parametrize("second", [JAN, "Jan Kowalski\nanna@example.com\nSkills\nWelding", "Welding"])
def test_the_next_cv_at_one_path_does_not_overwrite_the_last(workspace, bring, second):
    bring({"inbox/cv.txt": ANNA})
    bring({"inbox/cv.txt": second})
    assert sorted(skills(workspace).values()) == ["Payroll", "Welding"]


def test_a_row_that_claims_an_earlier_cv_is_a_merge_that_can_be_undone(workspace, bring):
    bring({"x.txt": ANNA, "y.txt": JAN})
    assert bring({"people.csv": PEOPLE}).lines() == ["Candidates: 4 (2 added, 0 updated, 0 unchanged, 2 merged)."]
    workspace.people.unmerge("x")
    bring({"people.csv": PEOPLE, "x.txt": ANNA})
    assert skills(workspace) == {"1": "", "2": "Welding", "x": "Payroll"}


def test_a_name_from_a_later_table_is_redacted(workspace, bring):
    bring({"x.txt": "Payroll for ten years, as Zyta says of herself"})
    bring({"people.csv": "id,name,file\n1,Zyta Bór,x.txt"})
    assert "Zyta" not in workspace.people.get("1").text


def test_unclaimed_and_unreadable_cvs_are_listed_with_their_owners(workspace, bring):
    bring({"in/2_cv.pdf": b"", "in/x.txt": ANNA})
    bring({"people.csv": PEOPLE, "y.txt": STRANGER})
    assert workspace.attention()[["candidate_id", "path", "reason"]].to_numpy().tolist() == [
        ["2", "in/2_cv.pdf", "It is empty."],
        ["y", "y.txt", "No row of the table claims it. It is a candidate of its own."],
    ]


def test_a_cv_with_a_rows_id_but_another_name_is_listed(workspace, bring):
    bring({"1.txt": STRANGER, "people.csv": "id,name\n1,Anna Nowak"})
    assert workspace.attention()["reason"].tolist() == ["The name in it is not the one in its row."]


def test_cvs_apply_for_the_chosen_job_even_if_unreadable(workspace, bring):
    with pytest.raises(MatcherError, match="no job with the ID 'J1'"):
        bring({"x.txt": ANNA}, job="J1")
    bring({"jobs.csv": "job_id,job_title\nJ1,Clerk\nJ2,Welder"})
    bring({"x.txt": ANNA, "y.pdf": b"%PDF-1.4 torn"}, job="J1")
    bring({"x.txt": ANNA}, job="J2")
    assert [list(workspace.corpus.applicants(job).index) for job in ("J1", "J2")] == [["x", "y"], ["x"]]
    assert workspace.corpus.unread("J1") == ["y"]


CLERK, WELDER = "Clerk\n\nRuns the payroll", "Welder\n\nJoins steel"


@pytest.mark.parametrize(
    ("table", "files", "options", "expected"),
    [
        ("", {"J1.txt": CLERK}, {"adverts": True}, {"J1": CLERK}),
        ("job_id,title\nJ1,Clerk", {"J1.txt": CLERK}, {}, {"J1": CLERK}),
        ("job_id,title\nJ1,Clerk", {"x.txt": CLERK}, {"adverts": True}, {"J1": CLERK}),
        ("job_id,title\nJ1,Aide", {"x.txt": CLERK}, {"adverts": True, "job": "J1"}, {"J1": f"Aide\n\n{CLERK}"}),
        (
            "job_id,advert file\nJ1,a/ad.txt\nJ2,b/ad.txt\nJ3,b/ad.txt",
            {"a/ad.txt": CLERK, "b/ad.txt": WELDER},
            {},
            {"J1": CLERK, "J2": WELDER, "J3": WELDER},
        ),
    ],
)
def test_an_advert_goes_to_its_job(workspace, bring, table, files, options, expected):
    bring(files | ({"jobs.csv": table} if table else {}), **options)
    bring(files, **options)
    assert workspace.corpus.all_jobs["text"].to_dict() == expected
    assert (workspace.corpus.revision, skills(workspace)) == (1, {})


def test_the_next_advert_of_one_name_is_another_job(workspace, bring):
    bring({"advert.txt": CLERK}, adverts=True)
    bring({"advert.txt": WELDER}, adverts=True)
    assert workspace.corpus.jobs["title"].tolist() == ["Clerk", "Welder"]


def test_a_cv_with_a_jobs_id_as_its_name_is_no_advert(workspace, bring):
    bring({"jobs.csv": "job_id,title\n1,Clerk", "1.txt": ANNA})
    assert (workspace.corpus.job("1").text, skills(workspace)) == ("Clerk", {"1": "Payroll"})
