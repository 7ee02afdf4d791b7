import csv
import io
from datetime import date

import numpy as np
import openpyxl
import pytest
from bs4 import BeautifulSoup

from matcher import Filters, MatcherError, Requirement, Workspace
from matcher.encoding.terms import words
from matcher.review import years

JOB = "demo-job-40"
PEOPLE = """job_id,job_title,job_description,candidate_id,name,resume,Location,consent
j,Developer,Requirements: Java and Kubernetes,007,=cmd|calc,"Java on k8s, 01/2010 - 01/2020",Kraków,yes
j,Developer,,b,Ola Nowak,"JavaScript and R&D, 01/2019 - 01/2020",Berlin,yes
j,Developer,,c,Jan Lis,Od lat programuję w Javie i wdrażam aplikacje w chmurze <script>x</script>,,yes
j,Developer,,d,Ewa Bąk,,,yes
k,Tester,Selenium,e,Iga Kot,Java tester,,no
k,Tester,,f,Leo Paw,Java architect,,yes
"""


@pytest.fixture
def small(workspace, write):
    workspace.import_files(write("people.csv", PEOPLE))
    return workspace


@pytest.mark.parametrize(
    ("filters", "left"),
    [
        (Filters(must=("Java",)), {"007", "c"}),
        (Filters(must=("Java", "Kubernetes")), {"007"}),
        (Filters(must=("R",)), set()),
        (Filters(min_years=5), {"007", "c"}),  # c gives no dates, which is no failure
        (Filters(languages=("pl",)), {"c"}),
        (Filters(columns={"Location": ("kraków",)}), {"007", "c"}),
    ],
)
def test_filters_hide_people_and_count_them(small, filters, left):
    ranking = small.rank("j", ranker="keywords", filters=filters)
    assert set(ranking["candidate_id"]) == left
    assert max(ranking.attrs["hidden"].values()) == 3 - len(left)


def test_a_column_is_read_from_the_application_for_each_job(small, write):
    rows = "job_id,candidate_id,applied_on,Location\nk,b,2024-01-01,Kraków\nj,b,2025-01-01,Berlin\n"
    small.import_files(write("moved.csv", rows))
    filters = Filters(must=("JavaScript",), columns={"Location": ("Kraków",)})
    ranking = small.rank(pool="all", ranker="keywords", filters=filters)
    assert ranking[["job_id", "candidate_id"]].to_numpy().tolist() == [["k", "b"]]
    assert [small.desk(job).filter_values()["Location"] for job in "jk"] == [["Berlin", "Kraków"], ["Kraków"]]
    small.import_files(write("back.csv", rows.replace("Berlin", "Kraków")))
    assert small.rank(pool="all", ranker="keywords", filters=filters)["job_id"].tolist() == ["j", "k"]


def test_years_of_work_are_cached_until_the_month_changes(small, write, monkeypatch):
    small.import_files(write("more.csv", "candidate_id,resume\ng,Java developer 02/2020 - present\n"))
    digests = small.corpus.candidates.loc[["g", "c"], "digest"].tolist()
    np.testing.assert_equal(years.years_of_work(small.database, digests, date(2024, 12, 1)), [4.9, np.nan])
    with monkeypatch.context() as patch:
        patch.delattr(years, "years_of_experience")
        np.testing.assert_equal(years.years_of_work(small.database, digests, date(2024, 12, 31)), [4.9, np.nan])
    np.testing.assert_equal(years.years_of_work(small.database, digests, date(2025, 1, 1)), [5, np.nan])
    with small.database.transaction() as connection:
        assert connection.execute("SELECT count(*) FROM vectors").fetchone()[0] == 2


def test_filters_work_while_another_program_is_writing(small):
    shortlist, filters = small.rank("j"), Filters(min_years=3)
    with small.database.transaction(write=True):
        meanwhile = small.desk("j").hidden(shortlist, filters)
    assert meanwhile.any(axis=None)
    assert meanwhile.equals(small.desk("j").hidden(shortlist, filters))


def test_users_can_add_aliases(small):
    (small.home / "aliases.toml").write_text('[aliases]\nFrontend = ["JavaScript"]\n')
    assert small.rank("j", filters=Filters(must=("Frontend",)))["candidate_id"].tolist() == ["b"]


def test_rediscovery_respects_consent_and_marks_past_finalists(small, write):
    small.import_files(write("outcomes.csv", "job_id,candidate_id,label\nk,f,soft_positive\n"))
    assert small.rank("j", pool="others")[["candidate_id", "past_finalist"]].to_numpy().tolist() == [["f", True]]
    assert "e" in small.rank("k", pool="all")["candidate_id"].tolist()
    assert set(small.people.similar("f")["candidate_id"]) == {"007", "b", "c"}
    assert "e" not in small.search("Java tester")["candidate_id"].tolist()
    assert small.search("iga kot")["candidate_id"][0] == "e"
    assert small.people.suitable_jobs("f")["job_id"].tolist() == ["j"]
    small.desk("j").close()
    assert small.people.suitable_jobs("f").empty


