"""However a table is saved or spelled, it gives the same records or a message that names the cause."""

import csv
import io
import json
import tempfile
import unicodedata
from contextlib import suppress
from datetime import date

import pandas as pd
import pytest
import xlwt
from document_files import archive
from hypothesis import given
from hypothesis import strategies as st

from matcher import Mappings, MatcherError, Workspace
from matcher.importer import ImportOptions
from matcher.intake.delivery import Delivery
from matcher.intake.linking.gathering import gather
from matcher.intake.linking.held_records import HeldRecords
from matcher.intake.sources import Source, unpack
from matcher.intake.tables.columns import recognise
from matcher.intake.tables.questions import NeedsAnswerError
from matcher.intake.tables.sheets import read_sheets
from matcher.intake.tables.text_tables import looks_like_table

HEADER = ["Job ID", "Job Title", "Candidate ID", "Full Name", "Resume", "Status", "Date Applied", "City"]
ROWS = [
    ["1", "Księgowa", "007", "Łucja Żółć", "Księgowość, płace; zamknięcie miesiąca", "Hired", "2024-03-15", "Łódź"],
    ["1", "Księgowa", "7", "Anna Nowak", 'Obsługa "Płatnika"\nJęzyk | średni', "Rejected", "2024-04-02", "Gdańsk"],
    ["2", "Analityk", "NA", "Paweł Kość", "Sprzedaż\ti narzędzia, również SQL", "New", "2024-01-28", ""],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows, separator=",", ending="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(rows)
    return text.getvalue().replace("\n", ending)


def workbook(engine, **sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine=engine) as book:
        for name, rows in sheets.items():
            pd.DataFrame([dict(enumerate(row)) for row in rows]).to_excel(
                book, sheet_name=name, header=False, index=False
            )
    return file.getvalue()


def old_workbook(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Report")
    for number, row in enumerate(rows):
        for position, cell in enumerate(row):
            sheet.write(number, position, cell)
    book.save(file)
    return file.getvalue()


def read(content, name="export.csv", **columns):
    source = Source(name, content if isinstance(content, bytes) else content.encode(), named=True)
    return gather(Delivery(sheets=read_sheets(source, Mappings(columns))).contents(Mappings(columns)), HeldRecords())


def contents_of(table, **mappings):
    sheets = read_sheets(Source("a.csv", table.encode(), named=True), Mappings())
    return Delivery(sheets=sheets).contents(Mappings(**mappings))


def rows_of(table, **mappings):
    return contents_of(table, **mappings).tables[0].rows


def records(batch):
    return batch.jobs, batch.candidates, batch.applications


CLEAN = records(read(delimited([HEADER, *ROWS])))
MARKUP = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in [HEADER, *ROWS])
FORMATS = {
    "a.tsv": delimited([HEADER, *ROWS], "\t"),
    "unicode.txt": delimited([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "mac.csv": unicodedata.normalize("NFD", delimited([HEADER, *ROWS])),
    "pasted.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:], ["Total: 3"]]),
    "a.xlsx": workbook("openpyxl", Cover=[["Our hiring"]], Data=[["Report"], [], HEADER, *ROWS]),
    "typed.xlsx": workbook(
        "openpyxl", Data=[HEADER, *([int(row[0]), *row[1:6], date.fromisoformat(row[6]), row[7]] for row in ROWS)]
    ),
    "a.xls": old_workbook([HEADER, *ROWS]),
    "web.xls": f"<table>{MARKUP}</table>",
    "framed.xls": f"<table><tr><td><table>{MARKUP}</table></td></tr></table><![",
    "a.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"count": 3, "results": RECORDS}),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "a.zip": archive([("inner/a.csv", delimited([HEADER, *ROWS]))]),
}


def test_the_clean_table_is_read_as_written():
    jobs, people, applications = CLEAN
    assert jobs == {"1": {"title": "Księgowa"}, "2": {"title": "Analityk"}}
    assert {key: person.resumes[0].content for key, person in people.items()} == {row[2]: row[4] for row in ROWS}
    assert list(people) == ["007", "7", "NA"]
    expected = {"outcome": "positive", "reached": "Hired", "applied_on": "2024-03-15", "keep:City": "Łódź"}
    assert applications["1", "007"] == expected


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_records(tmp_path, write, name):
    importer = Workspace(tmp_path / "home").importer
    delivery = importer.read(unpack([(name, write(name, FORMATS[name]).read_bytes())]))
    assert records(gather(delivery.contents(Mappings()), HeldRecords())) == CLEAN


def test_ods_gives_the_same_records():
    rows = [HEADER, *([" ".join(cell.split()) for cell in row] for row in ROWS)]  # its writer drops tabs
    assert records(read(workbook("odf", Data=rows), "a.ods")) == records(read(delimited(rows)))


@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    titles=st.lists(st.sampled_from(["", "sep=;", "Candidates, March; all", '5" report', "Status"]), max_size=4),
    spelling=st.sampled_from([str.upper, str.lower, lambda header: f" {header.replace(' ', '_')} "]),
    gap=st.integers(0, 3),
    order=st.permutations(range(len(HEADER))),
)
def test_any_way_of_saving_gives_the_same_records(separator, encoding, ending, quoting, titles, spelling, gap, order):
    rows = [[*map(spelling, HEADER[:-1]), "City"], *ROWS[:gap], [""] * len(HEADER), *ROWS[gap:]]
    table = delimited([[row[position] for position in order] for row in rows], separator, ending, quoting)
    assert records(read(ending.join([*titles, table]).encode(encoding))) == CLEAN


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Łukasz Wiśniewski", "cp1250"), ("Józef Bąk", "cp1250"), ("Zoë Müller", "cp1252"), ("José Peña", "cp1252")],
)
def test_a_few_accented_letters_are_enough_to_tell_the_encoding(name, encoding):
    batch = read(f"id;name;job;stage\n1;{name};Tester;Hired\n2;Anna Lis;Tester;New".encode(encoding))
    assert batch.candidates["1"].fields["name"] == name


@st.composite
def damaged_files(draw):
    name = draw(st.sampled_from([name for name in FORMATS if not name.endswith((".txt", ".zip"))]))
    whole = FORMATS[name] if isinstance(FORMATS[name], bytes) else FORMATS[name].encode()
    start = draw(st.integers(0, len(whole)))
    end = draw(st.sampled_from([start, start + 1, start + 9, len(whole)]))
    return name, draw(
        st.binary(max_size=80) | st.binary(max_size=9).map(lambda junk: whole[:start] + junk + whole[end:])
    )


@given(damaged_files())
def test_any_bytes_are_imported_or_refused_with_nothing_changed(file):
    with tempfile.TemporaryDirectory() as home:
        workspace, report = Workspace(home), None
        with suppress(MatcherError):
            report = workspace.importer.store(workspace.importer.read(unpack([file])), ImportOptions())
        people = report.counts["candidates"].total() if report else 0
        assert (workspace.corpus.revision, len(workspace.corpus.all_candidates)) == (int(bool(report)), people)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "a.csv is empty"),
        ("a.csv", "job_id,candidate_id\n", "header but no rows"),
        ("a.csv", "colour,size\nred,4", "no column that is known"),
        ("a.csv", "job_id,candidate_id\n1,2\n1,3,4", "row 3 has 3 cells"),
        ("a.csv", "job_id,candidate_id,resume\n1,2,two\nlines", "row 3 ends before its candidate_id"),
        ("a.csv", 'job_id,candidate_id,resume\n1,2,"open\n1,3,x', "row 2 has a stray double quote"),
        ("a.csv", "job_id,candidate_id,label\n1,,positive", "row 2 has no candidate_id"),
        ("a.csv", "job_id,candidate_id,label\n,1,positive", "row 2 has no job_id"),
        ("a.csv", "candidate_id,resume,label\n1,SQL,positive", "no job_id column"),
        ("a.csv", "job_id,candidate_id\n1,2".encode("utf-16")[:-1], "a.csv is"),
        ("a.xlsx", FORMATS["a.xlsx"][:900], "damaged"),
        ("a.json", '[{"job_id": 1},]', "not valid JSON"),
        ("a.json", "[1, 2]", "list of objects"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_an_unusable_table_is_refused_with_its_cause(name, content, message):
    with pytest.raises(MatcherError, match=message):
        read(content, name)


def dates_of(cells, **columns):
    rows = [["job_id", "candidate_id", "Applied"], *(["1", number, cell] for number, cell in enumerate(cells))]
    return [application.get("applied_on") for application in read(delimited(rows), **columns).applications.values()]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-15T09:30:00Z", "2024/04/02 10:11:12"],
        ["15.03.2024", "02.04.2024 r."],
        ["15/03/2024", "Tue 2/4/24"],
        ["03/15/2024 9:30 AM", "4/2/2024"],
        ["15 03 2024", "02 04 2024"],
        ["March 15, 2024", "2-Apr-2024"],
        ["15 marca 2024", "2 kwi 2024"],
        ["45366", "45384.5"],
    ],
)
def test_dates_are_read_in_any_spelling(cells):
    assert dates_of([*cells, "", "-"]) == ["2024-03-15", "2024-04-02", None, None]


