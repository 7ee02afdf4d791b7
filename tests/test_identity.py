"""Nobody is lost, mixed up with a stranger, or ranked by an old résumé."""

import threading
from datetime import date

import pytest

from matcher import Mappings, MatcherError, Workspace
from matcher.cli import main
from matcher.intake.linking.conflicts import ConflictError

HEADER = "ID,Name,Email,Position,Status,CV text\n"
MARCH = HEADER + "1,Anna Nowak,anna@example.com,Accountant,Hired,Payroll\n2,Tom Baker,,Accountant,New,Ledgers"
APRIL = HEADER + "1,Diego Sosa,diego@example.com,Chef,New,Pastry\n2,Mei Chen,,Chef,New,Sauces"
DATED = "id,name,job_id,job_title,applied on,resume\n"
OLD, NEW = "1,Al Poe,j,Clerk,2019-01-05,Trainee clerk", "1,Al Poe,k,Manager,2026-11-05,Office manager"
CV = "Al Poe\nal@example.com\nExperience\nOffice manager at a firm of solicitors\nSkills\nPayroll"


@pytest.fixture
def workspace(tmp_path, monkeypatch, read_in_process):
    monkeypatch.setenv("MATCHER_HOME", str(tmp_path / "home"))
    return Workspace()


def names(workspace):
    return workspace.corpus.all_candidates["name"].to_dict()


def job_called(workspace, title):
    (job_id,) = workspace.corpus.all_jobs.query("title == @title").index
    return job_id


# Merges


def test_an_import_does_not_merge_a_pair_back_the_other_way(workspace, bring):
    bring({"a.csv": "id,name\n17,Anna Nowak", "scan001.txt": "Payroll"})
    workspace.people.merge("scan001", "17")
    bring({"a.csv": "id,name,cv file\n17,Anna Nowak,scan001.txt"})
    assert workspace.corpus.merged == {"17": "scan001"}
    assert (workspace.status().candidates, workspace.status().needs_attention) == (1, 0)
    assert workspace.people.get("17").text == "Payroll"


def test_opposite_merges_from_two_tabs_make_one_person(workspace, bring):
    bring({"a.csv": MARCH})
    one, other = workspace.people, Workspace(workspace.home).people
    one.merge("1", "2")
    with pytest.raises(MatcherError, match="one person already"):
        other.merge("2", "1")
    assert workspace.corpus.merged == {"2": "1"}


def test_a_decision_goes_with_the_record_that_applied(workspace, bring):
    bring({"a.csv": f"{DATED}{OLD}\n2{NEW[1:]}"})
    workspace.people.merge("1", "2")
    workspace.desk("k").decide("1", "shortlist", "Call back")
    workspace.people.unmerge("2")
    assert workspace.desk("k").reviews() == {"2": ("shortlist", "Call back")}


def test_a_merged_person_has_both_notes_and_each_record_keeps_its_own(workspace, bring):
    bring({"a.csv": MARCH})
    desk = workspace.desk(job_called(workspace, "Accountant"))
    desk.decide("1", "no", "Too far")
    desk.decide("2", "maybe", "Rang back")
    workspace.people.merge("1", "2")
    assert desk.reviews() == {"1": ("maybe", "Too far | Rang back")}
    desk.decide("1", note="Too far, by car | Rang back")
    assert desk.reviews() == {"1": ("maybe", "Too far, by car | Rang back")}
    workspace.people.unmerge("2")
    assert desk.reviews() == {"1": ("no", "Too far, by car"), "2": ("maybe", "Rang back")}


@pytest.mark.parametrize("stage", ["Reading résumés", "Saving"])
def test_a_merge_during_an_import_is_kept(workspace, bring, stage):
    def merge_once(now, done, total):
        if now == stage and not workspace.corpus.merged:
            Workspace(workspace.home).people.merge("1", "2")

    bring({"a.csv": MARCH})
    bring({"a.csv": MARCH.replace("Ledgers", "Ledgers and tax")}, progress=merge_once)
    assert workspace.corpus.merged == {"2": "1"}
    assert workspace.people.get("1").text == "Ledgers and tax"


