"""The user's word on files, header rows, columns and consent is followed, and the right part is remembered."""

import json
from dataclasses import asdict

import pytest
from document_files import archive
from test_tables import contents_of, rows_of, workbook

from matcher import Filters, Mappings, MatcherError, Workspace
from matcher.intake import overview
from matcher.intake.sources import unpack
from matcher.intake.tables.questions import NeedsAnswerError

JOBS = "Ref,Job title,Job description\nJ1,Roofer,Slates and tiles"
PEOPLE = "Ref,Name,Job ID,CV text\nP1,Ida Moss,J1,Slates"
OWN_HEADERS = [["Post", "Who"], ["Roofer", "Ida Moss"]]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture
def upload(workspace):
    def upload(files):
        encoded = {name: body.encode() if isinstance(body, str) else body for name, body in files.items()}
        return workspace.importer.read(unpack(encoded.items()))

    return upload


def ids(workspace):
    return workspace.corpus.all_jobs.index.tolist(), workspace.corpus.all_candidates.index.tolist()


def remembered(table, **mappings):
    stored = json.dumps(asdict(contents_of(table, **mappings).mappings))
    return Mappings(**json.loads(stored))


def test_each_table_has_its_own_roles_and_so_has_the_next_with_its_headers(workspace, write):
    mapping = '[columns]\nRef = "candidate_id"\n[tables."jobs.csv"]\nRef = "job_id"'
    workspace.import_files(write("jobs.csv", JOBS), write("people.csv", PEOPLE), mappings=write("m.toml", mapping))
    assert ids(workspace) == (["J1"], ["P1"])
    workspace.import_files(write("may.csv", "job_title,REF,job_description\nMason,J2,Bricks"))
    assert ids(workspace) == (["J1", "J2"], ["P1"])


def test_tables_that_share_headers_but_not_roles_teach_nothing(upload):
    delivery = upload({"a.csv": "Ref,Note\n1,x", "b.csv": "Ref,Note\n2,y"})
    contents = delivery.contents(Mappings(tables={"a.csv": {"Ref": "job_id"}, "b.csv": {"Ref": "candidate_id"}}))
    assert [table.rows.columns[0] for table in contents.tables] == ["job_id", "candidate_id"]
    assert delivery.contents(contents.mappings).tables == []


def test_skips_header_rows_and_file_names_are_not_remembered():
    kept = remembered(JOBS, tables={"a.csv": {"Ref": "job_id"}}, header_rows={"a.csv": 1}, skip=["Moss.pdf"])
    assert (kept.skip, kept.header_rows, kept.tables) == ([], {}, {})


def test_any_row_can_be_made_the_header_without_reading_again(upload):
    delivery = upload({"a.csv": "Who,Post\nIda,Cook\nName,Job\nJon,Cook"})
    assert delivery.contents(Mappings()).tables[0].rows["candidate_name"].tolist() == ["Jon"]
    chosen = Mappings({"Who": "candidate_name"}, header_rows={"a.csv": 1})
    assert delivery.contents(chosen).tables[0].rows["candidate_name"].tolist() == ["Ida", "Name", "Jon"]


@pytest.mark.parametrize(
    ("skip", "left"),
    [
        ("a.xlsx [B]", ["a.xlsx [A]", "cv.txt", "in.zip/cv.txt"]),
        ("a.xlsx", ["cv.txt", "in.zip/cv.txt"]),
        ("cv.txt", ["a.xlsx [A]", "a.xlsx [B]", "in.zip/cv.txt"]),
        ("in.zip", ["a.xlsx [A]", "a.xlsx [B]", "cv.txt"]),
    ],
)
def test_a_sheet_a_file_or_what_holds_them_can_be_skipped(upload, skip, left):
    book = workbook("openpyxl", A=[["Name"], ["Ida"]], B=[["Name"], ["Jon"]])
    delivery = upload({"a.xlsx": book, "cv.txt": "Baker", "in.zip": archive([("cv.txt", "Cook")])})
    contents = delivery.contents(Mappings(skip=[skip]))
    assert [table.name for table in contents.tables] + [file.path for file in contents.files] == left
    assert contents.notes == []


def test_a_name_that_fits_nothing_is_pointed_out():
    assert "name b.csv, but this import has no such file" in contents_of(JOBS, skip=["b.csv"]).notes[0]


def test_bad_uploads_are_named_and_the_rest_goes_on(upload):
    delivery = upload({"bad.xlsx": b"PK\x03\x04...", "empty.csv": "", "bare.csv": "Name,Email", "jobs.csv": JOBS})
    contents, bad = delivery.contents(Mappings()), ["bad.xlsx", "empty.csv", "bare.csv"]
    assert [problem.path for problem in contents.problems] == list(overview.unusable(delivery, Mappings())) == bad
    assert [table.name for table in contents.tables] == ["jobs.csv"]


@pytest.mark.parametrize("content", ["", "Name,Email", "Name,Email\n1,2,3"])
def test_a_named_table_that_cannot_be_used_stops_the_import_unless_skipped(workspace, write, content):
    files = write("bad.csv", content), write("people.csv", PEOPLE)
    with pytest.raises(MatcherError, match=r"bad\.csv"):
        workspace.import_files(*files)
    workspace.import_files(*files, mappings=write("m.toml", 'skip = ["bad.csv"]'))
    assert workspace.status().candidates == 1