def test_the_order_of_day_and_month_is_asked_about():
    with pytest.raises(NeedsAnswerError, match="row 2: the date '02/04/2024' in column Applied"):
        dates_of(["02/04/2024"])
    assert dates_of(["02/04/2024"], Applied="applied_on_day_first") == ["2024-04-02"]
    assert dates_of(["02/04/2024"], Applied="applied_on_month_first") == ["2024-02-04"]


@pytest.mark.parametrize(
    ("headers", "roles"),
    [
        ("id,title,description,status", "job_id,job_title,job_description,other"),
        ("job_id,name,description,status", "job_id,job_title,job_description,other"),
        ("id,name,text", "candidate_id,candidate_name,candidate_resume"),
        ("id,name,email,description", "candidate_id,candidate_name,email,other"),
        ("Imię,Nazwisko,E-mail,Rekrutacja,Etap,Płeć", "first_name,last_name,email,job_title,stage,demographic"),
        ("Posting Title,Position,Candidate", "job_title,other,candidate_name"),
        ("email,candidateBirthDate,Age (years),Manager,PESEL", "email,demographic,demographic,other,ignore"),
    ],
)
def test_columns_are_recognised(headers, roles):
    assert recognise(headers.split(","), {}) == roles.split(",")


def test_two_columns_for_one_role_are_asked_about():
    table = "Candidate Id,Candidate ID,Email\nzcrm_1,ZR_1,a@example.com"
    with pytest.raises(NeedsAnswerError, match="'Candidate Id' and 'Candidate ID'"):
        read(table)
    assert list(read(table, **{"Candidate ID": "candidate_id"}).candidates) == ["ZR_1"]


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("Name,Surname\nAnna,Nowak\nJan Kos,Kos\n,Lis", ["Anna Nowak", "Jan Kos", "Lis"]),
        ("First name,Last name\nAnna,Nowak\nCher,", ["Anna Nowak", "Cher"]),
        ("Name,Job\nAnna K.,QA\nAnna M.,QA\nPerson 1,QA\nPerson 2,QA", ["Anna K.", "Anna M.", "Person 1", "Person 2"]),
        ("Name,Job\nAnna Nowak,QA\nNOWAK Anna,Dev", ["NOWAK Anna"]),
        ("Name,Email\nAnna Nowak,hr@agency.com\nJan Kos,hr@agency.com", ["Anna Nowak", "Jan Kos"]),
        ("Name,Email,CV\nJan Kos,n/a,SQL\nJan Kos,n/a,Java", ["Jan Kos", "Jan Kos"]),
        ("Name,Email,City\nSumit Rao,s@example.com,", ["Sumit Rao"]),
        ('[{"name": "Jan \\ud83d", "email": "j@example.com"}]', ["Jan ?"]),
    ],
)
def test_each_person_is_one_candidate_where_there_are_no_ids(table, names):
    batch = read(table, "a.json" if table.startswith("[") else "a.csv")
    assert [person.fields["name"] for person in batch.candidates.values()] == names