def test_a_note_and_a_decision_at_once_are_both_kept(workspace, bring):
    bring({"a.csv": "job_id,job_title,candidate_id\n" + "\n".join(f"j,Clerk,{n}" for n in range(30))})
    together = threading.Barrier(2)

    def write(**review):
        desk = Workspace(workspace.home).desk("j")
        for number in range(30):
            together.wait(30)
            desk.decide(str(number), **review)

    (thread := threading.Thread(target=write, kwargs={"note": "Call"})).start()
    write(decision="maybe")
    thread.join()
    assert list(workspace.desk("j").reviews().values()) == [("maybe", "Call")] * 30


@pytest.mark.parametrize(
    ("seen", "first", "second", "kept"),
    [
        ("", "Call", "Email", "Call | Email"),
        ("Good.", "Good. Call", "Good. Email", "Good. Call | Email"),
        ("Good.", "Good. Call", "", "Good. Call"),
        ("", "Call", "Call", "Call"),
    ],
)
def test_notes_from_two_tabs_are_both_kept(workspace, bring, seen, first, second, kept):
    bring({"a.csv": DATED + OLD})
    desk = workspace.desk("j")
    desk.decide("1", note=seen)
    for note in first, second:
        desk.decide("1", note=note, seen_note=seen)
    assert desk.reviews() == {"1": ("", kept)}


# Conflicts


@pytest.mark.parametrize("together", [True, False])
def test_two_sheets_that_number_from_one_are_asked_about(workspace, bring, together):
    if not together:
        bring({"a.csv": MARCH})
    sheets, revision = {"a.csv": MARCH, "b.csv": APRIL}, workspace.corpus.revision
    with pytest.raises(ConflictError, match=r"1 is Anna Nowak .* b.csv, row 2 has Diego Sosa"):
        bring(sheets)
    assert workspace.corpus.revision == revision
    bring(sheets, conflicts="different")
    assert names(workspace) == {"1": "Anna Nowak", "1~2": "Diego Sosa", "2": "Tom Baker", "2~2": "Mei Chen"}
    assert workspace.corpus.applicants(job_called(workspace, "Chef")).to_dict() == {"1~2": "", "2~2": ""}
    assert bring(sheets).counts["candidates"] == {"unchanged": 4}


def test_conflicts_are_answered_one_by_one_on_the_command_line(workspace, write, capsys):
    workspace.import_files(write("a.csv", MARCH))
    command = ["import", str(write("b.csv", APRIL)), "--no-embed"]
    assert main(command) == 1
    assert "--conflicts" in capsys.readouterr().err
    assert main([*command, "--conflicts", "different", "--same", "2"]) == 0
    assert names(workspace) == {"1": "Anna Nowak", "1~2": "Diego Sosa", "2": "Mei Chen"}


def test_a_strangers_cv_and_outcomes_follow_their_own_sheet(workspace, bring):
    bring({"a.csv": "id,name,job_id,job_title\n1,Anna Nowak,j,Clerk", "1.txt": "Payroll"})
    bring({"a.csv": "id,name,job_id,job_title\n1,Diego Sosa,k,Chef", "1.txt": "Pastry"}, conflicts="different")
    assert [workspace.people.get(key).text for key in ("1", "1~2")] == ["Payroll", "Pastry"]
    bring({"b.csv": "job_id,candidate_id,label\nk,1,positive"})
    assert workspace.corpus.applicants("k").to_dict() == {"1~2": "positive"}
    with pytest.raises(MatcherError, match="2 people have had the ID '1'"):
        bring({"b.csv": "job_id,candidate_id,label\nnew,1,positive"})


@pytest.mark.parametrize(
    ("row", "is_asked"),
    [
        ("Anna Maria Nowak,anna@example.com", False),
        ("Anna Kowalska,anna@example.com", False),
        ("NOWAK Anna,new@example.com", False),
        (",", False),
        (",other@example.com", True),
        ("Anna Kowalska,", True),
        ("Tom Baker,anna@example.com", True),
        ("Anna Nowak Lis,", False),
    ],
)
def test_only_a_real_change_of_person_is_asked_about(workspace, bring, row, is_asked):
    bring({"a.csv": MARCH})
    assert bool(bring({"b.csv": f"id,name,email\n1,{row}"}, preview=True).conflicts) == is_asked


