"""What a workspace should hold, worked out by somebody who knows who everyone really is."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

TODAY = 2026
STAGES = ("Rejected", "Interview", "Hired")
OUTCOMES = ("", "soft_negative", "soft_positive", "positive")


class Person(NamedTuple):
    """Their rows come in one sheet, with a `number` if it has IDs. Their words are nobody else's."""

    name: str
    skill: str
    sheet: str
    number: str
    cv_name: str

    @property
    def email(self):
        return self.name.lower().replace(" ", ".") + "@example.com"

    def resume(self, year):
        return f"{self.name}\n{self.email}\nSkills\nPractised {self.skill} at level {year - 2000}."

    def __repr__(self):
        return self.name.split()[0].upper()


class Row(NamedTuple):
    person: Person
    job: str
    year: int
    stage: str
    consent: str


@dataclass
class Record:
    """What imports have said under one ID. A record is made by a 'row', or by a 'cv' on its own."""

    person: Person
    kind: str
    years: set = field(default_factory=set)  # of its résumés
    consents: dict = field(default_factory=dict)  # the answer that stands for each year
    answered: set = field(default_factory=set)  # every (year, answer) so far
    outcomes: dict = field(default_factory=dict)  # by job
    names_cv: bool = False

    def answer(self, year, answers):
        """Take in what one import says of one date. Of answers seen before, only the latest year's no counts again."""
        new = {(year, answer) for answer in answers} - self.answered
        if new or ("no" in answers and year == max(self.consents)):
            self.consents[year] = min(answers)
        self.answered |= new

    def reach(self, job, stage):
        """Whoever has once advanced is never again merely rejected."""
        has_advanced = self.outcomes.get(job) in ("soft_positive", "positive")
        rejected = "soft_positive" if has_advanced else "soft_negative"
        self.outcomes[job] = {"Hired": "positive", "Interview": "soft_positive"}.get(stage, rejected)