@pytest.mark.parametrize(("second", "is_theirs"), [("2,Jan Kos", True), ("1,Jan Kos", True), ("1,Ewa Lis", False)])
def test_a_bare_id_is_the_persons_unless_two_people_share_one(second, is_theirs):
    assert ("1" in read(f"ID,Name,Job\n1,Jan Kos,QA\n{second},Dev").candidates) == is_theirs


def test_derived_ids_do_not_depend_on_the_order_of_rows():
    header, *rows = ([row[1], row[3], row[4]] for row in [HEADER, *ROWS])
    assert records(read(delimited([header, *rows]))) == records(read(delimited([header, *reversed(rows)])))


@pytest.mark.parametrize(
    ("cells", "field"),
    [
        (["a.pdf", "b.pages", "sent by post"], "resume_file"),
        (["https://ats.example/files/7"], "resume_file"),
        (["Payroll", "Welding"], "resume"),
        (["Payroll, as in cv.pdf", "Ten years of payroll and tax in a firm of three hundred"], "resume"),
    ],
)
def test_a_cv_column_holds_either_files_or_text(cells, field):
    people = read(delimited([["id", "CV"], *enumerate(cells)])).candidates
    found = {"resume_file": [], "resume": []}
    for person in people.values():
        found["resume_file"] += person.file_names
        found["resume"] += [resume.content for resume in person.resumes]
    assert found == {"resume_file": [], "resume": []} | {field: cells}


