"""Drawing requirements from adverts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcher.criteria.requirements import LONGEST, MOST, draw_requirements
from matcher.criteria.terms import Terms

TERMS = Terms.load(None)
ADVERTS = {
    "english": (
        """Backend Developer

We are a maker of tide gauges with 30 years of experience.

Responsibilities
- Build services in Go

Requirements:
- 3+ years of Java or Kotlin
- A degree in engineering, ideally in electronics
- Calm under pressure
- Docker is a plus

Nice to have
- Terraform

What we offer
- English lessons
- Salary of £60,000""",
        ["3+ years of Java or Kotlin", "A degree in engineering", "Calm under pressure"],
        ["ideally in electronics", "Docker is a plus", "Terraform"],
    ),
    "polish": (
        """Księgowa

Wymagania:
• znajomość Excela,
• min. 2 lata doświadczenia w księgowości,
Mile widziane:
• język niemiecki
Oferujemy:
• kurs angielskiego
Wyrażam zgodę na przetwarzanie danych osobowych.""",
        ["znajomość Excela", "min. 2 lata doświadczenia w księgowości"],
        ["język niemiecki"],
    ),
    "german": (
        "Tester\n\nIhr Profil\nErfahrung mit Selenium\nWünschenswert\nJira\nWir bieten\nScrum-Schulungen",
        ["Erfahrung mit Selenium"],
        ["Jira"],
    ),
    "prose": (
        "Driver\n\nOur client bakes bread. You must have a forklift licence. Knowledge of food safety is desirable. "
        "No experience of baking is needed. Please send your CV.",
        ["a forklift licence"],
        ["Knowledge of food safety is desirable"],
    ),
    "lost line breaks": (
        "Analityk\n\nWymagania:Znajomość JavaScriptPrawo jazdyumiejętność negocjacjiOferujemy:Owoce w biurze",
        ["Znajomość JavaScript", "Prawo jazdy", "umiejętność negocjacji"],
        [],
    ),
    "wrapped lines": (
        "Clerk\n\nRequirements\nExperience of reconciling supplier statements and chasing overdue\ninvoices by phone",
        ["Experience of reconciling supplier statements and chasing overdue\ninvoices by phone"],
        [],
    ),
    "only duties": ("Gardener\n\nDuties:\n- Prune the roses", [], ["Prune the roses"]),
    "only a title": ("Gardener\n\nCome along!", [], ["Gardener"]),
    "empty": ("", [], []),
}


@pytest.mark.parametrize(("advert", "musts", "wishes"), ADVERTS.values(), ids=ADVERTS)
def test_requirements_are_drawn(advert, musts, wishes):
    drawn = draw_requirements(advert, TERMS)
    assert [requirement.text for requirement in drawn if requirement.must] == musts
    assert [requirement.text for requirement in drawn if not requirement.must] == wishes


def test_a_long_list_keeps_its_named_skills():
    virtues = "\n".join(f"- Patience of grade {number}" for number in range(20))
    drawn = draw_requirements(f"Clerk\n\nRequirements\n{virtues}\n- Excel\n- Excel", TERMS)
    assert len(drawn) == MOST
    assert [requirement.text for requirement in drawn].count("Excel") == 1


LINES = [line for advert, _, _ in ADVERTS.values() for line in advert.splitlines(keepends=True)]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=8), max_size=40).map("".join))
def test_requirements_are_few_short_and_verbatim(advert):
    drawn = draw_requirements(advert, TERMS)
    assert len(drawn) <= MOST
    assert all(0 < len(requirement.text) <= LONGEST and requirement.text in advert for requirement in drawn)


@pytest.mark.parametrize("heading", ["What we need", "Sounds like you"])
def test_the_duties_end_at_the_next_heading(heading):
    advert = f"Analyst\n\nWhat you will do\n\n- Write reports\n\n{heading}\n\n- Solid working knowledge of SQL"
    assert [(each.text, each.must) for each in draw_requirements(advert, Terms.load())] == [
        ("Solid working knowledge of SQL", True)
    ]
