"""Wipe deleted records from the disk, and put a restored backup's files in their place."""

import json
import shutil
from contextlib import suppress

from filelock import Timeout

from matcher.errors import MatcherError
from matcher.store.database import Database
from matcher.store.layout import ALIASES, STAGING
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, put_setting

UNFINISHED = "erasure_unfinished"
STAGED_RUNS = "staged_runs"
"""The setting that lists a restored backup's runs until they are in their place."""


def finish_wiping(database: Database) -> None:
    """Clear what a deletion or a restore left outside the tables. If this is cut short, the next start repeats it."""
    runs, staging = Runs(database), database.path.with_name(STAGING)
    if staging.exists():  # unless it is in use, a crash left it, and an old backup in it may hold someone erased
        with suppress(Timeout, OSError), database.locks.named("import", timeout=0):
            if not get_setting(database, STAGED_RUNS, ""):
                shutil.rmtree(staging)
    if get_setting(database, UNFINISHED, "0") == "0":
        return
    try:
        with database.locks.named("import"):
            if staged := get_setting(database, STAGED_RUNS, ""):
                runs.replace_with(staging / runs.folder.name, json.loads(staged))
                if (staging / ALIASES).exists():  # a backup without any leaves the present ones
                    (staging / ALIASES).replace(staging.with_name(ALIASES))
                put_setting(database, STAGED_RUNS, "")
            with database.transaction() as connection:
                held = {row[0] for row in connection.execute("SELECT candidate_id FROM candidates")}
            runs.forget_all_but(held)
            shutil.rmtree(staging, ignore_errors=True)
            database.compact()
            put_setting(database, UNFINISHED, "0")
    except MatcherError as error:
        raise MatcherError(f"Deleted records have yet to be wiped from the disk. {error}") from error
