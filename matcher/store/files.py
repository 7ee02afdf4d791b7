"""Write files so that a reader, or a crash, never meets half of one."""

import json
from pathlib import Path
from typing import Any

from matcher.errors import MatcherError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file in one step."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def write_json(path: Path, content: Any) -> None:
    """Replace a JSON file in one step."""
    write_atomically(path, json.dumps(content, indent=1).encode())


def read_json(path: Path) -> Any:
    """Read a JSON file."""
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise MatcherError(f"{path} is damaged; restore it from a backup, or delete it.") from error
