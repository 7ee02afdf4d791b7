"""Erase people, down to the bytes on disk."""

import json
import re
import shutil
import sqlite3
from contextlib import suppress

from filelock import Timeout

from matcher.errors import MatcherError
from matcher.intake.redaction import name_key
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.queries import LISTED, listed
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, increment, put_setting
from matcher.store.tombstones import Tombstones

UNFINISHED = "erasure_unfinished"
STAGING = "restoring"
"""The folder in which a backup is packed or unpacked."""
STAGED_RUNS = "staged_runs"
"""The setting that lists a restored backup's runs until they are in their place."""

_WITH_MERGED = f"""
    WITH RECURSIVE person (id) AS (
        SELECT * FROM {LISTED} UNION
        SELECT iif(candidate_id = id, merged_into, candidate_id) FROM merged, person
        WHERE id IN (candidate_id, merged_into)
    ), merged AS MATERIALIZED (SELECT candidate_id, merged_into FROM candidates WHERE merged_into != '')
    SELECT * FROM candidates WHERE candidate_id IN person"""


def erase(database: Database, candidate_ids: list[str], spared_digest: str) -> None:
    """Delete people and their merged records in one transaction, and then every trace of them.

    The vectors of `spared_digest`, which is nobody's text, are kept.
    """
    with database.locks.named("import"), database.transaction(write=True) as connection:
        people = connection.execute(_WITH_MERGED, [listed(candidate_ids)]).fetchall()
        append_event(connection, "erasure", people=[person["candidate_id"] for person in people])
        hide_telling_ids(connection, people)
        _delete_problems(connection, people)
        tombstones = Tombstones(connection)
        for person in people:
            _delete(connection, person, tombstones)
        connection.execute("DELETE FROM originals WHERE digest NOT IN (SELECT digest FROM files)")
        # Whatever no held text accounts for goes, and so the vectors of a person's earlier résumés go too.
        for cache in ("vectors", "terms"):
            held = "SELECT digest FROM texts UNION SELECT ?"
            unheld = f"SELECT rowid FROM {cache} WHERE digest NOT IN ({held})"  # reads the index, not the large rows
            connection.execute(f"DELETE FROM {cache} WHERE rowid IN ({unheld})", [spared_digest])
        connection.execute("DELETE FROM projections")
        increment(connection, "revision")
        increment(connection, UNFINISHED)
    finish_erasure(database)


def finish_erasure(database: Database) -> None:
    """Clear what an erasure or a restore left outside the tables. If this is cut short, the next start repeats it."""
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
                put_setting(database, STAGED_RUNS, "")
            with database.transaction() as connection:
                held = {row[0] for row in connection.execute("SELECT candidate_id FROM candidates")}
            runs.forget_all_but(held)
            shutil.rmtree(staging, ignore_errors=True)
            database.compact()
            put_setting(database, UNFINISHED, "0")
    except MatcherError as error:
        raise MatcherError(f"Deleted records have yet to be wiped from the disk. {error}") from error


def hide_telling_ids(connection: sqlite3.Connection, people: list[sqlite3.Row]) -> None:
    """Take those IDs out of the log that could name somebody: a file's name, an email, or part of a name."""
    names: dict[str, frozenset[str]] = {}
    for person in people:  # a merged record may lack the name that its ID spells
        for key in filter(None, (person["candidate_id"], person["merged_into"])):
            names[key] = names.get(key, frozenset()) | name_key(person["name"])
    for person in people:
        key = person["candidate_id"]
        name = names[key] | names.get(person["merged_into"], frozenset())
        spelled = " ".join([key.casefold(), *name_key(key)])
        if person["origin"] == "file" or "@" in key or any(part in spelled for part in name):
            connection.execute("UPDATE numbers SET candidate_id = NULL WHERE candidate_id = ?", [key])


def _delete_problems(connection: sqlite3.Connection, people: list[sqlite3.Row]) -> None:
    """Delete theirs, and those of ownerless files that are named after them."""
    for person in people:
        connection.execute("DELETE FROM problems WHERE candidate_id = ?", [person["candidate_id"]])
    names = {name for person in people if (name := name_key(person["name"]))}
    emails = {person["email"].casefold() for person in people if person["email"]}
    for rowid, path in connection.execute("SELECT rowid, path FROM problems WHERE candidate_id = ''").fetchall():
        words = name_key(re.sub(r"[\W\d_]+", " ", path)) | name_key(path)
        if any(name <= words for name in names) or any(email in path.casefold() for email in emails):
            connection.execute("DELETE FROM problems WHERE rowid = ?", [rowid])


def _delete(connection: sqlite3.Connection, person: sqlite3.Row, tombstones: Tombstones) -> None:
    key = person["candidate_id"]
    files = connection.execute("DELETE FROM files WHERE kind = 'candidates' AND owner = ? RETURNING digest", [key])
    tombstones.add(dict(person), [row[0] for row in files.fetchall()])
    connection.execute("DELETE FROM candidates WHERE candidate_id = ?", [key])
