"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field

from matcher.intake.linking.conflicts import Conflict
from matcher.intake.sources import Problem
from matcher.store.changes import Change

STATES = ("added", "updated", "unchanged", "merged", "needing attention")
ERASED = "left out as erased"
MAX_UPDATES_LISTED = 1000
_PARTS = {"resumes": "résumé", "consents": "consent", "files": "files"}
_COLUMNS = {"name": "name", "email": "email", "phone": "phone", "title": "title", "description": "advert"}
_COLUMNS |= {"outcome": "outcome", "applied_on": "date", "kept": "other columns", "demographics": "other columns"}


@dataclass(frozen=True)
class ImportReport:
    """What became, or would become, of each job, candidate and application. Each is counted under one state."""

    counts: dict[str, Counter[str]]
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    updates: list[tuple[str, str]] = field(default_factory=list)
    """The first of the held records that change, each with what changes."""
    conflicts: dict[Conflict, str | None] = field(default_factory=dict)
    """Each with its answer, if it has one."""
    outcomes: Counter[str] = field(default_factory=Counter)
    new: Counter[str] = field(default_factory=Counter)
    """How many records each table gains, whether or not they need attention."""

    def additions(self) -> str:
        """Say that in a sentence."""
        return f"New: {', '.join(f'{table} {self.new[table]:,}' for table in self.counts)}."

    def lines(self) -> list[str]:
        """Return one sentence for each kind of record in the import."""
        lines = []
        for table, count in self.counts.items():
            states = (state for state in (*STATES, ERASED) if count[state] or state in STATES[:3])
            if count.total():
                parts = ", ".join(f"{count[state]:,} {state}" for state in states)
                lines.append(f"{table.capitalize()}: {count.total():,} ({parts}).")
        return lines

    def count(self, table: str, label: str, changes: list[Change], is_new: bool, state: str = "") -> None:
        """Count a record: under `state`, or else by its changes."""
        by_changes = "added" if is_new else "updated" if changes else "unchanged"
        self.counts[table][state or by_changes] += 1
        self.new[table] += is_new
        if by_changes == "updated" and len(self.updates) < MAX_UPDATES_LISTED:
            self.updates.append((label, _summary(changes)))


def _summary(changes: list[Change]) -> str:
    parts = []
    for change in changes:
        if change.table in _PARTS:
            parts.append(_PARTS[change.table])
        else:
            parts += [_COLUMNS[name] for name in change.after or {} if name in _COLUMNS]
    return ", ".join(dict.fromkeys(parts)) or "details"
