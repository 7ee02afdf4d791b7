"""Redaction removes who a person is, keeps what they can do, and leaves no trace of what it removed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matcher.intake.cleaning import tidy
from matcher.intake.redaction import find_emails, find_name, name_key, redact

BODY = """Senior Data Engineer

Summary
Will mark ten years in data this May. Wrote grant bids and cut the bill for Apache Kafka by 40%.

Experience
Booking.com, Jan 2019 - 03.2021
- Built services in Ruby on Rails and models in Julia, released through Jenkins.
- Moved Wells Fargo and Johnson & Johnson to single sign-on under ISO 27001.

Skills
Ruby, Jenkins, Swift, Ada, Pascal, ASP.NET, Node.js, socket.io
GitHub
Polish (native), English (C1)"""

NAMES = [
    "Anna Kowalska",
    "PAWEŁ ŻÓŁTOWSKI",
    "Kowalski, Jan",
    "Anna Maria Nowak-Jeziorańska",
    "Maarten van der Berg",
    "Siobhán O'Brien",
    "John F. Smith Jr.",
    "José García de la Cruz",
    "Xolani Dlamini",
    "Ruby Jenkins",
    "Julia Swift",
    "Will Grant",
    "Mark Johnson",
    "May Wells",
    "Ada Kafka",
    "Олена Шевченко",
]
DETAILS = [
    "a.k+jobs@example.com",
    "E-mail: someone@mail.example.co.uk",
    "someone [at] example [dot] com",
    "✉ someone@example.com",
    "+48 601 234 567",
    "(+48) 601-234-567",
    "tel. kom. 601234567",
    "601 234 567",
    "600 100 000",
    "22 123 45 67",
    "(415) 555-0132 ext. 12",
    "415.555.0132 (mobile)",
    "+44 (0)20 7946 0958",
    "07700 900123",
    "Téléphone : 06 12 34 56 78",
    "Telefon: 030 / 1234567",
    "T: 555-0132",
    "https://www.linkedin.com/in/someone-123/",
    "LinkedIn: linkedin.com/in/someone",
    "github.com/someone",
    "GitHub: @someone",
    "Skype: some.one",
    "someone.github.io",
    "Portfolio: pixelgarden.dev",
    "www.pixelgarden.pl",
    "ul. Długa 5/12, 00-238 Warszawa",
    "al. Jana Pawła II 27 m. 4, 05-500 Piaseczno",
    "Adres: Polna 3, 62-020 Swarzędz",
    "221B Baker Street, London NW1 6XE",
    "1600 N. Elm Ave, Apt 4, Springfield, IL 62704",
    "Austin, TX 78701",
    "Hauptstraße 12, 10115 Berlin",
    "12 rue de la Paix, 75002 Paris",
    "Calle Mayor 7, 28013 Madrid",
    "Str. Lalelelor nr. 4, bl. 2, ap. 7, Brașov",
    "Date of birth: 12/03/1990",
    "DOB 1990-03-12",
    "Born on March 12th, 1990 in Leeds, England",
    "Data urodzenia: 12 marca 1990 r.",
    "ur. 12.03.1990 w Radomiu",
    "Urodzona 3 maja 1985 roku w Łodzi",
    "Geburtsdatum: 12. März 1990",
    "Née le 12 mars 1990 à Lyon",
    "Fecha de nacimiento: 12 de marzo de 1990",
    "Data nașterii: 12.03.1990",
    "Place of birth: Lagos, Nigeria",
    "Age: 34",
    "58 years old",
    "Wiek: 42 lata",
    "PESEL: 90031212345",
    "90031212345",
    "SSN 123-45-6789",
    "National Insurance number: QQ 12 34 56 C",
    "Dowód osobisty: ABC 123456",
    "DNI: 12345678Z",
    "Gender: Female",
    "Sex: M",
    "Płeć: mężczyzna",
    "Pronouns: they/them",
    "(she/her)",
    "Marital status: married, two children",
    "Married with 2 children",
    "Stan cywilny: wolna",
    "Żonaty, dwoje dzieci",
    "Children: 2",
    "Familienstand: ledig",
    "Nationality: Polish and British",
    "Nationality: Samoan",
    "Obywatelstwo polskie",
    "US citizen",
    "British national",
    "Cetățenie: română",
]
LAYOUTS = [
    "Contact\nEmail\nsomeone@example.com\nPhone\n5550132",
    "Dane osobowe:\nData urodzenia\n12.03.1990\nNarodowość\npolska",
    "Address:\n42 Coral Ridge Drive\nSuva, Western",
    "Kraków · someone@example.com",
    "London, UK",
    "LinkedIn | GitHub | Portfolio",
    "You can reach me at someone@example.com or on +48 601 234 567.",
    "I am married with two children.",
    "Mam 34 lata.",
    "Title: Mrs",
    "Phone: 601 234 567 Email: someone@example.com Nationality: Polish",
]

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@pytest.mark.parametrize("detail", DETAILS + LAYOUTS)
def test_a_personal_line_leaves_no_trace(detail: str) -> None:
    assert redact(f"{detail}\n{BODY}") == BODY


@pytest.mark.parametrize("detail", [detail for detail in DETAILS if detail != "600 100 000"])
def test_personal_details_go_from_the_end_too(detail: str) -> None:
    assert redact(f"{BODY}\n\n{detail}") == BODY


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("column", ["same", "", "Someone Else"])
def test_the_name_goes_whatever_the_column_says(name: str, column: str) -> None:
    assert redact(f"{name}\n{BODY}", name if column == "same" else column) == BODY


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Paweł Kowalski", "Referencje dla Pawła Kowalskiego w załączeniu", "Referencje dla w załączeniu"),
        ("Anna Kowalska", "Nagrodę przyznano Annie za wyniki", "Nagrodę przyznano za wyniki"),
        ("Marta Zając", "Opinia o Pani Marcie Zając", "Opinia o"),
        ("Łukasz Żak", "Report by LUKASZ ZAK and lukasz_zak", "Report by and"),
        ("Jürgen Müller", "Thesis by Juergen Mueller", "Thesis by"),
        ("Anna Kowalska", "Kowalska, A. (2020). Graph search", "(2020). Graph search"),
        ("Anna Kowalska", "Edited by A. M. Kowalska-Nowak in 2020", "Edited by in 2020"),
        ("Anna Kowalska", "Wrote annakowalska.pl in Django", "Wrote in Django"),
        ("Anna Kowalska", "Anna's team doubled sales", "team doubled sales"),
        ("Jan van Dijk", "Led by Mr van Dijk since Jan 2020", "Led by since Jan 2020"),
        ("Ruby Baker", "Ruby has led teams that use Ruby", "has led teams that use Ruby"),
        ("Will Cook", "Praise for Mr. Cook, Head Cook", "Praise for, Head Cook"),
        ("Sukarno", "Designed by Sukarno in 2020", "Designed by in 2020"),
        ("王小明", "我是王小明工程师", "我是 工程师"),
        ("user_17", "Posted by user_17 for each user", "Posted by for each user"),
        ("Ewa Nowak", "Zespół Ewy Nowak z d. Lis w Acme", "Zespół w Acme"),
        ("Will Smith", "Kind regards,\nWill", "Kind regards,"),
        ("", "Coder. Home: 12 High Street, York. Age 34. Knows SQL.", "Coder. Knows SQL."),
        ("", "I am a 34-year-old female engineer and mother of two.", "I am a engineer."),
        ("", "Coder someone@example.com 601234567 SQL", "Coder SQL"),
        ("", "Accountant | someone@example.com | Remote", "Accountant | Remote"),
        ("", "Sales lead (someone@example.com), 2020", "Sales lead, 2020"),
        ("", "Ran payroll. Gender: female. Knows SAP.", "Ran payroll. Knows SAP."),
        ("", "Acme, 12 High Street, Leeds, Senior Analyst", "Acme, Senior Analyst"),
    ],
)
def test_a_detail_goes_from_inside_a_line(name: str, text: str, expected: str) -> None:
    assert redact(f"Experience\n{text}", name) == f"Experience\n{expected}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Julia Nowak", "Julia is a language that I use daily"),
        ("Ruby Smith", "Ruby"),
        ("Bill Baker", "Baker, then Bill of Materials clerk"),
        ("Jan Maj", "Jan 2019 – Maj 2020, od maja 2021"),
        ("Marek Lis", "Budowanie marki i lista klientów"),
        ("Anna Price", "Price lists and price analysis"),
        ("", "2015-2019, 01.2019 - 03.2020, 01/02/2019-03/04/2020, 2019 2020 2021"),
        ("José de la Cruz", "De la idee până la lansare"),
        ("", "Narzędzia (m.in. Excel)"),
        ("", "GitLab\nCI/CD"),
        ("", "Ran the birthday ball in 2005"),
        ("", "Filed forms with US Citizenship and Immigration Services"),
        ("", "06-2013 08-2014"),
        ("", "15 years of experience. Mam 20 lat doświadczenia."),
        ("", "Python 3.11.7, Windows 10.0.19045, ISO 9001:2015, IEC 61508-3, RFC 2616"),
        ("", "Budget of $1,250,000, 120 500 250 PLN and +15 000 000 views"),
        ("", "Obsługa 250 300 120 rekordów"),
        ("", "Wall Street analyst, 2015 Wall Street Journal award"),
        ("", "IP address: 192.168.100.200"),
        ("", "Networks of 10-100 Mbps"),
        ("", "A book on the age of sail"),
        ("", "Taught children 3-5 years old and cared for 6 children"),
        ("", "Reported on the gender pay gap and on citizenship law"),
        ("", "MS Office, Pan-European sales"),
        ("", "Engineer @ Booking.com, using @Transactional and ASP.NET/C#"),
        ("", "Email marketing, mobile apps, phone support"),
        ("", "GitHub: Actions, Pages"),
        ("", "Company name: Acme"),
        ("", "Samodzielna obsługa kasy, dokumentacja księgowa. Działam szybko i wysyłam raporty."),
    ],
)
def test_content_survives(name: str, text: str) -> None:
    assert redact(f"Experience\n{text}", name) == f"Experience\n{text}"


@pytest.mark.parametrize(
    "headline", ["Ruby | Python | Go", "Developer\nRuby", "Acme, London", "ISO 27001 | ITIL 4", "MS"]
)
def test_content_survives_among_the_contact_details(headline: str) -> None:
    assert redact(f"Ruby Smith\n{headline}\nsomeone@example.com", "Ruby Smith") == headline


def test_an_employer_that_shares_the_surname_is_not_the_name() -> None:
    assert redact("Wells Fargo teller since 2020", "May Wells") == "Wells Fargo teller since 2020"


@pytest.mark.parametrize("name", ["???", "12345", "-", "X", "李", "(", "a" * 5000])
def test_the_rest_is_redacted_when_the_name_cannot_be_split(name: str) -> None:
    assert redact(f"someone@example.com | +48 601 234 567\n{BODY}", name) == BODY


@pytest.mark.parametrize(
    ("feminine", "masculine"),
    [
        ("Starsza programistka Java", "Starszy programista Java"),
        ("Pracowałam jako analityczka i zaczęłam studia", "Pracowałem jako analityk i zacząłem studia"),
        ("Jestem doświadczoną testerką", "Jestem doświadczonym testerem"),
        ("GŁÓWNA KSIĘGOWA", "GŁÓWNY KSIĘGOWY"),
        ("Byłam odpowiedzialna za budżet", "Byłem odpowiedzialny za budżet"),
        ("Chciałabym się rozwijać", "Chciałbym się rozwijać"),
    ],
)
def test_polish_forms_do_not_tell_the_gender(feminine: str, masculine: str) -> None:
    assert redact(feminine) == redact(masculine) == masculine


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("ANNA KOWALSKA", "Anna Kowalska"),
        ("ANNA\nKOWALSKA", "Anna Kowalska"),
        ("Curriculum Vitae\nMAARTEN VAN DER BERG", "Maarten van der Berg"),
        ("CV – Ms Fiona McDonald, MBA", "Fiona McDonald"),
        ("Senior Accountant\nPiotr Nowak | Kraków", "Piotr Nowak"),
        ("Anna Kowalska Senior Accountant with ten years in audit", "Anna Kowalska"),
        ("Imię: Zenobia\nNazwisko: Gil", "Zenobia Gil"),
        ("Profile\nName: Thandi Mokoena", "Thandi Mokoena"),
        ("t.mokoena.thandi@example.com\nSkills\nSQL\nThandi Mokoena", "Thandi Mokoena"),
        ("王小明\nsomeone@example.com", "王小明"),
        ("Senior Accountant", ""),
        ("Curriculum Vitae", ""),
        ("Machine Learning", ""),
        ("Główna Księgowa", ""),
        ("Ruby on Rails", ""),
        ("New York", ""),
        ("", ""),
    ],
)
def test_find_name(top: str, expected: str) -> None:
    assert find_name(f"{top}\n{BODY}") == expected


def test_find_emails_gives_each_once_in_order() -> None:
    text = "Write to Zed@Example.com, or (abe@mail.example.org).\nzed@example.com @handle react@18.2"
    assert find_emails(text) == ["zed@example.com", "abe@mail.example.org"]


@pytest.mark.parametrize("name", ["KOWALSKA, Anna", "anna_kowalska", "Dr Anna M. Kowalska", "Ánna-Kowalska 2"])
def test_name_key_ignores_order_case_and_punctuation(name: str) -> None:
    assert name_key(name) == {"anna", "kowalska"}


@seeded
@given(
    name=st.sampled_from(NAMES),
    title=st.sampled_from(["", "Mr ", "Ms. ", "Pani ", "Herr ", "Name: "]),
    details=st.lists(st.sampled_from(DETAILS), max_size=6),
    separator=st.sampled_from(["\n", "\n\n", " | ", " · "]),
    has_column=st.booleans(),
)
def test_identity_never_changes_the_output(
    name: str, title: str, details: list[str], separator: str, has_column: bool
) -> None:
    resume = f"{separator.join([title + name, *details])}\n\n{BODY}\n\n{name}"
    assert redact(resume, name if has_column else "") == BODY


@seeded
@given(st.lists(st.sampled_from(DETAILS + BODY.splitlines()), max_size=12), st.sampled_from(NAMES))
def test_redacting_twice_changes_nothing_more(lines: list[str], name: str) -> None:
    once = redact(tidy("\n".join([name, *lines])), name)
    assert redact(once, name) == once


@seeded
@given(st.lists(st.text(max_size=8) | st.sampled_from(DETAILS + NAMES + list(" \n|,:()"))).map("".join), st.text())
def test_any_text_gives_tidy_text(text: str, name: str) -> None:
    redacted = redact(tidy(text), name)
    assert redacted == tidy(redacted)
    assert find_emails(redacted) == []


@pytest.mark.parametrize("unit", ["a", "1 ", "a.", "a@", "Anna ", "| ", "12 High ", "born ", "ul. A", "tel: "])
def test_a_very_long_line_is_read_to_its_end(unit: str) -> None:
    assert "example" not in redact(f"{unit * (20_000 // len(unit))} someone@example.com", "Anna Kowalska")
