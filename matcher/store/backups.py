"""A backup is one ZIP of the database and the runs."""

import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import IO

from matcher.errors import MatcherError
from matcher.store.corpus import current_revision
from matcher.store.database import Database
from matcher.store.erasure import STAGING
from matcher.store.events import append_event, log_event
from matcher.store.files import private
from matcher.store.runs import Runs
from matcher.store.tombstones import Tombstones

_RUN_FILE = re.compile(r"models/[a-z]+-\d+/\w+\.(?:json|jsonl|safetensors)")


def back_up(database: Database, target: IO[bytes]) -> None:
    """Write a consistent copy, even while the workspace is in use."""
    home = database.path.parent
    log_event(database, "export", what="backup")
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, True, 1) as archive,
    ):
        with database.transaction() as source, closing(sqlite3.connect(Path(scratch, "copy"))) as copy:
            source.backup(copy)
        archive.write(Path(scratch, "copy"), database.path.name)
        for path in sorted(home.glob("models/*/*")):
            if _RUN_FILE.fullmatch(name := path.relative_to(home).as_posix()) and path.exists():
                archive.write(path, name)


def restore(database: Database, backup: IO[bytes]) -> list[str]:
    """Put a backup in the place of the workspace, once it has proved sound. Return who in it has since been erased."""
    runs, staging = Runs(database), database.path.with_name(STAGING)
    if any(run.state in ("waiting", "training") for run in runs.all()):
        raise MatcherError("A training is under way; stop it before restoring a backup.")
    with database.locks.named("import"):
        try:
            restored = _unpack(backup, staging)
            erased = _carry_over(database, restored)
            with restored.transaction() as source:
                database.overwrite_with(source)
            for folder in runs.folder.glob("*-*/"):
                shutil.rmtree(folder)
            runs.folder.mkdir(mode=0o700, exist_ok=True)
            for folder in staging.glob("models/*"):
                folder.rename(runs.folder / folder.name)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    return erased


def _unpack(backup: IO[bytes], staging: Path) -> Database:
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(mode=0o700)
    try:
        with zipfile.ZipFile(backup) as archive:
            for name in ["matcher.db", *filter(_RUN_FILE.fullmatch, archive.namelist())]:
                (staging / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with archive.open(name) as packed, open(staging / name, "wb", opener=private) as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise MatcherError("That file is damaged, or is not a Matcher backup; nothing was changed.") from error
    restored = Database(staging)  # refuses one from a newer version, and migrates one from an older
    with restored.transaction() as connection:
        if connection.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise MatcherError("The database in that backup is damaged; nothing was changed.")
    return restored


def _carry_over(database: Database, restored: Database) -> list[str]:
    """Keep the record of erasures, so that an old backup brings nobody back, and outdate every cache."""
    with database.transaction() as connection:
        fingerprints = connection.execute("SELECT fingerprint FROM erased").fetchall()
        held = {row[0] for row in connection.execute("SELECT candidate_id FROM candidates")}
    revision = max(current_revision(database), current_revision(restored)) + 1
    with restored.transaction(write=True) as connection:
        connection.executemany("INSERT OR IGNORE INTO erased VALUES (?)", fingerprints)
        connection.execute("INSERT OR REPLACE INTO settings VALUES ('revision', ?)", [revision])
        connection.execute("DELETE FROM tasks")
        append_event(connection, "restore")
        tombstones = Tombstones(connection)
        files = "SELECT digest FROM files WHERE kind = 'candidates' AND owner = ?"
        return [
            key
            for person in connection.execute("SELECT * FROM candidates")
            if (key := person["candidate_id"]) not in held
            and tombstones.cover(dict(person), (row[0] for row in connection.execute(files, [key])))
        ]
