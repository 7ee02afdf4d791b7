"""Whatever a recruiter does, in whatever order, nobody is lost, revived or given what is another's.

For a longer search with new seeds, set MATCHER_MODEL_RUNS to a number of runs.
"""

import csv
import io
import os
import shutil
import signal
import tempfile
from contextlib import nullcontext
from copy import deepcopy
from itertools import count
from pathlib import Path

import pytest
from crashes import traces
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from records_model import STAGES, TODAY, Model, Person, Row

from matcher import MatcherError, Workspace
from matcher.intake import delivery
from matcher.intake.documents import read_document

PEOPLE = [
    OTTOLINE := Person("Ottoline Quexford", "zymurgy", "north", "1", "cv.txt"),
    BARNABY := Person("Barnaby Wrenfield", "falconry", "north", "2", "scan001.txt"),
    THESSALY := Person("Thessaly Vantongeren", "glassblowing", "south", "1", "cv.txt"),
    LEOPOLD := Person("Leopold Ashgrove", "beekeeping", "south", "2", "scan002.txt"),
    PERPETUA := Person("Perpetua Holloway", "bookbinding", "export", "", "cv.txt"),
    IGNATIUS := Person("Ignatius Marchbanks", "thatching", "export", "", "cv.txt"),
]
JOBS = {"J1": "Brewer", "J2": "Gardener"}
LETTER = "Dear Sir or Madam,\nPlease find my application attached. I look forward to hearing from you."
STEP_SECONDS = 20

jobs, stages, tabs = st.sampled_from(list(JOBS)), st.sampled_from(STAGES), st.sampled_from([0, 1])


@st.composite
def sheets(draw):
    """Draw rows of one sheet, the newest first."""
    sheet = draw(st.sampled_from(["north", "south", "export"]))
    people = st.sampled_from([person for person in PEOPLE if person.sheet == sheet])
    row = st.builds(Row, people, jobs, st.sampled_from([2019, 2022, 2024]), stages, st.sampled_from(["yes", "no"]))
    return sorted(draw(st.lists(row, min_size=1, max_size=4)), key=lambda row: -row.year)


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def named(person):
    return ({"candidate_id": person.number} if person.number else {}) | {"name": person.name, "email": person.email}


def cells(row):
    application = {"job_id": row.job, "job_title": JOBS[row.job], "applied_on": f"{row.year}-03-01"}
    answers = {"stage": row.stage, "consent": row.consent, "resume": row.person.resume(row.year)}
    return named(row.person) | application | answers


def refused_if(condition):
    return pytest.raises(MatcherError) if condition else nullcontext()


def give_up(*_):
    pytest.fail(f"A command did not end within {STEP_SECONDS} seconds.")


def set_alarm(seconds):
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, give_up if seconds else signal.SIG_DFL)
        signal.alarm(seconds)


