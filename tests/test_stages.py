"""Stage names become outcomes by the furthest stage reached, and unknown ones are asked about."""

import re

import pytest
from test_tables import rows_of

from matcher import Mappings, MatcherError, Workspace
from matcher.intake.tables.questions import NeedsAnswerError

HIRED, ADVANCED, REJECTED, PENDING = "positive", "soft_positive", "soft_negative", ""

# Shaped after vendors' help pages; none is a real export.
EXPORTS = {
    "Job Name;Candidate ID;Stage;Status;Rejection Type": {
        "Offer;hired;": HIRED,
        "Face to Face;rejected;We rejected them": ADVANCED,
        "Application Review;rejected;We rejected them": REJECTED,
        "Application Review;rejected;They rejected us": PENDING,
        "Application Review;active;": PENDING,
    },
    "Posting Title;Contact ID;Current Stage;Posting Archive Reason": {
        "Offer;Hired": HIRED,
        "On-site Interview;Underqualified": ADVANCED,
        "New Applicant;Underqualified": REJECTED,
        "New Applicant;": PENDING,
    },
    "jobTitle;candidateID;applicationStage;applicationRejectedAfter": {
        "REJECTED;INTERVIEW": ADVANCED,
        "REJECTED;IN_REVIEW": REJECTED,
        "WITHDRAWN;": PENDING,
    },
    "Job Opening Id;Candidate Id;Candidate Status": {
        "Joined": HIRED,
        "Offer-Declined": ADVANCED,
        "Interview-Scheduled": ADVANCED,
    },
    "Job Order ID;Candidate ID;Status": {"Placed": HIRED, "Not in Consideration": REJECTED, "Qualifying": PENDING},
    "Rekrutacja;ID kandydata;Etap": {"Zatrudniona": HIRED, "ODRZUCIL OFERTE": ADVANCED, "Rezygnacja": PENDING},
    "job;candidate_id;stage": {"Applied > Interview > Rejected": ADVANCED, "Applied, Rejected": REJECTED},
    "job_id;candidate_id;label;status": {"soft_negative;Withdrawn": REJECTED, "Positive;Odd": HIRED, ";Hired": PENDING},
}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


def outcomes(workspace):
    return workspace.corpus.applications["outcome"].tolist()


@pytest.mark.parametrize("header", EXPORTS)
def test_the_furthest_stage_gives_the_outcome(workspace, write, header):
    rows = [f"Tester;{number};{stages}" for number, stages in enumerate(EXPORTS[header])]
    workspace.import_files(write("a.csv", "\n".join([header, *rows])))
    assert outcomes(workspace) == list(EXPORTS[header].values())


@pytest.mark.parametrize("name", ["a.csv", "folder/a.csv"])
def test_an_unknown_stage_is_asked_about_and_the_answer_is_remembered(workspace, write, name):
    table = write(name, 'job_id,candidate_id,stage\n1,a,Hired\n1,b,"Round ""B"""')
    with pytest.raises(NeedsAnswerError, match=r"""'Round "B' \(row 3\)""") as question:
        workspace.import_files(table.parent if "/" in name else table)
    assert workspace.corpus.revision == 0
    with pytest.raises(MatcherError, match="choose from"):  # pasted blindly, the example settles nothing
        workspace.import_files(table, mappings=write("mapping.toml", question.value.example))
    answer = re.sub("<.*>", "advanced", question.value.example)
    workspace.import_files(table, mappings=write("mapping.toml", answer))
    workspace.import_files(write("b.csv", "job_id,candidate_id,stage\n1,c,round b"))
    assert outcomes(workspace) == [HIRED, ADVANCED, ADVANCED]


