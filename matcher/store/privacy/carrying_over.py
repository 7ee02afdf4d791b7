"""What a restored backup takes from the workspace that it replaces: the erasures, the log and the counters."""

import sqlite3
from collections import defaultdict

from matcher.store.database import Database
from matcher.store.events import append_event, continue_log, hide_ids
from matcher.store.merges import Merges
from matcher.store.privacy.erasure import erase_records
from matcher.store.privacy.removal import delete_derived, telling_ids
from matcher.store.privacy.tombstones import load_traits
from matcher.store.settings import REMOVALS


def carry_over(database: Database, restored: Database) -> int:
    """Bring an unpacked backup up to date, and return how many of its records have been erased since it was made."""
    with database.transaction() as present, restored.transaction(write=True) as past:
        # A revision or a run's number must never stand for two things.
        past.executemany(
            "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO UPDATE SET value = max(value + 0, excluded.value + 0)",
            present.execute("SELECT * FROM settings WHERE name IN ('revision', 'trainings', ?)", [REMOVALS]),
        )
        past.execute("DELETE FROM tasks")
        if continue_log(past, present):
            hide_ids(past, telling_ids(present, sorted(_ids(present) - _ids(past))))
            hide_ids(past, [key for key in _ids(present) & _ids(past) if _is_anothers(key, present, past)])
        append_event(past, "restore")
        erased = _erased_since(present, past)
        if erased:
            erase_records(past, erased)
        past.executemany("INSERT OR IGNORE INTO erased VALUES (?, ?)", present.execute("SELECT * FROM erased"))
        delete_derived(past)
    return sum(map(len, erased.values()))


def _erased_since(present: sqlite3.Connection, past: sqlite3.Connection) -> dict[str, list[str]]:
    """Return their records by person. Whoever the backup holds beside an erasure was not meant by it."""
    earlier = {row[0] for row in past.execute("SELECT erasure FROM erased")}
    fingerprints = {each for each, erasure in present.execute("SELECT * FROM erased") if erasure not in earlier}
    if not fingerprints:
        return {}
    matching = (key for key in _ids(past) if (traits := load_traits(past, key)) and traits.matches(fingerprints))
    gone = [key for key in matching if not _is_still_held(key, present, past)]
    merges, erased = Merges(past), defaultdict(list)
    for key in merges.records_of(gone):
        if not _is_still_held(key, present, past):  # a merge may have been undone before the erasure
            erased[merges.current_id(key)].append(key)
    return dict(erased)


def _is_still_held(key: str, present: sqlite3.Connection, past: sqlite3.Connection) -> bool:
    now, then = load_traits(present, key), load_traits(past, key)
    return bool(now and then and (now == then or then.matches(now.fingerprints())))


def _is_anothers(key: str, present: sqlite3.Connection, past: sqlite3.Connection) -> bool:
    query = "SELECT name, email FROM candidates WHERE candidate_id = ?"
    is_unchanged = present.execute(query, [key]).fetchone() == past.execute(query, [key]).fetchone()
    return not is_unchanged and not _is_still_held(key, present, past)


def _ids(connection: sqlite3.Connection) -> set[str]:
    return {row[0] for row in connection.execute("SELECT candidate_id FROM candidates")}
