"""What an import needs to know of the workspace that it is going into."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from matcher.intake.identity import Identity

if TYPE_CHECKING:
    from matcher.intake.documents import Document


@dataclass
class Person:
    """Who a candidate's record is, without their résumés."""

    source_id: str
    """Their ID in the user's own system. It is the record's too, unless somebody else had that first."""
    origin: str = "file"
    """'id' or 'row' for a table's row with or without an ID, and 'file' for a CV on its own."""
    name: str = ""
    email: str = ""
    phone: str = ""
    file_names: dict[str, str] = field(default_factory=dict)
    """What their rows call their CVs, each with the row's date."""
    has_resume: bool = False
    """Whether this record has one, or any that it is merged with."""
    former: list[list[str]] = field(default_factory=list)
    """The other names and emails that the record has had, in pairs."""

    @cached_property
    def identity(self) -> Identity:
        """Their name and email, for comparing."""
        return Identity.of(self.name, self.email)


@dataclass(frozen=True)
class Posting:
    """What a job's record says."""

    source_id: str
    title: str = ""
    description: str = ""
    is_edited: bool = False


@dataclass(frozen=True)
class HeldRecords:
    """The records that are held. What only a few rows need is looked up when they do."""

    jobs: dict[str, Posting] = field(default_factory=dict)
    candidates: dict[str, Person] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    """The ID that each merged-away ID goes by."""
    files: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """The path and the digest of each candidate's files, the newest last."""
    adverts: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """The same for each job."""
    document: Callable[[str], "Document | None"] = lambda digest: None
    resumes: Callable[[str], list[str]] = lambda candidate_id: []
    resume_sources: Callable[[str], list[str]] = lambda candidate_id: []
    applications: Callable[[str], dict[str, str]] = lambda candidate_id: {}
    """The jobs that a candidate applied for, each with its date."""
    applicants: Callable[[str], list[str]] = lambda job_id: []
    is_erased: Callable[[Person], bool] = lambda person: False
    is_erased_application: Callable[[str, str], bool] = lambda source_id, job_id: False
    is_erased_file: Callable[[str], bool] = lambda digest: False
