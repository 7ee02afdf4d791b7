"""Read and check a file of aliases. `aliases.toml` describes the format."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from matcher.errors import MatcherError

Table = dict[str, list[str]]


@dataclass(frozen=True)
class Aliases:
    """The contents of one file."""

    aliases: Table
    includes: Table
    lookalikes: Table
    ambiguous: list[str]


def read_aliases(path: Path) -> Aliases:
    """Read a user's file."""
    try:
        return parse_aliases(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError as error:
        raise MatcherError(f"{path} must be saved as UTF-8.") from error
    except OSError as error:
        raise MatcherError(f"{path} could not be read: {error.strerror}.") from error


def parse_aliases(source: str, origin: str) -> Aliases:
    """Check a file's text, naming the line or the key that is wrong."""
    try:
        content = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise MatcherError(f"{origin} is not valid TOML: {error}.") from error

    def words(key: str, value: object) -> list[str]:
        if isinstance(value, dict):
            raise MatcherError(f'In {origin}, put the name that starts with "{key}" in quotes, as it holds a dot.')
        if not key.strip() or not isinstance(value, list) or not all(isinstance(v, str) and v.strip() for v in value):
            raise MatcherError(f'In {origin}, "{key}" must be a name with a list of words, such as ["k8s"].')
        return [" ".join(word.split()) for word in value]

    def table(section: str) -> Table:
        rows = content.pop(section, {})
        if not isinstance(rows, dict):
            raise MatcherError(f'In {origin}, "{section}" must be a section: [{section}].')
        return {" ".join(name.split()): words(name, value) for name, value in rows.items()}

    names = {name: list[str]() for name in words("names", content.pop("names", []))}
    ambiguous = words("ambiguous", content.pop("ambiguous", []))
    aliases = Aliases(names | table("aliases"), table("includes"), table("lookalikes"), ambiguous)
    if content:
        raise MatcherError(f'In {origin}, "{next(iter(content))}" belongs under [aliases], [includes] or [lookalikes].')
    return aliases
