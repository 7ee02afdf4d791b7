"""What the user has said that columns and stage names mean."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from matcher.errors import MatcherError
from matcher.intake.columns import ROLES
from matcher.intake.decoding import decode
from matcher.intake.stages import STAGE_MEANINGS


@dataclass(frozen=True)
class Mappings:
    """A role for some headers, and a meaning for some stage names. The rest are recognised."""

    columns: dict[str, str] = field(default_factory=dict)
    stages: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check(self.columns, "column", ROLES)
        _check(self.stages, "stage", STAGE_MEANINGS)

    def __or__(self, newer: "Mappings") -> "Mappings":
        return Mappings(self.columns | newer.columns, self.stages | newer.stages)


def read_mappings(path: Path) -> Mappings:
    """Read a TOML file with a [columns] table, a [stages] table, or both."""
    name = path.name
    try:
        found = tomllib.loads(decode(name, path.read_bytes()))
    except OSError as error:
        raise MatcherError(f"{path} cannot be opened: {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        raise MatcherError(f'{name} must be TOML, with lines such as "Round 2" = "advanced": {error}.') from error
    if not found.keys() <= {"columns", "stages"} or not all(isinstance(table, dict) for table in found.values()):
        raise MatcherError(f"Each line of {name} must stand under [columns] or [stages].")
    return Mappings(**found)


def _check(mapping: dict[str, str], kind: str, allowed: Collection[str]) -> None:
    for name, value in mapping.items():
        if not isinstance(value, str) or value not in allowed:
            raise MatcherError(f"The {kind} '{name}' is mapped to '{value}'; choose from: {', '.join(allowed)}.")