def test_an_empty_tab_is_left_out_unless_all_are_empty(workspace, write):
    header = ["Name", "Job"]
    with pytest.raises(MatcherError, match="header but no rows"):
        workspace.import_files(write("a.xlsx", workbook("openpyxl", May=[header], June=[header])))
    report = workspace.import_files(write("a.xlsx", workbook("openpyxl", May=[header, ["Ida", "QA"]], June=[header])))
    assert (workspace.status().candidates, "[June] has no rows" in report.notes[0]) == (1, True)


def test_a_sheet_with_no_known_header_can_be_mapped_afterwards(upload):
    delivery = upload({"a.xlsx": workbook("openpyxl", Cover=[["Our hiring"]], Data=OWN_HEADERS)})
    assert [problem.path for problem in delivery.contents(Mappings()).problems] == ["a.xlsx [Data]"]
    contents = delivery.contents(Mappings(tables={"a.xlsx [Data]": {"Who": "candidate_name"}}))
    assert (contents.tables[0].rows["candidate_name"].tolist(), contents.problems) == (["Ida Moss"], [])


@pytest.mark.parametrize(("headers", "second"), [("Email,E-mail", "E-mail"), ("Email,Email", "Email (3)")])
def test_of_two_rival_columns_the_one_chosen_last_is_used(upload, headers, second):
    table = f"Name,{headers}\nIda,a@example.com,b@example.com"
    delivery = upload({"a.csv": table})
    shown = overview.columns_of(delivery.sheets[0].sheet(Mappings()), Mappings())
    assert shown["role"].tolist() == ["candidate_name", None, None]
    mappings = Mappings()
    for choice, email in [
        (Mappings({"Email": "email"}), "a@example.com"),
        (Mappings({second: "email"}), "b@example.com"),
        (Mappings(tables={"a.csv": {"Email": "email"}}), "a@example.com"),
        (Mappings({second: "email"}), "b@example.com"),
    ]:
        contents = delivery.contents(mappings | choice)
        assert contents.tables[0].rows["email"].tolist() == [email]
        mappings = contents.mappings


def test_an_unknown_answer_on_consent_is_asked_about_and_remembered():
    table = "Name,Consent\nIda,yes\nJon,Keep me on file"
    with pytest.raises(NeedsAnswerError, match=r"'Keep me on file' \(row 3\)") as question:
        rows_of(table)
    assert question.value.example.startswith('consent."Keep me on file" = "<yes or no')
    kept = remembered(table, consent={"keep me on file": "yes"})
    assert rows_of(table, **asdict(kept))["consent"].tolist() == ["yes", "yes"]


def test_the_screen_is_shown_the_unknown_values_first(upload):
    delivery = upload({"a.csv": "Job,Name,Etap,Zgoda\nQA,Jan,Hired > Odd,tak\nQA,Ida,Hired,Hm\nQA,Jon,,"})
    assert overview.stages_of(delivery, Mappings()).to_numpy().tolist() == [["Odd", 1, None], ["Hired", 2, "hired"]]
    assert overview.consents_of(delivery, Mappings()).to_numpy().tolist() == [["Hm", 1, None], ["tak", 1, "yes"]]
    assert overview.stages_of(delivery, Mappings(stages={"Odd": "rejected"}))["stage"].tolist() == ["Odd", "Hired"]


def test_a_stored_columns_use_follows_the_lists_and_then_the_newest_mapping():
    headers = ["Office", "Office (4)", "Shift", "Shift (4)", "Pregnant", "PESEL", "Status"]
    assert [*map(Mappings().use_of, headers)] == ["keep", "keep", "other", "other", "demographic", "ignore", "other"]
    table = "Name,Shift,Q7\nIda,Night,F"
    kept = remembered(table, columns={"Q7": "keep"}, tables={"a.csv": {"Shift": "keep", "Q7": "demographic"}})
    assert [*map(kept.use_of, ["shift", "Shift (4)", "Q7"])] == ["keep", "keep", "demographic"]
    later = kept | Mappings({"Shift": "ignore", "Q7": "keep"})
    assert [*map(later.use_of, ["Shift", "Q7"])] == ["ignore", "keep"]
    assert [name for name in rows_of(table, **asdict(later)) if ":" in name] == ["keep:Q7"]


SHIFTS = "job_id,job_title,candidate_id,resume,Office,Shift,Q7\nj,Cook,1,Soups,Leeds,Day,f\nj,Cook,2,Pies,York,Night,m"


def test_an_unknown_column_is_offered_as_a_filter_once_it_is_confirmed(workspace, write):
    workspace.import_files(write("a.csv", SHIFTS))
    assert list(workspace.desk("j").filter_values()) == ["Office"]
    nights = workspace.rank("j", ranker="keywords", filters=Filters(columns={"Shift": ("Night",)}))
    assert nights["candidate_id"].tolist() == ["2"]
    assert list(workspace.desk("j").filter_values()) == ["Office", "Shift"]


@pytest.mark.parametrize("by_import", [True, False])
def test_a_column_that_is_mapped_as_demographic_afterwards_stops_filtering(workspace, write, by_import):
    workspace.import_files(write("a.csv", SHIFTS))
    women = Filters(columns={"Q7": ("f",)})
    assert len(workspace.rank("j", ranker="keywords", filters=women)) == 1
    if by_import:
        workspace.import_files(write("b.csv", "job_id,title\nj,Cook"), mappings=Mappings({"Q7": "demographic"}))
    else:
        workspace.importer.set_column_use("Q7", "demographic")
    with pytest.raises(MatcherError, match="no column 'Q7'"):
        workspace.rank("j", ranker="keywords", filters=women)
    assert workspace.people.details("1") == {"Office": "Leeds", "Shift": "Day"}
    assert {"f", "m"} <= set(workspace.oversight.audit(["keywords"])["group"])
