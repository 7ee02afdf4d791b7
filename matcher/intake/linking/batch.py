"""The jobs, candidates and applications of one import."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from matcher.intake.delivery import File
from matcher.intake.linking.conflicts import Conflicts
from matcher.intake.records import Fields
from matcher.intake.resumes import Resume
from matcher.intake.sources import Problem
from matcher.outcomes import GAINS, PENDING


@dataclass
class Applicant:
    """All that an import says of one candidate."""

    fields: Fields = field(default_factory=dict)
    date: str = ""
    """That of their latest row, if any has one."""
    resumes: list[Resume] = field(default_factory=list)
    file_names: dict[str, str] = field(default_factory=dict)
    """What their rows call their CVs, each with the row's date."""
    files: dict[File, str] = field(default_factory=dict)
    """Each with the day on which it was sent, if that is known."""
    consents: set[tuple[str, str]] = field(default_factory=set)
    """Each answer, which is empty for an empty cell, with the row's date."""
    applications: set[tuple[str, str]] = field(default_factory=set)
    """Each job that their rows name, with the row's date."""

    def update(self, fields: Fields, date: str) -> None:
        """Take in a row. The latest one counts, but an ID that some row has stated stays a stated one."""
        is_stated = "id" in (self.fields.get("origin"), fields.get("origin"))
        self.fields = fields | self.fields if date < self.date else self.fields | fields
        self.fields |= {"origin": "id"} if is_stated else {}
        self.date = max(self.date, date)


class Advert(NamedTuple):
    """A job's original file."""

    job_id: str
    file: File


@dataclass
class Batch:
    """Everything in one import, before it is cleaned and stored."""

    conflicts: Conflicts = field(default_factory=Conflicts)
    jobs: dict[str, Fields] = field(default_factory=dict)
    candidates: dict[str, Applicant] = field(default_factory=lambda: defaultdict(Applicant))
    applications: dict[tuple[str, str], Fields] = field(default_factory=dict)
    adverts: list[Advert] = field(default_factory=list)
    merges: dict[str, str] = field(default_factory=dict)
    """CVs that were imported on their own, and the rows that have now claimed them."""
    problems: list[tuple[Problem, str]] = field(default_factory=list)
    """Each with the ID of the candidate whom it concerns, if any."""
    paths: list[str] = field(default_factory=list)
    """Those of the tables and the files that came."""
    erased_files: int = 0
    notes: list[str] = field(default_factory=list)

    def add_application(self, job_id: str, candidate_id: str, arrived: Fields) -> None:
        """Add an application. Rows come in no known order, so the furthest outcome counts, and the latest date."""
        both = [self.applications.get((job_id, candidate_id), {}), arrived]
        lesser, further = sorted(both, key=lambda row: (_gain(row), row.get("applied_on", "")))
        latest = max(row.get("applied_on", "") for row in both)
        self.applications[job_id, candidate_id] = lesser | further | ({"applied_on": latest} if latest else {})

    def outcome_counts(self) -> Counter[str]:
        """Count the applications by outcome."""
        return Counter(fields.get("outcome", PENDING) for fields in self.applications.values())


def _gain(application: Fields) -> int:
    return GAINS.get(application.get("outcome", PENDING), -1)
