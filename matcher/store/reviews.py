"""The recruiter's own work: decisions and notes."""

import sqlite3
from collections import defaultdict

import pandas as pd

from matcher.errors import MatcherError
from matcher.outcomes import DECISIONS
from matcher.store.corpus import PAIR, Corpus
from matcher.store.database import Database
from matcher.store.events import append_event, now
from matcher.store.merges import Merges
from matcher.store.queries import LISTED, check_job, listed

MAX_NOTE_CHARACTERS = 10_000
Review = tuple[str, str]
"""A decision and a note. Both are empty for someone who has only been read."""
NOTE_SEPARATOR = " | "
_THEIRS = f"job_id = ? AND candidate_id IN {LISTED}"


def load_reviews(database: Database, corpus: Corpus, job_id: str) -> dict[str, Review]:
    """Return a job's reviews by candidate ID."""
    with database.transaction() as connection:
        rows = connection.execute("SELECT * FROM reviews WHERE job_id = ?", [job_id]).fetchall()
    return {key: (decision, note) for _, key, decision, note, _ in _by_person(rows, corpus)}


def all_reviews(database: Database, corpus: Corpus, people: list[str] | None = None) -> pd.DataFrame:
    """Return the reviews of all jobs, of everyone or of some candidate IDs."""
    query = "SELECT * FROM reviews" + (f" WHERE candidate_id IN {LISTED}" if people else "")
    with database.transaction() as connection:
        rows = connection.execute(query, [listed(people)] if people else []).fetchall()
    return pd.DataFrame(_by_person(rows, corpus), columns=[*PAIR, "decision", "note", "decided_at"], dtype=object)


def save_review(
    database: Database, job_id: str, candidate_id: str, decision: str | None, note: str | None, seen_note: str | None
) -> Review:
    """Record a decision, a note or both, and return what they were. With neither, the résumé has been read.

    A note replaces the `seen_note`. Whatever has been written elsewhere since that was seen is kept beside it.
    """
    if decision and decision not in DECISIONS:
        raise MatcherError(f"A decision is one of {', '.join(DECISIONS)}, not '{decision}'.")
    if len(note or "") > MAX_NOTE_CHARACTERS:
        raise MatcherError(f"A note may have up to {MAX_NOTE_CHARACTERS:,} characters.")
    with database.transaction(write=True) as connection:
        check_job(connection, job_id)
        merges = Merges(connection)
        records = merges.records_of([merges.existing(candidate_id)])
        key = {"job_id": job_id, "candidate_id": _applicant(connection, job_id, records)}
        rows = connection.execute(f"SELECT * FROM reviews WHERE {_THEIRS}", [job_id, listed(records)]).fetchall()
        before = _combined(rows)[:2]
        connection.execute("INSERT OR IGNORE INTO reviews VALUES (:job_id, :candidate_id, '', '', '', '')", key)
        if decision == "":
            connection.execute(f"UPDATE reviews SET decision = '' WHERE {_THEIRS}", [job_id, listed(records)])
        if decision is not None:
            _update(connection, key, decision=decision, decided_at=now())
        if decision not in (None, before[0]):
            append_event(connection, "decision", job_id, [key["candidate_id"]], decision=decision, before=before[0])
        if note is not None:
            _write_note(connection, key, rows, _with_unseen(note, seen_note, before[1]))
    return before


def _applicant(connection: sqlite3.Connection, job_id: str, records: list[str]) -> str:
    """Return the first record that applied, or else the first. A review then stays with it if a merge is undone."""
    query = f"SELECT candidate_id FROM applications WHERE {_THEIRS}"
    applied = {row[0] for row in connection.execute(query, [job_id, listed(records)])}
    return next((record for record in records if record in applied), records[0])


def _by_person(rows: list[sqlite3.Row], corpus: Corpus) -> list[tuple[str, str, str, str, str]]:
    """Return each person's review of each job, the latest decision last."""
    groups = defaultdict(list)
    for row in rows:
        groups[row["job_id"], corpus.merged.get(row["candidate_id"], row["candidate_id"])].append(row)
    return sorted(((*pair, *_combined(own)) for pair, own in groups.items()), key=lambda review: review[-1])


def _combined(rows: list[sqlite3.Row]) -> tuple[str, str, str]:
    """Of a merged person's reviews, return the latest decision, all the notes, and the decision's time."""
    decisions = [(row["decided_at"], row["decision"]) for row in rows if row["decision"]]
    decided_at, decision = max(decisions, default=("", ""))
    notes = [row["note"] for row in sorted(rows, key=lambda row: row["candidate_id"]) if row["note"]]
    return decision, NOTE_SEPARATOR.join(dict.fromkeys(notes)), decided_at


def _with_unseen(note: str, seen: str | None, held: str) -> str:
    if seen in (None, held) or held in note:
        return note
    added = note.removeprefix(seen or "").strip() if held.startswith(seen or "") else note
    return NOTE_SEPARATOR.join([held, added]) if added and added not in held else held


def _write_note(connection: sqlite3.Connection, key: dict[str, str], rows: list[sqlite3.Row], note: str) -> None:
    """A merged person's other records keep their own notes, for as long as those stand in the new one."""
    for row in rows:
        if row["note"] and row["candidate_id"] != key["candidate_id"]:
            before, found, after = note.partition(row["note"])
            if found:
                note = NOTE_SEPARATOR.join(filter(None, (part.strip(NOTE_SEPARATOR) for part in (before, after))))
            else:
                _update(connection, key | {"candidate_id": row["candidate_id"]}, note="")
    _update(connection, key, note=note, noted_at=now())


def _update(connection: sqlite3.Connection, key: dict[str, str], **values: str) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in values)
    statement = f"UPDATE reviews SET {assignments} WHERE job_id = :job_id AND candidate_id = :candidate_id"
    connection.execute(statement, key | values)
