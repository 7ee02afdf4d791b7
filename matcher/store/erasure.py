"""Erase people, down to the bytes on disk."""

import shutil
import sqlite3

from matcher.intake.redaction import name_key
from matcher.store.database import Database
from matcher.store.events import append_event
from matcher.store.queries import LISTED, listed
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, increment, put_setting
from matcher.store.tombstones import Tombstones

UNFINISHED = "erasure_unfinished"
STAGING = "restoring"


def erase(database: Database, candidate_ids: list[str], spared_digest: str) -> None:
    """Delete these records in one transaction, and then every trace of them. `spared_digest` names no one's text."""
    with database.locks.named("import"), database.transaction(write=True) as connection:
        append_event(connection, "erasure", people=candidate_ids)
        tombstones = Tombstones(connection)
        query = f"SELECT * FROM candidates WHERE candidate_id IN {LISTED}"
        for person in connection.execute(query, [listed(candidate_ids)]).fetchall():
            _delete(connection, person, tombstones)
        connection.execute("DELETE FROM originals WHERE digest NOT IN (SELECT digest FROM files)")
        # Whatever no held text accounts for goes, and so the vectors of a person's earlier résumés go too.
        for cache in ("vectors", "terms"):
            held = "SELECT digest FROM texts UNION SELECT ?"
            connection.execute(f"DELETE FROM {cache} WHERE digest NOT IN ({held})", [spared_digest])
        connection.execute("DELETE FROM projections")
        increment(connection, "revision")
        increment(connection, UNFINISHED)
    finish_erasure(database)


def finish_erasure(database: Database) -> None:
    """Clean the runs and the file's free pages. If this is cut short, the next start repeats it."""
    if get_setting(database, UNFINISHED, "0") == "0":
        return
    with database.locks.named("import"):
        with database.transaction() as connection:
            held = {row[0] for row in connection.execute("SELECT candidate_id FROM candidates")}
        Runs(database).forget_all_but(held)
        shutil.rmtree(database.path.with_name(STAGING), ignore_errors=True)
        database.compact()
        put_setting(database, UNFINISHED, "0")


def _delete(connection: sqlite3.Connection, person: sqlite3.Row, tombstones: Tombstones) -> None:
    key, name = person["candidate_id"], name_key(person["name"])
    files = connection.execute("DELETE FROM files WHERE kind = 'candidates' AND owner = ? RETURNING digest", [key])
    tombstones.add(dict(person), [row[0] for row in files.fetchall()])
    for rowid, owner, path in connection.execute("SELECT rowid, candidate_id, path FROM problems").fetchall():
        if owner == key or (name and not owner and name <= name_key(path)):
            connection.execute("DELETE FROM problems WHERE rowid = ?", [rowid])
    id_may_name_them = person["origin"] == "file" or "@" in key or any(part in key.casefold() for part in name)
    if id_may_name_them or name & name_key(key):
        connection.execute("UPDATE numbers SET candidate_id = NULL WHERE candidate_id = ?", [key])
    connection.execute("DELETE FROM candidates WHERE candidate_id = ?", [key])
