"""A backup is one ZIP of the database, the runs and the user's aliases."""

import re
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from matcher.errors import MatcherError
from matcher.store.activity import between_trainings
from matcher.store.database import Database
from matcher.store.events import log_event
from matcher.store.files import private, writing
from matcher.store.layout import ALIASES, RUN_NAME, STAGING
from matcher.store.privacy.carrying_over import carry_over
from matcher.store.privacy.wiping import STAGED_RUNS, finish_wiping
from matcher.store.queries import listed
from matcher.store.schema import MIGRATIONS
from matcher.store.settings import get_setting, put_setting

_RUN_FILE = re.compile(rf"models/{RUN_NAME}/\w+\.(?:json|jsonl|safetensors)")
_NO_BACKUP = "That file is damaged, or is not a Matcher backup; nothing was changed."


def back_up(database: Database, target: IO[bytes]) -> None:
    """Write a consistent copy, even while the workspace is in use."""
    home = database.path.parent
    with _staging(database) as staging, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        log_event(database, "export", what="backup")
        (copied := staging / database.path.name).touch(mode=0o600)
        with database.transaction() as source, closing(sqlite3.connect(copied)) as copy:
            source.backup(copy)
        archive.write(copied, copied.name)
        with suppress(FileNotFoundError):
            archive.writestr(ALIASES, (home / ALIASES).read_bytes())
        # Results go first: a run that finishes meanwhile is then saved as stopped, never with earlier weights.
        for path in sorted(home.glob("models/*/*"), key=lambda path: (path.name != "results.json", path)):
            if _RUN_FILE.fullmatch(name := path.relative_to(home).as_posix()):
                with suppress(FileNotFoundError):
                    archive.writestr(name, path.read_bytes())


def restore(database: Database, backup: IO[bytes]) -> int:
    """Put a backup in the place of the workspace, and return how many records in it were left out as erased.

    All is prepared on a copy. The database is then replaced in one step, and the runs follow it even after a crash.
    """
    with between_trainings(database), _staging(database) as staging:
        restored = _unpack(backup, staging)
        left_out = carry_over(database, restored)
        put_setting(restored, STAGED_RUNS, listed(folder.name for folder in staging.glob("models/*")))
        with restored.transaction() as source:
            database.overwrite_with(source)
    finish_wiping(database)
    return left_out


@contextmanager
def _staging(database: Database) -> Iterator[Path]:
    """Yield an empty folder inside the workspace, where an erasure will find whatever a crash leaves."""
    finish_wiping(database)
    folder = database.path.with_name(STAGING)
    with database.locks.named("import"):
        shutil.rmtree(folder, ignore_errors=True)
        with writing(folder):
            folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            if not get_setting(database, STAGED_RUNS, ""):
                shutil.rmtree(folder, ignore_errors=True)


def _unpack(backup: IO[bytes], staging: Path) -> Database:
    try:
        with writing(staging), zipfile.ZipFile(backup) as archive:
            (staging / "models").mkdir(mode=0o700)
            others = [name for name in archive.namelist() if name == ALIASES or _RUN_FILE.fullmatch(name)]
            for name in ["matcher.db", *others]:
                (staging / name).parent.mkdir(mode=0o700, exist_ok=True)
                with archive.open(name) as packed, open(staging / name, "wb", opener=private) as file:
                    shutil.copyfileobj(packed, file)
        with closing(sqlite3.connect(staging / "matcher.db")) as connection:
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise MatcherError("That backup was made by a newer Matcher; upgrade Matcher to restore it.")
            if not version or connection.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise MatcherError(_NO_BACKUP)
            connection.execute("SELECT 1 FROM candidates, erased, events LIMIT 0")  # another program's file fails
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, sqlite3.DatabaseError) as error:
        raise MatcherError(_NO_BACKUP) from error
    return Database(staging)  # migrates one from an older version
