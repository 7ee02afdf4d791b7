"""Move a workspace out of a synced or network folder. `forwarding` says how that survives a crash."""

import secrets
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from filelock import Timeout

from matcher.errors import MatcherError
from matcher.store.activity import GATE, live_task_kinds
from matcher.store.database import Database
from matcher.store.files import flush_folder, replacing, writing
from matcher.store.forwarding import MOVE_LOCK, Plan, destination_of, settle
from matcher.store.layout import ALIASES, DATABASE, RUNS, run_folders
from matcher.store.location import chosen_home, default_home, local_home
from matcher.store.privacy.wiping import finish_wiping
from matcher.store.synced import exposure

_BUSY = "The workspace is busy with an import, a training or other work; move it when that has ended."


def reason_to_move(home: Path) -> str:
    """Name the synced or network place that a workspace lies in, unless the user chose it."""
    return exposure(home) if not chosen_home() and home == default_home() else ""


def move_to_local_folder(database: Database) -> Path:
    """Move the workspace, unless that has just been done, and return where it is."""
    home = database.path.parent
    if chosen_home():
        raise MatcherError("MATCHER_HOME says where the workspace is; move its files yourself, and change that.")
    if not reason_to_move(home) and not destination_of(home):
        raise MatcherError(f"The workspace {home} is in no synced or network folder by default; nothing was moved.")
    with database.locks.named(MOVE_LOCK):
        settle(home)
        if destination := destination_of(home):
            return destination
        plan = Plan(_free_folder(local_home()), secrets.token_hex(4))
        try:
            _move(database, plan)
        except Timeout as error:
            raise MatcherError(_BUSY) from error
        finally:
            with writing(home):
                settle(home)
    return plan.destination


def _free_folder(wanted: Path) -> Path:
    """Return a folder that holds nothing: the wanted one, or else the same with a number."""
    for number in count(1):
        folder = wanted if number == 1 else wanted.with_name(f"{wanted.name}-{number}")
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            break
    return folder


def _move(database: Database, plan: Plan) -> None:
    locks = database.locks
    with locks.named(GATE, timeout=1):
        if live_task_kinds(database) or locks.held("*", but={GATE, MOVE_LOCK}):
            raise MatcherError(_BUSY)
        finish_wiping(database)
        # The transaction writes nothing; it keeps everyone else from writing what the copy would miss.
        with locks.named("import", timeout=1), database.transaction(write=True), writing(plan.destination):
            plan.note_in(database.path.parent)
            _copy(database, plan)
            if plan.destination.exists():
                plan.destination.rmdir()  # fails unless it is still empty
            plan.draft.rename(plan.destination)
            flush_folder(plan.destination.parent)


def _copy(database: Database, plan: Plan) -> None:
    """Make the draft, and see that all of it is on the disk, since the original is deleted next."""
    home, draft = database.path.parent, plan.draft
    draft.mkdir(mode=0o700, parents=True)
    for name in (DATABASE, plan.receipt):
        (draft / name).touch(mode=0o600)
    with database.transaction() as source, closing(sqlite3.connect(draft / DATABASE)) as copy:
        source.backup(copy)
    (draft / RUNS).mkdir(mode=0o700)
    for path in [home / ALIASES, *(path for folder in run_folders(home) for path in [folder, *folder.rglob("*")])]:
        target = draft / path.relative_to(home)
        if path.is_dir():
            target.mkdir(mode=0o700)
        elif path.exists():
            with path.open("rb") as original, replacing(target) as file:
                shutil.copyfileobj(original, file)
    for folder in (*run_folders(draft), draft / RUNS, draft):
        flush_folder(folder)