@pytest.mark.parametrize(
    ("held", "arriving"),
    [
        ({"scan7.txt": "Payroll and tax"}, {"scan7.txt": "Pastry and bread"}),
        ({"7.txt": CV}, {"a.csv": "id,name,resume\n7,Diego Sosa,Pastry and bread"}),
        ({"a.csv": f'id,resume\n7,"{CV}"'}, {"a.csv": 'id,resume\n7,"Mei Chen\nmei@example.com\nPastry and bread"'}),
    ],
)
def test_a_stranger_under_a_reused_name_inherits_nothing(workspace, bring, held, arriving):
    job = workspace.importer.save_job("Clerk")
    bring(held, job=job)
    (first,) = names(workspace)
    workspace.desk(job).decide(first, "shortlist")
    with pytest.raises(ConflictError):
        bring(arriving)
    bring(arriving, conflicts="different")
    assert (len(names(workspace)), list(workspace.desk(job).reviews())) == (2, [first])
    assert "Payroll" in workspace.people.get(first).text


def test_two_jobs_with_one_id_are_asked_about(workspace, bring):
    bring({"a.csv": "job_id,title,description\n1,Clerk,Runs the payroll"})
    bring({"a.csv": "job_id,title,description\n1,Senior Clerk,Closes the books"})
    with pytest.raises(ConflictError, match="job 1 is 'Senior Clerk'"):
        bring({"a.csv": "job_id,title,description\n1,Chef,Bakes bread"})
    bring({"a.csv": "job_id,title,description\n1,Chef,Bakes bread"}, conflicts="different")
    assert workspace.corpus.jobs["title"].to_dict() == {"1": "Senior Clerk", "1~2": "Chef"}


def test_names_that_share_only_some_of_their_words_are_two_peoples(workspace, bring):
    bring({"a.csv": "id,name\n3,Jan van der Berg"})
    with pytest.raises(ConflictError):
        bring({"a.csv": "id,name\n3,Sanne van der Meer"})


def test_an_answer_is_not_asked_for_twice(workspace, bring):
    bring({"a.csv": DATED + NEW})
    older = {"b.csv": DATED + OLD.replace("Al Poe", "Al Lis")}
    bring(older, conflicts="same")
    assert (bring(older).counts["candidates"], names(workspace)) == ({"unchanged": 1}, {"1": "Al Poe"})


def test_jobs_with_like_titles_and_unrelated_adverts_are_asked_about(workspace, bring):
    bring({"a.csv": "job_id,title,description\n7,Manager,Runs a shop of twelve people and plans their shifts"})
    with pytest.raises(ConflictError):
        bring({"a.csv": "job_id,title,description\n7,Payroll Manager,Pays four hundred staff on time every month"})


# Exports without IDs

NO_IDS = "Name,Email,Phone,Position,Applied on,CV text\n"
ULA = "Ula Maj,ula@example.com,,Nurse,,Ward nurse with triage"


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        ("Ula Maj,,,Nurse,,Ward nurse with triage", ULA + " and ICU", 1),
        (ULA, ULA.replace("ula@", "um@"), 1),
        (ULA, "Ula Maj,ula@example.com,,Midwife,,Delivers babies", 1),
        ("Ula Maj,,,Nurse,,", "Ula Maj,ula@example.com,,Nurse,,", 1),
        ("Ula Maj,a@example.com,,Nurse,2026-01-05,", "Ula Maj,b@example.com,,Nurse,2026-01-05,", 1),
        (ULA, "Ula Maj,other@example.com,,Nurse,,Drives a forklift", 2),
        ("Ula Maj,,,Nurse,,Ward nurse", "Ula Maj,,,Nurse,,Drives a forklift", 2),
        ("Ula Maj,,,Nurse,,", "Ula Maj,,,Driver,,", 2),
        ("Ula Maj,a@example.com,,Nurse,2026-01-05,Ward nurse", "Ula Maj,b@example.com,,Nurse,2026-01-05,Midwife", 2),
    ],
)
def test_a_changed_row_finds_its_person_and_a_namesake_is_offered(workspace, bring, first, second, people):
    for row in first, second:
        bring({"a.csv": NO_IDS + row})
    assert workspace.people.duplicates()["reason"].tolist() == ["Same name"] * (people - 1)
    bring({"a.csv": f"{NO_IDS}{second}\n{first}"})
    assert workspace.status().candidates == people