class Recruiter(RuleBasedStateMachine):
    """Works in two tabs. Each keeps the first desks and directory that it opened, however stale they get."""

    def __init__(self):
        super().__init__()
        self.folder, self.serial = Path(tempfile.mkdtemp()), count(1)
        self.model, self.backups, self.seen_ids = Model(), [], set()
        self.open_new_workspace()
        set_alarm(STEP_SECONDS)

    def teardown(self):
        set_alarm(0)
        shutil.rmtree(self.folder)

    def open_new_workspace(self):
        home = self.folder / f"home-{next(self.serial)}"
        self.tabs = [Workspace(home), Workspace(home)]
        self.directories, self.desks = [tab.people for tab in self.tabs], {}

    def desk(self, tab, job):
        if (tab, job) not in self.desks:
            self.desks[tab, job] = self.tabs[tab].desk(job)
        return self.desks[tab, job]

    def some_id(self, number):
        """Pick an ID, now and then one that only a stale tab still shows."""
        keys = [*sorted(self.model.records) * 3, *sorted(self.seen_ids)] or ["1"]
        return keys[number % len(keys)]

    # Importing

    def bring(self, tab, files, expected, **options):
        """Import files, learn the IDs of the new people, and hold the workspace to the `expected` model."""
        folder = self.folder / f"files-{next(self.serial)}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content, encoding="utf-8")
        report = self.tabs[tab].import_files(*sorted(folder.iterdir()), **options)
        names = self.tabs[tab].corpus.all_candidates["name"]
        new_ids = {name: key for key, name in names.items() if key not in self.model.records}
        for person in set(PEOPLE) & expected.records.keys():
            assert person.name in new_ids, f"{person.name} has no record of their own."
            key = new_ids[person.name]
            expected.records[key] = expected.records.pop(person)
            expected.merged = {one: key if into == person else into for one, into in expected.merged.items()}
            if expected.records[key].kind == "row" and person.number:
                assert key == person.number + "~2" * (person.number in self.model.records)
        if expected != self.model or report.updates:  # a new date or letter is a change too
            expected.imported(before=self.model)
        self.model = expected
        self.seen_ids |= expected.records.keys()
        return report

    def bring_table(self, tab, rows, expected, different=True, **options):
        """A stranger under an ID that is held gets in only once they are said to be different."""
        files = {"table.csv": as_csv(rows)}
        if any(person.number and self.model.numbered(person.number) for person in PEOPLE if person in expected.records):
            with pytest.raises(MatcherError, match="same or different"):
                self.bring(tab, files, deepcopy(expected), **options)
            if different:
                self.bring(tab, files, expected, conflicts="different", **options)
        else:
            self.bring(tab, files, expected, **options)

    @initialize(first=sheets(), second=sheets(), sender=st.sampled_from(PEOPLE))
    def start(self, first, second, sender):
        self.import_sheet(0, first)
        self.import_cv(0, sender)
        self.import_sheet(0, second)

    @rule(tab=tabs, rows=sheets(), take_back=st.booleans(), different=st.sampled_from([True, True, False]))
    def import_sheet(self, tab, rows, take_back=False, different=True):
        expected = deepcopy(self.model)
        for row in sorted(rows, key=lambda row: STAGES.index(row.stage)):
            expected.jobs.add(row.job)
            if record := expected.admit(row.person, "row", take_back):
                record.years.add(row.year)
                record.answer(
                    row.year, {each.consent for each in rows if (each.person, each.year) == (row.person, row.year)}
                )
                record.reach(row.job, row.stage)
        self.bring_table(tab, list(map(cells, rows)), expected, different, restore_erased=take_back)

    @rule(tab=tabs, number=st.sampled_from("12"), job=jobs, stage=stages)
    def import_outcome_by_id(self, tab, number, job, stage):
        expected = deepcopy(self.model)
        holders = expected.numbered(number)
        erased = {person.number for erasure in expected.erasures for person, kind in erasure if kind == "row"}
        meant = [key for key in holders if job in expected.records[key].outcomes]
        if holders and not meant and number in erased:
            return  # it may be either's, by what the erased person applied for
        meant = meant or holders
        if job in expected.jobs and (meant or number in erased):
            for key in meant:
                expected.records[key].reach(job, stage)
            with refused_if(len(meant) > 1):
                self.bring(tab, {"outcomes.csv": f"candidate_id,job_id,stage\n{number},{job},{stage}"}, expected)

    @rule(
        tab=tabs,
        person=st.sampled_from(PEOPLE),
        letter=st.sampled_from([None, LETTER, ""]),
        job=st.none() | jobs,
        take_back=st.booleans(),
    )
    def import_cv(self, tab, person, letter=None, job=None, take_back=False):
        expected, job = deepcopy(self.model), job if job in self.model.jobs else None
        if record := expected.admit(person, "cv", take_back):
            record.years.add(TODAY)
            if job:
                record.outcomes.setdefault(job, "")
        files = {f"inbox/{person.cv_name}": person.resume(TODAY)}
        files |= {} if letter is None else {"inbox/my_cover_letter.txt": letter}
        self.bring(tab, files, expected, job=job, restore_erased=take_back)

    def unclaimed(self):
        loose = [key for key, record in self.model.records.items() if record.kind == "cv"]
        return sorted(key for key in loose if len(self.model.group(key)) == 1)

    @precondition(lambda self: self.unclaimed())
    @rule(tab=tabs, which=st.integers(0, 5))
    def claim_cv(self, tab, which):
        """A row names the file. Naming it again does not redo a merge, and 'cv.txt' displaces no résumé."""
        expected, key = deepcopy(self.model), self.unclaimed()[which % len(self.unclaimed())]
        person = expected.records[key].person
        if (record := expected.admit(person, "row", take_back=False)) and not record.names_cv:
            record.names_cv = True
            row = expected.find(person, "row")
            if person.cv_name != "cv.txt" or row not in self.model.records or not self.model.resumes(row):
                expected.merged[key] = expected.kept(row)
        self.bring_table(tab, [named(person) | {"resume_file": person.cv_name}], expected)

    @rule(tab=tabs)
    def undo_import(self, tab):
        with refused_if(not self.model.before_import):
            self.tabs[tab].undo_import()
        if self.model.before_import:
            self.model.undo_import()

    # Reviewing

    @rule(tab=tabs, kept=st.integers(0, 47), other=st.integers(0, 47))
    def merge(self, tab, kept, other):
        kept, other = self.some_id(kept), self.some_id(other)
        are_two = {kept, other} <= self.model.records.keys() and other not in self.model.group(kept)
        with refused_if(not are_two):
            self.directories[tab].merge(kept, other)
        if are_two:
            self.model.merge(kept, other)

    @precondition(lambda self: self.model.merged)
    @rule(tab=tabs, which=st.integers(0, 11))
    def unmerge(self, tab, which):
        key = sorted(self.model.merged)[which % len(self.model.merged)]
        self.directories[tab].unmerge(key)
        del self.model.merged[key]

    @rule(tab=tabs, job=jobs, who=st.integers(0, 47), decision=st.sampled_from(["shortlist", "no", "maybe", ""]))
    def decide(self, tab, job, who, decision):
        key = self.some_id(who)
        is_there = job in self.model.jobs and key in self.model.records
        with refused_if(not is_there):
            self.desk(tab, job).decide(key, decision)
        if is_there:
            self.model.decide(job, key, decision)

    @rule(tab=tabs, job=jobs, who=st.integers(0, 47), replace=st.booleans())
    def write_note(self, tab, job, who, replace):
        """A note replaces the others, unless it is from a tab that never showed them."""
        if job in self.model.jobs and (key := self.some_id(who)) in self.model.records:
            about = self.model.records[self.model.reviewed(job, key)].person
            note = f"Call {next(self.serial)} with {about.name}."
            self.desk(tab, job).decide(key, note=note, **({} if replace else {"seen_note": ""}))
            self.model.write_note(job, key, note, replace)

    # Removing and restoring

    @rule(tab=tabs, job=jobs)
    def delete_job(self, tab, job):
        with refused_if(job not in self.model.jobs):
            self.tabs[tab].delete_job(job)
        self.model.keep_jobs(self.model.jobs - {job})

    @rule(tab=tabs, who=st.integers(0, 47))
    def erase(self, tab, who):
        """Erase all of somebody, naming only one of the records that are merged."""
        key = self.some_id(who)
        kept = self.model.all_of(key) if key in self.model.records else []
        with refused_if(not kept):
            self.tabs[tab].oversight.erase(*[self.model.group(one)[-1] for one in kept] or [key])
        for one in kept:
            self.model.erase(one)

    @rule(tab=tabs)
    def back_up(self, tab):
        self.tabs[tab].oversight.back_up(backup := io.BytesIO())
        self.backups.append((backup.getvalue(), deepcopy(self.model)))

    @precondition(lambda self: self.backups)
    @rule(tab=tabs, which=st.integers(0, 5), in_place=st.sampled_from([True, True, False]))
    def restore(self, tab, which, in_place):
        backup, held = self.backups[which % len(self.backups)]
        if not in_place:
            self.open_new_workspace()
        self.tabs[tab].oversight.restore(io.BytesIO(backup), replace=in_place)
        self.model = self.model.restored(held) if in_place else deepcopy(held)

    # Orders that chance seldom finds

    @rule(tab=tabs, job=jobs, kept=st.integers(0, 47), decision=st.sampled_from(["shortlist", "no"]))
    def decide_during_a_mistaken_merge(self, tab, job, kept, decision):
        before = set(self.model.merged)
        self.merge(tab, kept, kept + 1)
        self.decide(tab, job, kept, decision)
        self.agrees_with_the_model()
        for key in self.model.merged.keys() - before:
            self.unmerge(tab, sorted(self.model.merged).index(key))

    @rule(tab=tabs, rows=sheets(), take_back=st.booleans())
    def decide_before_undoing(self, tab, rows, take_back):
        self.import_sheet(tab, rows, take_back)
        if key := self.model.find(rows[0].person, "row"):
            self.decide(tab, rows[0].job, sorted(self.model.records).index(key), "maybe")
        self.agrees_with_the_model()
        self.undo_import(tab)

    @rule(tab=tabs, who=st.integers(0, 47), sender=st.sampled_from(PEOPLE), take_back=st.booleans())
    def restore_after_erasing(self, tab, who, sender, take_back):
        self.back_up(tab)
        self.erase(tab, who)
        self.import_cv(tab, sender, take_back=take_back)
        self.agrees_with_the_model()
        self.restore(tab, -1, in_place=True)

    # After every step

    @invariant()
    def agrees_with_the_model(self):
        set_alarm(STEP_SECONDS)
        model, corpus = self.model, self.tabs[0].corpus
        kept = sorted(set(map(model.kept, model.records)))
        assert corpus.all_candidates["name"].to_dict() == {key: model.records[key].person.name for key in kept}
        assert corpus.merged == {key: model.kept(key) for key in model.merged}
        assert set(corpus.all_jobs.index) == model.jobs
        assert corpus.all_candidates["consent"].to_dict() == {key: model.consent(key) for key in kept}
        for job in sorted(model.jobs):
            self.check_job(job, kept)
        for key in kept:
            self.check_resumes(key)
        absent = set(PEOPLE) - {record.person for record in model.records.values()}
        assert traces(self.tabs[0].home, [word for it in absent for word in (*it.name.split(), it.skill)]) == []

    def check_job(self, job, kept):
        outcomes = {key: outcome for key in kept if (outcome := self.model.outcome(job, key)) is not None}
        assert self.tabs[0].corpus.applicants(job).to_dict() == outcomes
        reviews = dict.fromkeys(kept, ("", "")) | self.desk(0, job).reviews()
        shown = {key: (made, sorted(filter(None, notes.split(" | ")))) for key, (made, notes) in reviews.items()}
        assert shown == {key: self.model.review(job, key) for key in kept}

    def check_resumes(self, key):
        shown, sent = self.directories[0].get(key), self.model.resumes(key)
        newest = [(year, person) for year, person in sent if year == max(sent)[0]]
        assert any(f"{person.skill} at level {year - 2000}" in shown.text for year, person in newest) == bool(sent)
        held = {each.resume.partition("\n\n")[0] for each in shown.resumes if not each.is_attachment}
        assert held == {person.resume(year) for year, person in sent}


