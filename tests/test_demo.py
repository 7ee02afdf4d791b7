import os
import re
import subprocess
import sys
from random import Random

import pandas as pd
import pytest

from matcher.demo import sample_company
from matcher.demo.profiles import FIELDS, PHRASES, expand


@pytest.fixture(scope="module")
def company():
    return sample_company()


@pytest.fixture(scope="module")
def closed(company):
    rows = company[company.label != ""]
    return rows.assign(advanced=rows.label != "soft_negative")


def visible_text(documents):
    return documents.drop_duplicates().str.replace(r"<[^>]+>", "", regex=True)


def field_of(text):
    """Find the field from the job title that a text contains."""
    return next(name for name, field in FIELDS.items() if any(title in text for title in field["titles"]))


def test_a_seed_gives_the_same_company_in_another_process(company):
    script = (
        "import pandas as pd; from matcher.demo import sample_company;"
        "print(pd.util.hash_pandas_object(sample_company()).sum())"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "1"})
    assert int(output) == pd.util.hash_pandas_object(company).sum()


def test_seeds_differ(company):
    assert set(sample_company(1).candidate_resume).isdisjoint(company.candidate_resume)


def test_the_table_is_text_with_one_row_an_application(company):
    assert all(isinstance(cell, str) for cell in company.to_numpy().ravel())
    assert not company.duplicated(["job_id", "candidate_id"]).any()
    assert company.job_id.nunique() == company.job_description.nunique() == 40
    assert 190 <= company.candidate_id.nunique() == company.candidate_name.nunique() <= 200
    assert company.groupby("job_id").size().between(20, 25).all()
    assert set(pd.to_datetime(company.applied_on, format="%Y-%m-%d").dt.year) == {2025, 2026}


def test_applications_cross_languages(company):
    polish_job = company.job_description.str.contains("Wymagania")
    polish_resume = company.candidate_resume.str.contains("Wykształcenie")
    assert polish_job.mean() == pytest.approx(0.3, abs=0.05)
    assert polish_resume.mean() == pytest.approx(0.3, abs=0.05)
    assert len(set(zip(polish_job, polish_resume, strict=True))) == 4


def test_documents_are_finished_and_fictional(company):
    adverts, resumes = visible_text(company.job_description), visible_text(company.candidate_resume)
    assert adverts.str.len().between(600, 1000).all()
    assert resumes.str.len().between(700, 1500).all()
    assert adverts.str.contains("fictional|fikcyjna").all()
    assert resumes.str.contains(r" [a-z]+\.[a-z]+@example\.com").all()
    assert not pd.concat([adverts, resumes]).str.contains(r"[\[\]{}|]|&lt;").any()


def test_polish_verbs_agree_with_the_author(company):
    people = company[company.candidate_resume.str.contains("Wykształcenie")]
    for name, resume in zip(people.candidate_name, people.candidate_resume, strict=True):
        expected = "am" if name.split()[0] in PHRASES["pl"]["women"] else "em"
        assert set(re.findall(r"[aiy]ł(em|am)\b", resume)) == {expected}


def test_markup_expands():
    phrase = "[Był|Był]{em/am} w <3-3> {where}"
    assert expand(Random(0), phrase, feminine=True, where="firmach") == "Byłam w 3 firmach"


def test_only_the_latest_jobs_are_open(company):
    latest = company.groupby("job_id").applied_on.min().sort_values().index[-4:]
    assert (company.job_id.isin(latest) == (company.label == "")).all()


def test_every_closed_job_has_all_outcomes(closed):
    counts = pd.crosstab(closed.job_id, closed.label)
    assert list(counts) == ["positive", "soft_negative", "soft_positive"]
    assert counts.positive.between(1, 2).all()
    assert counts.soft_positive.between(4, 6).all()


def test_nobody_applies_after_being_hired(company):
    earlier_applications = company[company.duplicated("candidate_id", keep="last")]
    assert "positive" not in set(earlier_applications.label)


def test_field_seniority_and_taste_show_in_the_outcomes(closed):
    in_field = closed.job_title.map(field_of) == closed.candidate_resume.map(field_of)
    assert closed.advanced[in_field].mean() > 5 * closed.advanced[~in_field].mean()

    peers = closed[in_field]
    senior_jobs = peers[peers.job_title.str.startswith("Senior")]
    senior = senior_jobs.candidate_resume.str.contains("<p>Senior")
    assert senior_jobs.advanced[senior].mean() > senior_jobs.advanced[~senior].mean() + 0.15

    favoured = peers.candidate_resume.str.contains("on-call|Shadowed|dyżury|Obserwował")
    assert peers.advanced[favoured].mean() > peers.advanced[~favoured].mean() + 0.15