def test_a_stage_column_that_is_not_recognised_is_pointed_out():
    assert read("job_id,candidate_id,Step\n1,a,Hired").notes[0].endswith("map it: Step.")


@pytest.mark.parametrize("filler", ["n/a", "now", "99/99/9999", "00/00/0000", "2024-02-31"])
def test_an_unreadable_date_is_left_empty_with_a_note(filler):
    contents = contents_of(f"job_id,candidate_id,Applied\n1,a,03/15/2024\n1,b,{filler}\n1,c,04/02/2024")
    assert contents.tables[0].rows["applied_on"].tolist() == ["2024-03-15", "", "2024-04-02"]
    assert f"'{filler}' (row 3)" in contents.notes[0]


@pytest.mark.parametrize(
    "table",
    [
        "Name,Post,Step,Via\nIda,Cook,Met,Web\nJon,Cook,Applied,Email\nKai,Cook,Met,Web",
        "Name,Post,Step,Via\nIda,Cook,Applied,Email\nJon,Baker,Met,Web\nKai,Waiter,Left,Fair",
        "Report for May\nName,Post,Step,Via\nIda,Cook,Met,Web\nJon,Cook,Applied,Email\nKai,Cook,Met,Web",
        "Report,May,By,HR\nName,Email,Post,Via\nIda,,Cook,Web\nJon,,Cook,Web\nKai,,Cook,Web",
        "Report, May\nBy HR\nDraft\nName;Post\nIda;Cook\nJon;Cook\nKai;Cook",
        '"Report\nName,Email\nIda,\nJon,\nKai,',
    ],
)
def test_the_header_is_told_from_titles_and_from_data(table):
    assert rows_of(table)["candidate_name"].tolist() == ["Ida", "Jon", "Kai"]


def test_rows_above_the_header_that_could_be_data_are_pointed_out():
    assert "row 2 was taken as the header" in contents_of("Ida,Cook\nName,Job\nJon,Cook").notes[0]
    assert contents_of("Report\nName,Job\nJon,Cook").notes == []


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("Ida,QA,10,1\nTotal,,10,1", ["Ida"]),
        ('Ida,QA,10,1\n,Razem:,"1 200,50 zł",1\nAverage,,5,1\nExported on Monday,,,', ["Ida"]),
        ("Ida,QA,10,1\nSubtotal,,10,1\nJon,QA,10,1", ["Ida", "Jon"]),
        ("Suma,,10,1\nIda,QA,10,1", ["Suma", "Ida"]),
        ("Ida,QA,10,1\nSuma,QA,10,", ["Ida", "Suma"]),
    ],
)
def test_totals_are_not_people(lines, names):
    assert rows_of(f"Name,Job,Pay,Grade\n{lines}")["candidate_name"].tolist() == names