def test_a_namesake_who_applies_on_the_same_day_is_another_person(workspace, bring):
    first, second = (f"Ula Maj,{box}@example.com,,Nurse,2026-01-05," for box in "ab")
    bring({"a.csv": NO_IDS + first})
    bring({"a.csv": f"{NO_IDS}{second}\n{first}"})
    assert sorted(workspace.corpus.all_candidates["email"]) == ["a@example.com", "b@example.com"]


ADVERTS = "Name,Position,Job description\n"
DUTIES = "Fits pipes and services boilers in private homes"


@pytest.mark.parametrize(
    ("rows", "jobs"),
    [
        (f"Bo Li,Plumber,Closing 15 June 2027. {DUTIES} in Leeds", 1),
        (f"Xan Yu,Plumber,{DUTIES} in Leeds. A van is provided", 1),
        (f"Xan Yu,Plumber,{DUTIES} in York\nXan Yu,Plumber,Closing 1 May. {DUTIES} in Leeds", 2),
        ("Xan Yu,Plumber,Lays mains for the water board", 2),
    ],
)
def test_a_job_is_found_again_after_its_advert_has_changed(workspace, bring, rows, jobs):
    bring({"a.csv": f"{ADVERTS}Xan Yu,Plumber,Closing 1 May. {DUTIES} in Leeds"})
    bring({"a.csv": ADVERTS + rows})
    assert workspace.status().jobs == jobs


def test_a_like_advert_with_other_applicants_is_asked_about(workspace, bring):
    bring({"a.csv": f"{ADVERTS}Xan Yu,Plumber,{DUTIES} in Leeds"})
    with pytest.raises(ConflictError, match=r"'Leeds'.*'York'"):
        bring({"a.csv": f"{ADVERTS}Bo Li,Plumber,{DUTIES} in York"})


def test_duplicates_are_found_by_phone(workspace, bring):
    bring({"a.txt": "Anna Nowak\nTel. +48 601 234 567\nPayroll", "b.txt": "Ania Lis\n601-234-567\nTax"})
    assert workspace.people.duplicates()["reason"].tolist() == ["Same phone"]


# Résumés


@pytest.mark.parametrize("imports", [[f"{NEW}\n{OLD}"], [f"{OLD}\n{NEW}"], [NEW, OLD], [OLD, NEW, OLD]])
def test_the_newest_resume_is_ranked_and_all_are_kept(workspace, bring, imports):
    for rows in imports:
        bring({"a.csv": DATED + rows})
    sent = [(each.date, each.resume, each.is_ranked) for each in workspace.people.get("1").resumes]
    assert sent == [("2026-11-05", "Office manager", True), ("2019-01-05", "Trainee clerk", False)]
    assert workspace.rank("j", ranker="keywords")["candidate_id"].tolist() == ["1"]


@pytest.mark.parametrize("pair", [("1", "2"), ("2", "1")])
@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": f"{DATED}2{NEW[1:]}\n{OLD}"},
        {
            "a.csv": "id,resume\n2,Office manager\n1,Trainee clerk",
            "b.csv": "job_id,candidate_id,applied on\nj,1,2019-01-05\nk,2,2026-11-05",
        },
        {"2.txt": "Office manager since 2024", "1.txt": "Trainee clerk since 2018"},
    ],
)
def test_a_merged_person_is_ranked_by_the_newest_resume(workspace, bring, files, pair):
    bring(files)
    workspace.people.merge(*pair)
    person = workspace.people.get("1")
    assert (person.text[:14], len(person.resumes)) == ("Office manager", 2)
    assert workspace.corpus.candidates["digest"].size == 1