@pytest.fixture(autouse=True)
def read_in_this_process(monkeypatch):
    monkeypatch.setattr(delivery, "read_documents", lambda sources: ((one, read_document(one)) for one in sources))


def test_any_order_of_work_agrees_with_the_model():
    runs = int(os.environ.get("MATCHER_MODEL_RUNS", 0))
    limits = settings(max_examples=runs or 20, derandomize=not runs, stateful_step_count=40)
    run_state_machine_as_test(Recruiter, settings=limits)


# Cases that once went wrong, reduced


@pytest.fixture
def recruiter():
    recruiter = Recruiter()
    yield recruiter
    recruiter.teardown()


def hired(person):
    return Row(person, "J1", 2022, "Hired", "yes")


def names(recruiter):
    return recruiter.tabs[0].corpus.all_candidates["name"].to_dict()


def test_a_row_claims_an_earlier_cv_that_came_with_a_letter(recruiter):
    recruiter.import_cv(0, OTTOLINE, LETTER)
    recruiter.claim_cv(0, 0)
    assert recruiter.tabs[0].corpus.merged == {"cv": "1"}


@pytest.mark.parametrize("letter", [LETTER, ""], ids=["identical", "empty"])
def test_a_strangers_letter_makes_nobody_else_apply(recruiter, letter):
    recruiter.import_sheet(0, [hired(OTTOLINE)])
    recruiter.import_cv(0, BARNABY, letter)
    recruiter.import_cv(0, PERPETUA, letter, job="J1")
    assert recruiter.tabs[0].corpus.applicants("J1").index.tolist() == ["1", "cv"]


