"""A checksum that a file carries in itself, so that the two are always written, copied and lost together.

It is the first entry of a JSON file, or of a safetensors header. It covers every byte, with its own digits as zeros.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from matcher.store.files import write_atomically

_KEY, _PREFIX, _BLANK = "checksum", "matcher-sha256:", "0" * 64
PLACEHOLDER = {_KEY: _PREFIX + _BLANK}
_HEAD_BYTES = 128
_DIGITS = re.compile(f"{_PREFIX}([0-9a-f]{{64}})".encode())


def sealed(content: bytes) -> bytes:
    """Fill in the `PLACEHOLDER` at the start of a file's content."""
    return content.replace(_BLANK.encode(), hashlib.sha256(content).hexdigest().encode(), 1)


def is_altered(content: bytes) -> bool:
    """Tell whether content differs from its checksum. What the first release wrote has none, and passes."""
    head = content[:_HEAD_BYTES]
    if digits := _DIGITS.search(head):
        return sealed(content.replace(digits[1], _BLANK.encode(), 1)) != content
    # With either mark left, the damage is in the checksum itself.
    return f'"{_KEY}":'.encode() in head or _PREFIX.encode() in head


def write_sealed_json(path: Path, content: dict[Any, Any]) -> None:
    """Replace a JSON file in one step, with a checksum."""
    write_atomically(path, sealed(json.dumps(PLACEHOLDER | content, indent=1).encode()))


def read_sealed_json(path: Path) -> dict[str, Any]:
    """Read a JSON object, or nothing if the file is missing, damaged or altered."""
    try:
        written = path.read_bytes()
        content = None if is_altered(written) else json.loads(written)
    except (FileNotFoundError, ValueError):
        return {}
    if not isinstance(content, dict):
        return {}
    content.pop(_KEY, None)
    return content