def test_each_cv_file_has_the_date_of_its_row(workspace, bring):
    table = "candidate_id,job,applied on,cv file\n1,Chef,2026-11-05,a.txt\n1,Cook,2019-01-05,b.txt"
    bring({"a.csv": table, "a.txt": "Head chef", "b.txt": "Commis"})
    person = workspace.people.get("1")
    assert (person.text, list(person.file_dates.values())) == ("Head chef", ["2026-11-05", "2019-01-05"])


@pytest.mark.parametrize(
    "later",
    [
        {"a.csv": "id,resume\n1,See attached"},
        {"a.csv": "id,resume\n1,n/a"},
        {"a.csv": "id,resume\n1,Parse error"},
        {"1 certificate.txt": "First aid at work"},
        {"1.txt": "Certificate of completion\nAl Poe\nFirst aid at work, a course of three days with an examination"},
        {"1.txt": "Al Poe\nDear Ms Lee,\nI should like to apply for the post that you advertised in the paper."},
        {"1/references.txt": "Maria Lis\nmaria@example.com\nI have known Al for years, and can recommend him."},
        {"1/scan0001.txt": "CERTIFICATE OF TRAINING\nAl Poe\nhas completed the course"},
        {"1/Poe.pptx": b"slides"},
        {"1/Poe old.doc": b"unreadable"},
        {"a.csv": "id,resume\n1,The résumé could not be parsed. Open the original attachment in the tracking system."},
        {"1.txt": "Al Poe\nSolutions Architect\nIssued in May 2026 and valid until 2029\nValidation number 1234"},
    ],
)
def test_nothing_but_a_resume_displaces_one(workspace, bring, later):
    bring({"a.csv": "id,name\n1,Al Poe", "1.txt": CV + ", tax" * 50})
    bring(later)
    person = workspace.people.get("1")
    assert (list(names(workspace)), "Payroll" in person.text) == (["1"], True)
    assert len(person.files) == 1 + ("a.csv" not in later)


def test_a_letter_goes_with_the_cv_beside_it(workspace, bring):
    bring({"in/al/cv.txt": CV, "in/al/cover letter.txt": "Hello", "in/x.txt": "Tax", "in/Lis cover letter.txt": "Hi"})
    assert {key: len(workspace.people.get(key).files) for key in names(workspace)} == {
        "Lis cover letter": 1,
        "cv": 2,
        "x": 1,
    }


@pytest.mark.parametrize("later", ["Rejected", "Withdrawn", "New"])
@pytest.mark.parametrize("first", ["Hired", "positive"])
def test_someone_once_hired_has_at_least_advanced(workspace, bring, first, later):
    for stage in first, later, later:
        bring({"a.csv": f"job_id,candidate_id,stage\nj,1,{stage}"})
    assert workspace.corpus.applicants("j").tolist() == ["soft_positive"]


@pytest.mark.parametrize(
    "letter",
    [
        {"Mei Chen reference.txt": "Al Poe\nal@example.com\nI recommend her."},
        {"Mei Chen cover letter.txt": "I was referred by Al Poe (al@example.com)."},
        {"cover letter.txt": "Dear Sir,\nI was referred by Al Poe (al@example.com).\nMei Chen\nmei.chen@example.com"},
    ],
)
def test_a_letter_does_not_go_to_someone_whom_it_only_names(workspace, bring, letter):
    bring({"a.csv": "id,name,email\n1,Al Poe,al@example.com", "jobs.csv": "job_id,title\nj,Chef"})
    bring({f"in/{name}": text for name, text in (letter | {"Mei Chen CV.txt": "Pastry"}).items()}, job="j")
    assert workspace.corpus.applicants("j").index.tolist() == ["Mei Chen CV"]
    assert len(workspace.people.get("Mei Chen CV").files) == 2


# Following the attention list's advice


