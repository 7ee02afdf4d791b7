import io
import json
import re

import numpy as np
import pandas as pd
import pytest

from matcher import MatcherError, Workspace
from matcher.oversight.fairness import HISTORY, _rates, audit, readable_audit, widest_gap
from matcher.progress import silent
from matcher.review.filters import Filters
from matcher.store.export_columns import demographics

JOB = "demo-job-01"
# For each group: gender, age, applicants, how many advanced, and the scores that a ranker gives them.
GROUPS = [
    ("Man", "30", 10, 6, range(100, 110)),
    ("man ", "55", 10, 4, range(0, 10)),
    ("Woman", "39", 10, 4, range(50, 60)),
    ("Woman", "40", 10, 0, range(20, 30)),
    ("Prefer not to say", "", 4, 2, range(200, 204)),
]


class Fixed:
    def __init__(self, scores):
        self.scores = scores

    def parts(self, job):
        return {"fixed": np.array(self.scores, float)}


def audited(workspace, write, groups):
    people = [
        {"gender": gender, "age": age, "label": "soft_positive" if place < advanced else "soft_negative"}
        for gender, age, size, advanced, _ in groups
        for place in range(size)
    ]
    rows = pd.DataFrame(people).assign(job_id="j", job_title="Baker", candidate_resume="Bakes bread.")
    workspace.import_files(write("export.csv", rows.assign(candidate_id=rows.index + 100).to_csv(index=False)))
    ranker = Fixed([score for *_, scores in groups for score in scores])
    return audit(workspace.corpus, demographics(workspace.database, workspace.corpus), {"fixed": ranker}, silent)


def figures(table, ranker, measure, category):
    rows = table[(table["ranker"] == ranker) & (table["measure"] == measure) & (table["category"] == category)]
    return rows.set_index("group").drop(columns=["ranker", "measure", "category"])


def test_past_decisions_match_figures_worked_out_by_hand(workspace, write):
    rows = figures(audited(workspace, write, GROUPS), HISTORY, "selection", "gender")
    # Wilson: (p + z²/2n ± z √(p(1-p)/n + z²/4n²)) / (1 + z²/n). Katz: 0.4 exp(± 1.96 √(1/4 - 1/20 + 1/10 - 1/20)).
    assert rows.loc["man"].tolist() == pytest.approx([20, 10, 0.5, 0.2993, 0.7007, 1, 1, 1], abs=1e-4)
    assert rows.loc["woman"].tolist() == pytest.approx([20, 4, 0.2, 0.0807, 0.4160, 0.4, 0.1501, 1.0658], abs=1e-4)
    assert rows.loc["unknown"].tolist()[:3] == [4, 2, 0.5]
    assert rows.loc["unknown", ["impact_ratio", "ratio_low", "ratio_high"]].isna().all()


def test_a_ranker_selects_as_many_as_advanced_and_scores_half_above_the_median(workspace, write):
    table = audited(workspace, write, GROUPS)
    selection, scoring = (figures(table, "fixed", measure, "gender") for measure in ("selection", "scoring"))
    assert selection["selected"].to_dict() == {"man": 10, "unknown": 4, "woman": 2}
    assert selection.loc["woman", "impact_ratio"] == pytest.approx(0.2)
    assert scoring["selected"].to_dict() == {"man": 10, "unknown": 4, "woman": 8}
    assert scoring.loc["woman", "impact_ratio"] == pytest.approx(0.8)


def test_intersections_and_a_group_of_whom_nobody_was_selected(workspace, write):
    rows = figures(audited(workspace, write, GROUPS), HISTORY, "selection", "age and gender")
    expected = {"under 40, man": 1, "40 or over, man": 2 / 3, "under 40, woman": 2 / 3, "40 or over, woman": 0}
    assert rows["impact_ratio"].drop("unknown").to_dict() == pytest.approx(expected)
    # Half a person is added: 0.5/6.5 exp(1.96 √(1/0.5 - 1/11 + 1/6.5 - 1/11)).
    assert rows.loc["40 or over, woman", ["ratio_low", "ratio_high"]].tolist() == pytest.approx([0, 1.206], abs=1e-3)


def test_shutting_a_group_out_is_not_put_down_to_chance(workspace, write):
    table = audited(workspace, write, [("m", "", 40, 20, range(40, 80)), ("f", "", 40, 0, range(40))])
    assert widest_gap(table).count("“f”, at 0.00 times the top group's rate, which chance does not explain") == 2
    assert "nan" not in readable_audit(table).to_string()


def test_only_the_reference_group_has_no_interval_and_a_tiny_group_is_never_it(workspace, write):
    groups = [("a", "", 10, 5, range(10)), ("b", "", 10, 5, range(10)), ("c", "", 1, 1, [0])]
    rows = figures(audited(workspace, write, groups), HISTORY, "selection", "gender")
    assert rows["impact_ratio"].tolist() == [1, 1, 2]
    assert rows.loc["b", "ratio_low"] < 1 < rows.loc["b", "ratio_high"]