@pytest.mark.parametrize("cells", [["Yes", "No", ""], ["TAK", "nie", "by post"], ["1", "0"], ["Attached"]])
@pytest.mark.parametrize("header", ["Resume", "Attachment"])
def test_a_column_of_flags_holds_no_resumes(header, cells):
    rows = rows_of(
        delimited([["id", "name", header, "CV"], *([n, "Ida", cell, "Baker"] for n, cell in enumerate(cells))])
    )
    assert rows[f"keep:{header}"].tolist() == cells
    assert set(rows["candidate_resume"]) == {"Baker"}


@pytest.mark.parametrize("headers", ["Phone,Mobile", "Phone,Phone", "Telefon,telefon"])
def test_one_of_several_phone_columns_is_taken(headers):
    assert rows_of(f"Name,{headers}\nIda,'+48 600 100 200,555\nJon,n/a,556")["phone"].tolist() == [
        "+48 600 100 200",
        "",
    ]


def test_consent_is_read_in_several_languages():
    answers = {"I agree": "yes", "WYRAŻAM ZGODĘ": "yes", "Ich stimme zu": "yes", "✓": "yes", "": "", "-": "", "n/a": ""}
    answers |= dict.fromkeys(["Nie wyrażam zgody", "Opted out", "Withdrawn", "I don't agree", "Widerrufen"], "no")
    rows = rows_of(delimited([["name", "consent"], *(["Ida", cell] for cell in answers)]))
    assert rows["consent"].tolist() == list(answers.values())


@pytest.mark.parametrize(
    "header",
    [
        *["Ethnic origin", "Pregnant", "Disabled?", "Candidate DOB", "Geschlecht", "Geburtsjahr", "Schwerbehinderung"],
        *["Grupa wiekowa", "Date de naissance", "Estado civil", "Nazionalità", "Leeftijd", "Дата рождения", "age_2024"],
    ],
)
def test_demographic_headers_are_recognised(header):
    assert f"demographic:{header}" in rows_of(f"Name,{header}\nIda,x")


def test_only_plainly_harmless_columns_are_filters_unasked():
    headers = ["Name", "Office", "Źródło", "Hiring manager", "Language", "Folgender Termin", "Alternative", "Trace ID"]
    assert recognise(headers, {}) == ["candidate_name", "keep", "keep", *["other"] * 5]


def test_columns_with_one_header_are_both_kept():
    person = read("id,name,Skill,Skill\n1,Jan Kos,SQL,Java").candidates["1"].fields
    assert (person["keep:Skill"], person["keep:Skill (4)"]) == ("SQL", "Java")


@pytest.mark.parametrize(
    ("content", "is_table"),
    [
        ("Imię\tNazwisko\tStanowisko\r\nJan\tKos\tTester\r\n".encode("utf-16"), True),
        (b"job_id;candidate_id\n1;2", True),
        (b"Jan Kos\nName\tEmail\nJan\tj@example.com\nTen years of testing", False),
        (b"Name: Jan Kos, Position: Tester\nSQL, Java", False),
    ],
)
def test_a_text_file_is_told_from_a_cv(content, is_table):
    assert looks_like_table(Source("a.txt", content), Mappings()) == is_table


@pytest.mark.parametrize("resume", ["race, gender, sex, age, disability, veteran", "Skills:\nmail, file, job, status"])
def test_a_resume_that_lists_header_words_is_not_taken_for_the_header(tmp_path, write, resume):
    workspace = Workspace(tmp_path / "home")
    workspace.import_files(write("people.csv", f'candidate_id,resume\n1,Baker\n2,"{resume}"\n3,Cook\n'))
    assert workspace.corpus.all_candidates.index.tolist() == ["1", "2", "3"]
