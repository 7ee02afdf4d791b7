"""The jobs, candidates and applications of one import."""

from collections import Counter
from dataclasses import dataclass, field

from matcher.intake.delivery import File, Spool
from matcher.intake.known import Fields
from matcher.intake.mappings import Mappings
from matcher.intake.sources import Problem
from matcher.outcomes import GAINS, PENDING


@dataclass
class Batch:
    """Everything in one import, before it is cleaned and stored."""

    mappings: Mappings = field(default_factory=Mappings)
    spool: Spool | None = None
    jobs: dict[str, Fields] = field(default_factory=dict)
    candidates: dict[str, Fields] = field(default_factory=dict)
    applications: dict[tuple[str, str], Fields] = field(default_factory=dict)
    files: list[tuple[str, str, File]] = field(default_factory=list)
    """Each file with its owner: 'jobs' or 'candidates', and an ID."""
    merges: dict[str, str] = field(default_factory=dict)
    """CVs that were imported on their own, and the rows that have now claimed them."""
    problems: list[tuple[Problem, str]] = field(default_factory=list)
    """Each with the ID of the candidate whom it concerns, if any."""
    tables: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_job(self, job_id: str, job: Fields) -> None:
        """Add a job, or more about one."""
        self.jobs.setdefault(job_id, {}).update(job)

    def add_candidate(self, candidate_id: str, person: Fields) -> None:
        """Add a person, or more about one. An ID that some row has stated stays a stated one."""
        held = self.candidates.setdefault(candidate_id, {})
        held.update(person | {"origin": "id"} if held.get("origin") == "id" else person)

    def add_application(self, job_id: str, candidate_id: str, arrived: Fields) -> None:
        """Add an application. Rows come in no known order, so of two outcomes the furthest counts."""
        held = self.applications.get((job_id, candidate_id), {})
        self.applications[job_id, candidate_id] = arrived | held if _gain(held) > _gain(arrived) else held | arrived

    def outcome_counts(self) -> Counter[str]:
        """Count the applications by outcome."""
        return Counter(fields.get("outcome", PENDING) for fields in self.applications.values())


def _gain(application: Fields) -> int:
    return GAINS.get(application.get("outcome", PENDING), -1)