def test_the_users_meanings_and_roles_overrule_the_usual_ones(workspace, write):
    table = write("a.csv", "Req,Who,Step\n1,a,Phone screen")
    columns = {"Req": "job_id", "Who": "candidate_id", "Step": "stage"}
    workspace.import_files(table, mappings=Mappings(columns, {"Phone screen": "rejected"}))
    assert outcomes(workspace) == [REJECTED]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Round 2 = advanced", "must be TOML"),
        ('"Round 2" = "advanced"', r"under \[columns\] or \[stages\]"),
        ('[stages]\n"Round 2" = "good"', "choose from: hired"),
        ("[columns]\nWho = 3", "choose from: job_id"),
        ('[consent]\nMaybe = "perhaps"', "choose from: yes"),
        ('[tables]\nRef = "job_id"', "roles for one table must stand under"),
        ('[tables."a.csv"]\nRef = "job"', "choose from: job_id"),
        ('[header_rows]\n"a.csv" = "two"', "must be a number"),
        ('[header_rows]\n"a.csv" = 9', "nothing in row 9"),
        ('skip = "a.csv"', "must be a list"),
        ('[stages]\nskip = ["a.csv"]', "must come first"),
    ],
)
def test_a_bad_mapping_file_is_refused(workspace, write, content, message):
    with pytest.raises(MatcherError, match=message):
        workspace.import_files(write("a.csv", "job_id,candidate_id\n1,a"), mappings=write("mapping.toml", content))


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        (["New", "Rejected"], REJECTED),
        (["Interview", "Rejected"], ADVANCED),
        (["Interview", "Hired"], HIRED),
        (["Rejected", ""], REJECTED),
        (["Rejected", "New"], PENDING),
        (["Interview", "soft_negative"], REJECTED),
        (["positive", "soft_negative"], REJECTED),
    ],
)
def test_a_newer_export_updates_the_outcome(workspace, write, cells, outcome):
    for cell in cells:
        workspace.import_files(write("a.csv", f"job_id,candidate_id,outcome\n1,a,{cell}"))
    assert outcomes(workspace) == [outcome]


@pytest.mark.parametrize("cells", [["Hired", "Rejected"], ["Rejected", "Hired"]])
def test_within_one_import_the_furthest_outcome_counts_in_any_order(workspace, write, cells):
    tables = [write(f"{number}.csv", f"job_id,candidate_id,stage\n1,a,{cell}") for number, cell in enumerate(cells)]
    assert "furthest outcome" in workspace.import_files(*tables).notes[0]
    assert outcomes(workspace) == [HIRED]


@pytest.mark.parametrize("labels", [["1", "-1", "0"], ["A+", "A-", "A"], ["1,5", "15", "1"], ["+", "✗", "o"]])
def test_labels_that_differ_by_a_mark_are_asked_about_and_mapped_apart(workspace, write, labels):
    rows = (f"1;{number};{label}" for number, label in enumerate(labels))
    table = write("a.csv", "\n".join(["job_id;candidate_id;label", *rows]))
    meanings = {labels[0]: "hired", labels[2]: "pending"}
    with pytest.raises(NeedsAnswerError, match=re.escape(f"known: '{labels[1]}' (row 3);")):
        workspace.import_files(table, mappings=Mappings(stages=meanings))
    workspace.import_files(table, mappings=Mappings(stages=meanings | {labels[1]: "rejected"}))
    assert outcomes(workspace) == [HIRED, REJECTED, PENDING]


@pytest.mark.parametrize(
    ("cell", "reached"),
    [
        ("Hired", "Hired"),
        ("Interview -> Hired -> Withdrawn", "Hired"),
        ("Phone screen > Offer > Rejected", "Offer"),
        ("Awaiting Review", ""),
        ("positive", None),
    ],
)
def test_the_stage_reached_is_the_furthest_that_is_advanced_or_hired(cell, reached):
    assert rows_of(f"job_id,candidate_id,stage\n1,a,{cell}")["reached"].tolist() == [reached]


def test_a_missing_mapping_file_is_named(workspace, write, tmp_path):
    with pytest.raises(MatcherError, match=r"absent\.toml cannot be opened"):
        workspace.import_files(write("a.csv", "job_id,candidate_id\n1,a"), mappings=tmp_path / "absent.toml")
