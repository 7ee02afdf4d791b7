"""What the user has said about an import's files, and about the meaning of their columns and values."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from matcher.errors import MatcherError
from matcher.intake.decoding import decode
from matcher.intake.spelling import letters
from matcher.intake.tables.columns import REPEATABLE, ROLES, USES, usual_use, without_number
from matcher.intake.tables.consent import CONSENT_MEANINGS
from matcher.intake.tables.stages import STAGE_MEANINGS

_SECTIONS = {"columns", "stages", "consent", "tables", "header_rows"}


@dataclass(frozen=True)
class Mappings:
    """Roles for some headers, and meanings for some stages and answers on consent. The rest are recognised.

    `tables`, `header_rows` and `skip` name files, sheets or folders as the import's messages do.
    """

    columns: dict[str, str] = field(default_factory=dict)
    stages: dict[str, str] = field(default_factory=dict)
    consent: dict[str, str] = field(default_factory=dict)
    tables: dict[str, dict[str, str]] = field(default_factory=dict)
    """Roles that hold in one table only."""
    header_rows: dict[str, int] = field(default_factory=dict)
    skip: list[str] = field(default_factory=list)
    layouts: dict[str, dict[str, str]] = field(default_factory=dict)
    """The `tables` of earlier imports, by their headers: the next export will have another name."""

    def __post_init__(self) -> None:
        for name, roles in self.tables.items():
            if not isinstance(roles, dict):
                raise MatcherError(f'The roles for one table must stand under [tables."{name}"].')
        for roles in (self.columns, *self.tables.values()):
            _check(roles, "column", ROLES)
        _check(self.stages, "stage", STAGE_MEANINGS)
        _check(self.consent, "answer on consent", CONSENT_MEANINGS)
        for name, row in self.header_rows.items():
            if type(row) is not int:
                raise MatcherError(f"The header row of {name} must be a number, such as 3.")
        if not isinstance(self.skip, list | tuple) or not all(isinstance(name, str) for name in self.skip):
            raise MatcherError('The files to skip must be a list, such as skip = ["notes.csv"].')

    def __or__(self, newer: "Mappings") -> "Mappings":
        """Combine, so that the newer word wins even where the older one was about a single table."""
        tables = {name: _without(roles, newer.columns) for name, roles in self.tables.items()}
        layouts = {key: _overruled(key, roles, newer.columns) for key, roles in self.layouts.items()}
        return Mappings(
            _then(self.columns, newer.columns),
            _then(self.stages, newer.stages),
            _then(self.consent, newer.consent),
            _each_then(tables, newer.tables),
            self.header_rows | newer.header_rows,
            list(dict.fromkeys([*self.skip, *newer.skip])),
            _each_then(layouts, newer.layouts),
        )

    def about(self, names: Collection[str]) -> "Mappings":
        """Leave out what was said of any files or sheets but these."""
        return replace(
            self,
            tables={name: roles for name, roles in self.tables.items() if name in names},
            header_rows={name: row for name, row in self.header_rows.items() if name in names},
            skip=[name for name in self.skip if name in names],
        )

    def skips(self, name: str) -> bool:
        """Tell whether a file or a sheet is to be left out, itself or with what holds it."""
        return any(holder in self.skip for holder in holders_of(name))

    def header_row(self, name: str) -> int | None:
        """Return the row that the user has chosen as a table's header, if any."""
        rows = [self.header_rows[holder] for holder in holders_of(name) if holder in self.header_rows]
        return rows[-1] if rows else None

    def own_roles(self, name: str, headers: Iterable[str]) -> dict[str, str]:
        """Return the roles chosen for this very table, or earlier for one with its headers. The newest is last."""
        roles = self.layouts.get(layout_of(headers), {})
        for holder in holders_of(name):
            roles = _then(roles, self.tables.get(holder, {}))
        return roles

    def to_remember(self, headers_by_table: Mapping[str, list[str]]) -> "Mappings":
        """Return what holds for later imports too, given the tables that this one has used."""
        chosen = defaultdict(list)
        for name, headers in headers_by_table.items():
            layout, keys = layout_of(headers), set(map(letters, headers))
            own = self.own_roles(name, headers)
            own = {header: role for header, role in own.items() if keys & _keys(header)}
            if own != self.layouts.get(layout, {}):
                chosen[layout].append(own)
        layouts = self.layouts | {layout: _agreed(tables) for layout, tables in chosen.items()}
        return Mappings(self.columns, self.stages, self.consent, layouts=layouts)

    def use_of(self, header: str) -> str:
        """Tell what a stored column is for today: 'keep', 'other', 'demographic' or 'ignore'."""
        general = _role_in(self.columns, header)
        own = {_role_in(roles, header) for roles in (*self.layouts.values(), *self.tables.values())}
        if general != "demographic" and (uses := [use for use in USES if use in own]):
            return uses[0]
        if general:
            return general if general in USES else "other"
        return usual_use(without_number(header))