@pytest.mark.parametrize("letter", [LETTER, ""], ids=["new", "empty"])
def test_a_letter_stays_out_with_an_erased_persons_cv(recruiter, letter):
    recruiter.import_cv(0, THESSALY)
    recruiter.erase(0, 0)
    recruiter.import_cv(0, THESSALY, letter)
    assert names(recruiter) == {}


def test_an_earlier_decision_does_not_keep_an_undone_application(recruiter):
    recruiter.import_sheet(0, [hired(OTTOLINE)])
    recruiter.import_cv(0, THESSALY)
    recruiter.desk(0, "J1").decide("cv", "maybe")
    recruiter.import_cv(0, THESSALY, job="J1")
    recruiter.tabs[0].undo_import()
    assert recruiter.tabs[0].corpus.applicants("J1").index.tolist() == ["1"]
    assert recruiter.desk(0, "J1").reviews() == {"cv": ("maybe", "")}


def test_a_merge_that_was_redone_by_hand_outlasts_the_import(recruiter):
    recruiter.import_cv(0, OTTOLINE)
    recruiter.claim_cv(0, 0)
    recruiter.tabs[0].people.unmerge("cv")
    recruiter.tabs[0].people.merge("1", "cv")
    recruiter.tabs[0].undo_import()
    assert recruiter.tabs[0].corpus.merged == {"cv": "1"}