@pytest.mark.parametrize(
    ("refused", "saved", "options"),
    [
        ({"a.csv": "id,cv file\n1,x.doc", "x.doc": b"old"}, "x.txt", {}),
        ({"a.csv": "id,name\n1,Al Poe", "in/1/scan.doc": b"old"}, "in/1/scan.txt", {}),
        ({"in/Poe.doc": b"old"}, "Poe.txt", {}),
        ({"in/cv.doc": b"old"}, "in/cv.txt", {}),
        ({"in/cv.doc": b"old", "in/cv.txt": "Payroll"}, "in/cv.txt", {}),
        ({"in/cv.doc": b"old"}, "cv.txt", {"conflicts": "same"}),
    ],
)
def test_a_refused_cv_that_is_saved_again_goes_to_its_person(workspace, bring, refused, saved, options):
    bring(refused)
    bring({saved: "Payroll"}, **options)
    status = workspace.status()
    assert (status.candidates, len(workspace.corpus.candidates), status.needs_attention) == (1, 1, 0)


@pytest.mark.parametrize("repaired", ["cvs.zip", "cvs (1).zip", "cvs/1.txt"])
def test_a_repaired_archive_is_no_longer_listed(workspace, bring, repaired):
    from document_files import archive

    bring({"in/a.csv": MARCH, "in/cvs.zip": b"PK torn"})
    assert workspace.attention()["path"].tolist() == ["in/cvs.zip"]
    bring({repaired: archive([("1.txt", "Tax")]) if repaired.endswith("zip") else "Tax"})
    assert workspace.attention().empty


def test_a_file_is_given_to_its_owner(workspace, bring):
    files = {"a.csv": "id,name\n1,Anna Nowak\n2,Alfred Poe\n3,Mei Chen", "1.txt": CV, "scan.txt": "Pastry"}
    bring(files)
    listed = workspace.attention().query("path != ''")[["name", "path"]].to_numpy().tolist()
    assert listed == [["Anna Nowak", "1.txt"], ["", "scan.txt"]]
    workspace.people.give_file("1", "1.txt", "2")
    workspace.people.give_file("scan", "scan.txt", "3")
    for _ in range(2):
        anna, al, mei = map(workspace.people.get, "123")
        assert (anna.text, anna.email, anna.files, al.email, mei.text) == ("", "", {}, "al@example.com", "Pastry")
        assert "Payroll" in al.text
        assert workspace.attention()["candidate_id"].tolist() == ["1"]
        bring(files)


@pytest.mark.parametrize(("path", "merged"), [("in/al/cover letter.txt", {}), ("in/al/cv.txt", {"1": "cv"})])
def test_giving_one_file_away_does_not_merge_two_people(workspace, bring, path, merged):
    bring({"a.csv": "id,name\n1,Al Lis\n2,Mei Chen", "in/al/cv.txt": CV, "in/al/cover letter.txt": "Hello"})
    for other, kept in merged.items():
        workspace.people.merge(kept, other)
    workspace.people.give_file("cv", path, "2")
    assert (workspace.corpus.merged, list(workspace.people.get("2").files.values())) == (merged, [path])


def test_a_column_that_is_made_demographic_during_an_import_stays_so(workspace, bring):
    bring({"a.csv": "id,name,Q7\n1,Al Poe,m"}, mappings=Mappings({"Q7": "keep"}))

    def mark(stage, done, total):
        if stage == "Saving":
            workspace.importer.set_column_use("Q7", "demographic")

    bring({"a.csv": "id,name\n2,Mei Chen"}, progress=mark)
    assert workspace.importer.column_uses() == {"Q7": "demographic"}


def test_a_file_that_was_given_away_stays_so_through_the_same_import(workspace, bring):
    files = {"a.csv": "id,name\n17,Al Poe\n18,Mei Chen", "18.txt": "Payroll"}
    bring(files)
    workspace.people.give_file("18", "18.txt", "17")
    bring(files)
    assert [workspace.people.get(key).text for key in ("17", "18")] == ["Payroll", ""]


def test_an_unreadable_file_keeps_its_reason_wherever_it_is_given(workspace, bring):
    bring({"a.csv": "id,name\n1,Al Poe\n2,Mei Chen", "1.pdf": b""})
    for holder, owner in "12", "21":
        workspace.people.give_file(holder, "1.pdf", owner)
        listed = workspace.attention().query("path != ''")[["candidate_id", "reason"]]
        assert listed.to_numpy().tolist() == [[owner, "It is empty."]]