def test_the_recruiters_work_survives_a_restart_and_a_reimport(small, write):
    desk = small.desk("j")
    assert desk.decide("b", "maybe", "Call on Monday") == ("", "")
    assert desk.decide("b", "shortlist") == ("maybe", "Call on Monday")
    desk.set_requirements([Requirement("Go", must=True)])
    small.importer.save_job("Lead developer\nGo", "j")
    small.import_files(write("people.csv", PEOPLE + "j,Developer,,g,Eli Dąb,Go,,yes\n"))
    again = Workspace(small.home).desk("j")
    assert again.reviews() == {"b": ("shortlist", "Call on Monday")}
    assert again.requirements() == [Requirement("Go", must=True)]
    assert again.job.title == "Lead developer"
    with pytest.raises(MatcherError, match="A decision is one of"):
        again.decide("b", "hire")


def test_jobs_count_their_new_and_unread_applicants(small, write):
    small.desk("j").mark_seen()
    small.desk("j").mark_read("b")
    small.import_files(write("late.csv", "job_id,candidate_id,resume\nj,g,Go\n"))
    assert small.jobs().loc["j", ["applicants", "unread", "new"]].tolist() == [5, 4, 1]


def test_the_hand_over_keeps_text_as_text_and_loses_nobody(small):
    desk, ranking = small.desk("j"), small.rank("j")
    for key in ("007", "c"):
        desk.decide(key, "shortlist", "<img src=x> @note")
    rows = {
        row["candidate_id"]: row
        for row in csv.DictReader(io.StringIO(desk.hand_over(ranking, "csv").decode("utf-8-sig")))
    }
    assert rows["007"]["name"] == "'=cmd|calc"
    assert (rows["d"]["rank"], rows["d"]["band"]) == ("", "CV could not be read")
    sheet = openpyxl.load_workbook(io.BytesIO(desk.hand_over(ranking, "xlsx"))).active
    cells = {cell.value: cell.data_type for row in sheet.iter_rows() for cell in row}
    assert cells["007"] == cells["=cmd|calc"] == "s"
    report = BeautifulSoup(desk.hand_over(ranking, "html"), "html.parser")
    assert not report.find_all(["img", "script", "a"])
    assert {"Java", "k8s", "Javie"} <= {mark.text for mark in report.find_all("mark")}
    assert "Ola Nowak" not in report.text
    assert b"Jan Lis" not in desk.hand_over(ranking, "html", blind=True)


def test_reranking_moves_only_the_unread_and_towards_what_was_liked(demo):
    desk, ranking = demo.desk(JOB), demo.rank(JOB, pool="all")
    liked = ranking["candidate_id"][150]
    desk.decide(ranking["candidate_id"][0], "no")
    desk.decide(liked, "shortlist")
    after = desk.rerank(ranking)
    assert after["candidate_id"][[0, 150]].tolist() == ranking["candidate_id"][[0, 150]].tolist()
    alike = demo.people.similar(liked, 5)["candidate_id"]
    before_ranks, after_ranks = (table.set_index("candidate_id")["rank"][alike] for table in (ranking, after))
    assert after_ranks.mean() < before_ranks.mean() - 20
    assert after["teaches"].sum() == 3
    assert desk.rerank(after)["candidate_id"].equals(after["candidate_id"])


def test_decisions_feed_the_next_training(trained):
    assert trained.training_advice() == ""
    people = trained.rank(JOB)["candidate_id"]
    for row, key in enumerate(people):
        trained.desk(JOB).decide(key, "shortlist" if row < 5 else "no")
    for key in trained.rank("demo-job-39")["candidate_id"]:
        trained.desk("demo-job-39").decide(key, "no")
    assert "new since the last training" in trained.training_advice()
    (run,) = trained.train(["gru"], settings={"epochs": 1}, warm=True)
    assert run.split().query("job_id == @JOB and split == 'train'")["gain"].sum() == 5
    assert run.history()[0]["validation_loss"] == pytest.approx(trained.runs()[1].results["validation"]["loss"])
    assert trained.training_advice() == ""


def test_attention_covers_the_whole_resume(trained):
    segments = trained.people.attention("demo-001", "gru-1")
    assert sum(share for _, share in segments) == pytest.approx(1, abs=1e-4)
    assert set(" ".join(text for text, _ in segments).split()) == set(trained.people.get("demo-001").text.split())


def test_maps_are_cached_and_clusters_are_named(trained):
    assert trained.cached_projection("gru-1", "tsne", "held_out") is None
    points = trained.project("gru-1", "tsne", "held_out")
    assert set(points["role"]) == {"job", "match", "non-match"}
    assert trained.cached_projection("gru-1", "tsne", "held_out").equals(points)
    pool = trained.desk(JOB).neighbourhood(trained.rank(JOB, pool="all"))
    assert pool["cluster"].nunique() == 8
    for name, members in pool.groupby("cluster"):
        uses = pool["candidate_id"][:-1].map(
            lambda key, name=name: name.split(",")[0] in words(trained.people.get(key).text)
        )
        assert uses[members.index].mean() > uses.drop(members.index).mean()


def test_someone_shortlisted_from_another_pool_is_handed_over(small):
    small.desk("j").decide("f", "shortlist")
    for form in ("csv", "html"):
        assert b"Leo Paw" in small.desk("j").hand_over(small.rank("j"), form)


def test_reranking_before_any_decision_changes_nothing(demo):
    ranking = demo.rank(JOB)
    assert demo.desk(JOB).rerank(ranking)["candidate_id"].tolist() == ranking["candidate_id"].tolist()
