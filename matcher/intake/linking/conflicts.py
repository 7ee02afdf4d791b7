"""IDs and file names that an import uses for somebody, or some job, other than the one that has them."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import count

from matcher.errors import MatcherError

SAME, DIFFERENT = "same", "different"
SHOWN_IN_MESSAGE = 3


@dataclass(frozen=True)
class Conflict:
    """A held `kind` of record, 'candidate' or 'job', and what an import says under its ID or its file's name."""

    kind: str
    record_id: str
    held: str
    arrived: str
    where: str = field(compare=False)

    def __str__(self) -> str:
        return f"{self.kind} {self.record_id} is {self.held}, but {self.where} has {self.arrived}"


@dataclass(frozen=True)
class Answers:
    """'same' or 'different' for some conflicts or IDs, and for all the others."""

    chosen: Mapping[Conflict | str, str] = field(default_factory=dict)
    default: str | None = None

    def __post_init__(self) -> None:
        for answer in {*self.chosen.values(), self.default} - {SAME, DIFFERENT, None}:
            raise MatcherError(f"A conflict is answered with '{SAME}' or '{DIFFERENT}', not '{answer}'.")

    def to(self, conflict: Conflict) -> str | None:
        """Return the answer, if there is one."""
        return self.chosen.get(conflict) or self.chosen.get(conflict.record_id) or self.default


@dataclass
class Conflicts:
    """Those that one import has met, each with its answer."""

    answers: Answers = field(default_factory=Answers)
    met: dict[Conflict, str | None] = field(default_factory=dict)

    def is_same(self, conflict: Conflict) -> bool:
        """Record a conflict. Until it is answered the two are kept apart, so that the rest can be found."""
        return self.met.setdefault(conflict, self.answers.to(conflict)) == SAME

    def unanswered(self) -> list[Conflict]:
        """Return those that stop the import."""
        return [conflict for conflict, answer in self.met.items() if not answer]


class ConflictError(MatcherError):
    """An import that waits to be told who is who."""

    def __init__(self, conflicts: list[Conflict]) -> None:
        shown = "; ".join(map(str, conflicts[:SHOWN_IN_MESSAGE]))
        rest = len(conflicts) - SHOWN_IN_MESSAGE
        more = f"; and {rest:,} more like these" if rest > 0 else ""
        super().__init__(f"Nothing was imported, as {shown}{more}; say whether they are the same or different.")
        self.conflicts = conflicts


def unused_id(wanted: str, taken: Container[str]) -> str:
    """Return an ID, as '17~2' if somebody else has it."""
    numbered = (f"{wanted}~{number}" for number in count(2))
    return next(key for key in numbered if key not in taken) if wanted in taken else wanted
