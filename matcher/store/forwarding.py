"""The notes by which a move survives a crash, and a moved workspace is found from its old folder.

A move notes its `Plan` in the old folder, and makes a copy beside the new one. Renaming that copy is the one step
that moves the workspace. Whoever then finds the note deletes what is left: the copy before it, the original after.
"""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from matcher.store.checksums import read_sealed_json, write_sealed_json
from matcher.store.layout import ALIASES, DATABASE, LOCKS, MOVED, MOVING, STAGING, run_folders
from matcher.store.locks import Locks

MOVE_LOCK = "move"


@dataclass(frozen=True)
class Plan:
    """Where a workspace is going. The token tells its copy from any other workspace that turns up there."""

    destination: Path
    token: str

    @property
    def draft(self) -> Path:
        """The copy, until it is whole."""
        return self.destination.with_name(f"{self.destination.name}.{self.token}.part")

    @property
    def receipt(self) -> str:
        """The name of an empty file in the copy."""
        return f"arrived-{self.token}"

    def has_arrived(self) -> bool:
        """Tell whether the copy has taken its place."""
        return (self.destination / self.receipt).exists()

    def note_in(self, home: Path) -> None:
        """Record that the move has begun."""
        write_sealed_json(home / MOVING, {"to": str(self.destination), "token": self.token})


def settle(home: Path) -> None:
    """Complete or take back the move that is noted in a folder. The caller holds `MOVE_LOCK`."""
    plan = _read_plan(home / MOVING)
    if plan and plan.has_arrived():
        for name in (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", ALIASES, STAGING):
            _delete(home / name)
        for folder in run_folders(home):
            _delete(folder)
        (home / MOVING).replace(home / MOVED)
        _delete(plan.destination / plan.receipt)
        return
    if plan:
        _delete(plan.draft)
    _delete(home / MOVING)


def forwarded(home: Path) -> Path | None:
    """Return where a folder's workspace has gone, if it has. A move that is under way is waited for."""
    with suppress(OSError):  # Windows deletes no file that is open; the next call tries again
        if (home / MOVING).exists():
            with Locks(home / LOCKS).named(MOVE_LOCK):
                settle(home)
    try:
        return destination_of(home)
    except OSError:  # opening the folder will report it
        return None


def destination_of(home: Path) -> Path | None:
    """Return the same, without waiting and without tidying up."""
    if (plan := _read_plan(home / MOVING)) and plan.has_arrived():
        return plan.destination
    # The note is synced to the user's other computers too, where it leads nowhere.
    if (plan := _read_plan(home / MOVED)) and plan.destination.is_dir():
        return plan.destination
    return None


def _read_plan(path: Path) -> Plan | None:
    note = read_sealed_json(path)
    return Plan(Path(note["to"]), note["token"]) if note.keys() >= {"to", "token"} else None


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
