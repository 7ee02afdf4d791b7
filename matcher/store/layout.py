"""The names of what a workspace holds."""

import re
from pathlib import Path

DATABASE, ALIASES, RUNS, LOCKS = "matcher.db", "aliases.toml", "models", "locks"
RUN_NAME = r"([a-z]+)-(\d+)"
STAGING = "restoring"
"""The folder in which a backup is packed or unpacked."""
MOVING, MOVED = "moving.json", "moved.json"
"""The note of where the workspace is going, and the same once nothing is left of it here."""


def run_folders(home: Path) -> list[Path]:
    """Return the runs' folders, half-made ones too, and nothing else that is kept among them."""
    paths = (home / RUNS).glob("*")
    return [path for path in paths if re.fullmatch(RUN_NAME, path.name) or (path / "settings.json").exists()]