def read_mappings(path: Path) -> Mappings:
    """Read a TOML file whose sections are the fields of `Mappings`."""
    name = path.name
    try:
        found = tomllib.loads(decode(name, path.read_bytes()))
    except OSError as error:
        raise MatcherError(f"{path} cannot be opened: {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        raise MatcherError(f'{name} must be TOML, with lines such as "Round 2" = "advanced": {error}.') from error
    if not all(key == "skip" or (key in _SECTIONS and isinstance(found[key], dict)) for key in found):
        raise MatcherError(
            f"Each line of {name} but skip must stand under [columns] or [stages], "
            'or under [consent], [header_rows] or [tables."a file\'s name"].'
        )
    return Mappings(**found)


def holders_of(name: str) -> list[str]:
    """Return the folders, archives and workbook that hold a file or a sheet, and last its own name."""
    ends = [found.start() for found in re.finditer(r"/| \[(?=[^/]*\]$)", name)]
    return [*(name[:end] for end in ends), name]


def layout_of(headers: Iterable[str]) -> str:
    """Return what tables with the same headers have in common, in any order and spelling."""
    return "|".join(sorted(filter(None, map(letters, headers))))


def _check(mapping: dict[str, str], kind: str, allowed: Collection[str]) -> None:
    for name, value in mapping.items():
        if name == "skip" and isinstance(value, list):
            raise MatcherError("The line with skip must come first in the mapping file, above any section.")
        if not isinstance(value, str) or value not in allowed:
            raise MatcherError(f"The {kind} '{name}' is mapped to '{value}'; choose from: {', '.join(allowed)}.")


def _then(older: dict[str, str], newer: dict[str, str]) -> dict[str, str]:
    """Merge, with the newer entries last: of two columns that were given one role, the last keeps it."""
    return {name: value for name, value in older.items() if name not in newer} | newer


def _each_then(older: dict[str, dict[str, str]], newer: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    return older | {key: _then(older.get(key, {}), roles) for key, roles in newer.items()}


def _keys(name: str) -> set[str]:
    """Return what a column's name may stand for: 'Skill (4)' is a header, or a second 'Skill'."""
    return {letters(name), letters(without_number(name))}


def _without(roles: dict[str, str], headers: Iterable[str]) -> dict[str, str]:
    keys = set(map(letters, headers))
    return {header: role for header, role in roles.items() if not keys & _keys(header)}


def _overruled(layout: str, roles: dict[str, str], general: dict[str, str]) -> dict[str, str]:
    """Return a layout's roles after newer, general ones, which may also move a role to another of its columns."""
    keys = set(layout.split("|"))
    moved = {header: role for header, role in general.items() if role not in REPEATABLE and keys & _keys(header)}
    return _without(roles, general) | moved


def _agreed(tables: list[dict[str, str]]) -> dict[str, str]:
    """Merge the roles of tables with the same headers. Where they differ, none says what the next one holds."""
    agreed = {}
    for header in dict.fromkeys(header for roles in tables for header in roles):
        given = {roles[header] for roles in tables if header in roles}
        if "demographic" in given:
            agreed[header] = "demographic"
        elif len(given) == 1:
            agreed[header] = given.pop()
    return agreed


def _role_in(roles: dict[str, str], header: str) -> str | None:
    by_key = {letters(name): role for name, role in roles.items()}
    return by_key.get(letters(header)) or by_key.get(letters(without_number(header)))