def test_a_column_of_file_names_is_pointed_out_and_mapping_it_ties_them(workspace, bring):
    files = {"a.csv": "Name,Position,Doc\nAl Poe,Clerk,x1.txt", "x1.txt": "Payroll"}
    assert "the column Doc names some of these files" in bring(files).notes[0]
    bring(files, mappings=Mappings({"Doc": "resume_file"}))
    assert (list(names(workspace).values()), workspace.status().needs_attention) == (["Al Poe"], 0)


def test_colour_codes_in_a_short_table_are_dropped(workspace, bring):
    bring({"a.csv": "id,name\n1,\x1b[31mAl Poe\x1b[0m"})
    assert names(workspace) == {"1": "Al Poe"}


# Retention and consent


def test_deleting_a_job_makes_nobody_due(workspace, bring):
    bring({"a.csv": f"{DATED}{OLD}\n1,Al Poe,k,Manager,{date.today()},"})
    workspace.delete_job("k")
    assert workspace.oversight.due(24).empty


@pytest.mark.parametrize(
    ("header", "consent"),
    [("Consent Status", "no"), ("Consent to future roles", "no"), ("SMS consent", ""), ("Consent date", "")],
)
def test_a_consent_column_is_known_by_its_words(workspace, bring, header, consent):
    bring({"a.csv": f"id,name,{header}\n1,Al Poe,no"})
    assert workspace.corpus.all_candidates["consent"].tolist() == [consent]


@pytest.mark.parametrize("job", ["j", "k"])
@pytest.mark.parametrize("today", [{"1.txt": CV}, {"b.csv": "id,name\n1,Al Poe"}])
def test_someone_who_applies_today_is_not_due(workspace, bring, job, today):
    old = {"a.csv": DATED + OLD, "jobs.csv": "job_id,title\nk,Manager"}
    bring(old)
    assert workspace.oversight.due(24)["last_activity"].tolist() == ["2019-01-05"]
    bring(today, job=job)
    bring(old)
    assert workspace.oversight.due(24).empty


def test_an_old_export_does_not_turn_back_an_applications_date(workspace, bring):
    for day in date.today(), "2019-01-05":
        bring({"a.csv": f"job_id,candidate_id,applied on\nj,1,{day}"})
    assert workspace.oversight.due(24).empty


@pytest.mark.parametrize(
    ("imports", "consent"),
    [
        (["1,2026-01-05,no\nj,1,2024-01-05,yes"], "no"),
        (["1,2026-01-05,no", "1,2024-01-05,yes"], "no"),
        (["1,2024-01-05,yes", "2,2026-01-05,no"], "no"),
        (["1,2026-01-05,yes\nj,2,2024-01-05,no"], "yes"),
        (["1,,no\nj,1,,yes"], "no"),
        (["1,,no", "1,2024-01-05,yes"], "no"),
        (["1,,no", "1,,yes"], "yes"),
        (["1,2024-01-05,no\nj,2,2024-01-05,no", "1,2024-01-05,yes\nj,2,2024-01-05,yes"], "yes"),
        (["1,2024-01-05,no\nj,2,2024-01-05,no", "1,2024-01-05,yes"], "no"),
        (["1,,no", "1,,no\nj,1,,yes"], "no"),
        (["1,,no", "1,,yes", "1,,no"], "no"),
        (["1,,yes", "1,,no", "1,,yes"], "no"),
        (["1,2024-01-05,yes", "1,2026-01-05,"], "yes"),
        (["1,2026-01-05,"], "no"),
    ],
)
def test_the_latest_answer_decides_consent(workspace, bring, imports, consent):
    for rows in imports:
        bring({"a.csv": f"job_id,candidate_id,applied on,consent\nj,{rows}"})
    if "2" in names(workspace):
        workspace.people.merge("1", "2")
    assert workspace.corpus.all_candidates["consent"].tolist() == [consent]
