"""Quoting the passage that supports a requirement."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcher.criteria.evidence import LONGEST_QUOTE, EvidenceFinder
from matcher.criteria.requirements import Requirement
from matcher.criteria.terms import Terms

TERMS = Terms.load(None)
CASES = [
    ("Good knowledge of Java", "Piszę w Javie.", "exact", ["Javie"]),
    ("Znajomość języka angielskiego", "Fluent English", "exact", ["English"]),
    ("Java or Kotlin", "Apps in Kotlin", "exact", ["Kotlin"]),
    ("Java, Scala lub Kotlin", "Apps in Java", "exact", ["Java"]),
    ("Java and Kotlin", "Apps in Kotlin", "related", ["Kotlin"]),
    ("German and English", "Deutsch\nEnglisch", "exact", ["Deutsch", "Englisch"]),
    ("SQL and Java or Go", "Java and Go", "related", ["Java", "Go"]),
    ("Message brokers such as Kafka, RabbitMQ", "Ran RabbitMQ", "exact", ["RabbitMQ"]),
    ("Java architect", "Learned Java", "related", ["Java"]),
    ("Experience with HPLC", "Calibrated HPLC columns", "exact", ["HPLC"]),
    ("wound care", "Gave wound care at home", "exact", ["wound care"]),
    ("сварка", "Сварка труб", "exact", ["Сварка"]),
    ("Reconciling supplier invoices", "Reconciled the invoices", "related", ["Reconciled", "invoices"]),
    ("Java", "JavaScript", "none", []),
    ("Java", "No experience with Java", "none", []),
    ("Java", "I have never used Scala or Java", "none", []),
    ("Java", "Nie znam Javy", "none", []),
    ("German", "German: none", "none", []),
    ("Java", "No experience with Scala, but five years of Java", "exact", ["Java"]),
    ("Strong experience and knowledge of beekeeping", "Strong experience and knowledge of tiling", "none", []),
    ("Planning of hospital kitchens", "Planning weddings", "none", []),
    ("", "Anything", "none", []),
]


def find(requirement, resume):
    (evidence,) = EvidenceFinder([Requirement(requirement, must=True)], TERMS).find(resume)
    return evidence


@pytest.mark.parametrize(("requirement", "resume", "kind", "marked"), CASES)
def test_evidence_is_graded(requirement, resume, kind, marked):
    evidence = find(requirement, resume)
    assert (evidence.kind, [resume[start:end] for start, end in evidence.marks]) == (kind, marked)


def test_the_quote_is_the_most_telling_sentence():
    resume = "Skills\n- Python\nWork\n- Led a team. Wrote the billing engine in Python. Kept bees."
    evidence = find("Python", resume)
    assert resume[evidence.start : evidence.end] == "Wrote the billing engine in Python."


def test_a_text_with_no_breaks_gives_a_short_quote():
    resume = "and so on " * 500 + "Python " + "and so on " * 500
    evidence = find("Python", resume)
    assert "Python" in resume[evidence.start : evidence.end]
    assert evidence.end - evidence.start <= LONGEST_QUOTE


PIECES = st.sampled_from([text for case in CASES for text in case[:2]] + ["\n", ". ", "- "]) | st.text(max_size=6)


@given(PIECES, st.lists(PIECES, max_size=30).map(" ".join))
def test_marks_lie_within_a_quote_that_lies_within_the_resume(requirement, resume):
    evidence = find(requirement, resume)
    edges = [0, evidence.start, *(edge for mark in evidence.marks for edge in mark), evidence.end, len(resume)]
    assert edges == sorted(edges)
    assert bool(evidence.marks) == (evidence.kind != "none")