def test_someone_erased_under_a_new_name_stays_out_under_the_old_one(tmp_path, write):
    workspace = Workspace(tmp_path / "home")
    workspace.import_files(write("old.csv", "id,name,resume\n1,Anna Nowak,Payroll clerk"))
    workspace.oversight.back_up(backup := io.BytesIO())
    workspace.import_files(write("new.csv", "id,name,resume\n1,Anna Lis,Payroll clerk"), conflicts="same")
    workspace.oversight.erase("1")
    workspace.oversight.restore(backup, replace=True)
    assert workspace.corpus.all_candidates.empty


def test_someone_taken_back_and_kept_through_an_undo_is_not_erased(recruiter):
    recruiter.import_sheet(0, both := [hired(OTTOLINE), hired(BARNABY)])
    recruiter.tabs[0].people.merge("1", "2")
    recruiter.model.merge("1", "2")
    recruiter.erase(0, 0)
    recruiter.import_sheet(0, both, take_back=True)
    recruiter.desk(0, "J1").decide("1", "maybe")
    recruiter.tabs[0].undo_import()
    (cv := recruiter.folder / "cv.txt").write_text(OTTOLINE.resume(TODAY))
    recruiter.tabs[0].import_files(cv)
    assert names(recruiter) == {"1": OTTOLINE.name, "cv": OTTOLINE.name}