@dataclass
class Model:
    jobs: set = field(default_factory=set)
    records: dict = field(default_factory=dict)  # by ID
    merged: dict = field(default_factory=dict)  # ID: the ID that it was merged into
    decisions: dict = field(default_factory=dict)  # (job, ID): decision, the latest last
    notes: dict = field(default_factory=dict)  # (job, ID): notes
    erasures: set = field(default_factory=set)  # each the (person, kind) of records that went as one
    before_import: "Model | None" = None
    reviewed_since: set = field(default_factory=set)  # (job, ID)
    merged_since: set = field(default_factory=set)  # IDs

    def kept(self, key):
        return self.kept(self.merged[key]) if key in self.merged else key

    def group(self, key):
        """Return the IDs that count as one person, the kept one first."""
        same = (other for other in self.records if self.kept(other) == self.kept(key))
        return sorted(same, key=lambda other: (other in self.merged, other))

    def find(self, person, kind):
        return next((key for key, it in self.records.items() if (it.person, it.kind) == (person, kind)), None)

    def numbered(self, number):
        return [key for key, it in self.records.items() if (it.kind, it.person.number) == ("row", number)]

    def erased(self):
        return {person for erasure in self.erasures for person, _ in erasure}

    def admit(self, person, kind, take_back):
        """Return the record that an import writes to, or None. A new one is under its person until it has an ID."""
        if key := self.find(person, kind):
            return self.records[key]
        if person in self.erased() and not take_back:
            return None
        self.erasures = {erasure for erasure in self.erasures if person not in dict(erasure)}
        return self.records.setdefault(person, Record(person, kind))

    def imported(self, before):
        self.before_import, before.before_import = before, None
        self.reviewed_since, self.merged_since = set(), set()

    def undo_import(self):
        before, self.before_import = self.before_import, None
        reviewed = {pair for pair in self.reviewed_since if pair in self.decisions or pair in self.notes}
        by_hand = {key: into for key, into in self.merged.items() if key in self.merged_since}
        added = self.records.keys() - before.records.keys()
        worked_on = added & {*(key for _, key in reviewed), *by_hand, *by_hand.values()}
        undone = {self.records[key].person for key in added - worked_on}
        staying = {(self.records[key].person, self.records[key].kind) for key in worked_on}
        self.erasures |= {erasure - staying for erasure in before.erasures if undone & dict(erasure).keys()}
        self.remove(added - worked_on)
        self.merged = {
            key: into for key, into in self.merged.items() if key in {*before.merged, *by_hand} or into in worked_on
        }
        for key, record in self.records.items():
            earlier = before.records.get(key)
            stays = {job: outcome for job, outcome in record.outcomes.items() if (job, key) in reviewed}
            self.records[key] = earlier or record
            self.records[key].outcomes = stays | (earlier.outcomes if earlier else {})
        self.keep_jobs(self.jobs & (before.jobs | {job for job, _ in reviewed}))

    def merge(self, kept, other):
        self.merged_since.add(self.kept(other))
        self.merged[self.kept(other)] = self.kept(kept)

    def reviewed(self, job, key):
        """Return the record that a review goes to: the one that applied, or else the kept one."""
        applied = [other for other in self.group(key) if job in self.records[other].outcomes]
        return (applied or self.group(key))[0]

    def decide(self, job, key, decision):
        owner = self.reviewed(job, key)
        for other in [owner] if decision else self.group(key):
            self.decisions.pop((job, other), None)
        if decision:
            self.decisions[job, owner] = decision
            self.reviewed_since.add((job, owner))

    def write_note(self, job, key, note, replace):
        owner = self.reviewed(job, key)
        for other in self.group(key) if replace else []:
            self.notes.pop((job, other), None)
        self.notes.setdefault((job, owner), []).append(note)
        self.reviewed_since.add((job, owner))

    def keep_jobs(self, jobs):
        self.jobs = jobs
        for record in self.records.values():
            record.outcomes = {job: outcome for job, outcome in record.outcomes.items() if job in jobs}
        self.remove(set())

    def remove(self, keys):
        """Take records away, and whatever has lost its record or its job."""
        self.records = {key: record for key, record in self.records.items() if key not in keys}
        self.merged = {key: into for key, into in self.merged.items() if not {key, into} & keys}
        for reviews in self.decisions, self.notes:
            for job, key in list(reviews):
                if job not in self.jobs or key in keys:
                    del reviews[job, key]

    def all_of(self, key):
        """Return the kept IDs of a person's records, and of those of anyone merged with them."""
        found = {key}
        for _ in self.records:
            people = {self.records[other].person for one in found for other in self.group(one)}
            found = {self.kept(other) for other, it in self.records.items() if it.person in people}
        return sorted(found)

    def erase(self, key):
        group = self.group(key)
        self.erasures.add(frozenset((self.records[one].person, self.records[one].kind) for one in group))
        self.remove(set(group))

    def restored(self, backup):
        """Return a backup without the erased, and without those whom only it knows, as one with them."""
        past = deepcopy(backup)
        gone = {other for key, it in past.records.items() if it.person in self.erased() for other in past.group(key)}
        past.remove({key for key in gone if not self.find(past.records[key].person, past.records[key].kind)})
        past.erasures |= self.erasures
        return past

    # What the recruiter should see of the person who goes by an ID

    def resumes(self, key):
        return {(year, self.records[one].person) for one in self.group(key) for year in self.records[one].years}

    def consent(self, key):
        answers = [answer for one in self.group(key) for answer in self.records[one].consents.items()]
        return max(answers, key=lambda answer: (answer[0], answer[1] == "no"), default=(0, ""))[1]

    def outcome(self, job, key):
        outcomes = (self.records[one].outcomes.get(job) for one in self.group(key))
        return max(set(outcomes) - {None}, key=OUTCOMES.index, default=None)

    def review(self, job, key):
        pairs = [(job, one) for one in self.group(key)]
        decisions = ["", *(decision for pair, decision in self.decisions.items() if pair in pairs)]
        return decisions[-1], sorted(note for pair in pairs for note in self.notes.get(pair, []))