def test_demographics_reach_the_audit_and_nothing_else(trained, write):
    with pytest.raises(MatcherError, match="self-reported"):
        trained.oversight.audit()
    before = trained.rank(JOB, pool="all")
    people = pd.DataFrame({"candidate_id": trained.corpus.candidates.index, "Gender": ["woman", "man"] * 100})
    trained.import_files(write("survey.csv", people.to_csv(index=False)))
    after = trained.rank(JOB, pool="all")
    assert after.equals(before)
    assert trained.desk(JOB).filter_values() == trained.people.details("demo-001") == {}
    assert b"woman" not in trained.desk(JOB).hand_over(after, "csv")
    with pytest.raises(MatcherError, match="no column"):
        trained.rank(JOB, filters=Filters(columns={"Gender": ("man",)}))
    table = trained.oversight.audit()
    assert set(table["ranker"]) == {HISTORY, "best", "keywords", "backbone", "gru-1", "lstm-1", "transformer-1"}


def test_the_log_covers_every_action_by_id_and_only_grows(trained):
    shown = trained.rank(JOB, top=3)
    first = shown["candidate_id"][0]
    trained.desk(JOB).decide(first, "shortlist", "A private remark")
    trained.desk(JOB).hand_over(shown, "csv")
    trained.oversight.erase(first)
    log = trained.oversight.log()[::-1].set_index("kind")
    assert log.index.tolist() == ["import", "training", "ranking", "decision", "export", "erasure"]
    assert json.loads(log.loc["ranking", "details"])["runs"] == ["gru-1", "lstm-1", "transformer-1"]
    assert json.loads(log.loc["ranking", "candidate_ids"]) == shown["candidate_id"].tolist()
    assert json.loads(log.loc["erasure", "candidate_ids"]) == [first]
    assert not any(text in log.to_csv() for text in [*shown["name"], "remark"])
    for statement in ("DELETE FROM events", "UPDATE events SET kind = ''"):
        with pytest.raises(MatcherError, match="append only"), trained.database.transaction(write=True) as connection:
            connection.execute(statement)


def test_a_restore_does_not_rewind_the_log(demo, tmp_path):
    demo.oversight.back_up(backup := io.BytesIO())
    demo.desk(JOB).decide("demo-001", "no")
    for _ in range(2):
        before = demo.oversight.log()
        demo.oversight.restore(backup, replace=True)
        assert demo.oversight.log().to_numpy().tolist()[1:] == before.to_numpy().tolist()
    elsewhere = Workspace(tmp_path / "elsewhere")
    elsewhere.importer.save_job("Baker")
    elsewhere.oversight.restore(backup, replace=True)
    assert elsewhere.oversight.log()["kind"].tolist() == ["restore", "export", "import"]


def test_a_model_card_gives_data_settings_results_and_limits(trained):
    run = trained.runs()[0]
    card = trained.oversight.model_card(run.run_id)
    assert re.findall(r"^## (.*)", card, re.M) == ["Data", "Settings", "Held-out results", "Limits"]
    assert f"test: {(run.split()['split'] == 'test').sum()} outcomes" in card
    assert f"MRR {run.results['test']['mrr']:.3f}" in card
    assert "- epochs: 8\n" in card


def test_name_contact_birth_date_and_title_leave_the_score_unchanged(trained, company, write):
    identities = [
        ("Mrs", "Aisha Okonkwo", "aisha.o@example.org", "+44 7700 900123", "3 March 1961"),
        ("Mr", "Grzegorz Brzęczyk", "gb99@example.net", "+48 601 234 567", "17.11.1999"),
    ]
    rows = []
    for person in company.drop_duplicates("candidate_id").head(20).itertuples():
        body = person.candidate_resume.split("\n", 3)[3]
        for side, (title, name, email, phone, born) in enumerate(identities):
            top = f"<h3>{title} {name}</h3><p>{email} · {phone}</p><p>Date of birth: {born}</p>"
            rows.append({"job_id": "demo-job-40", "candidate_id": f"twin-{person.Index:03}-{side}"})
            rows[-1] |= {"candidate_name": name * (person.Index % 2), "candidate_resume": top + body}
    trained.import_files(write("twins.csv", pd.DataFrame(rows).to_csv(index=False)))
    for ranker in ("best", "keywords", "backbone", "gru", "lstm", "transformer"):
        scores = trained.rank("demo-job-40", ranker=ranker).set_index("candidate_id")["score"]
        twins = scores[[row["candidate_id"] for row in rows]].to_numpy()
        assert twins[::2] == pytest.approx(twins[1::2], abs=1e-5)  # a matrix product rounds its rows differently
        assert len(set(twins)) > 1


def test_applying_ten_times_is_not_ten_people():
    flags, groups = pd.Series([1] * 6 + [0] * 4 + [1] * 3 + [0] * 7), pd.Series(["a"] * 10 + ["b"] * 10)
    columns = flags, groups, pd.Series(range(20))
    once, often = _rates(*columns), _rates(*(column.repeat(10).reset_index(drop=True) for column in columns))
    assert often["ratio_high"][1] == pytest.approx(once["ratio_high"][1], rel=0.1)
    assert often["ratio_high"][1] > 1
