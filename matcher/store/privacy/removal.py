"""Delete records, and with them all that was derived from them."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from matcher.intake.records import digest
from matcher.intake.redaction import name_key
from matcher.intake.spelling import letters
from matcher.store.database import Database
from matcher.store.events import append_event, hide_ids
from matcher.store.merges import Merges
from matcher.store.naming import named
from matcher.store.privacy.wiping import UNFINISHED, finish_wiping
from matcher.store.queries import LISTED, check_job, listed
from matcher.store.settings import REMOVALS, increment
from matcher.store.vectors import PADDING_TEXT


@contextmanager
def removing(database: Database) -> Iterator[sqlite3.Connection]:
    """Yield a transaction in which records are deleted. What they leave behind goes too, down to the bytes on disk."""
    with database.locks.named("import"), database.transaction(write=True) as connection:
        yield connection
        delete_derived(connection)
    finish_wiping(database)


def delete_derived(connection: sqlite3.Connection) -> None:
    """Delete whatever no held record accounts for, and have the disk wiped."""
    connection.execute("DELETE FROM originals WHERE digest NOT IN (SELECT digest FROM files)")
    for cache in ("vectors", "terms"):
        held = "SELECT digest FROM texts UNION SELECT ?"
        unheld = f"SELECT rowid FROM {cache} WHERE digest NOT IN ({held})"  # reads the index, not the large rows
        connection.execute(f"DELETE FROM {cache} WHERE rowid IN ({unheld})", [digest(PADDING_TEXT)])
    connection.execute("DELETE FROM projections")
    for counter in ("revision", REMOVALS, UNFINISHED):
        increment(connection, counter)


def delete_candidates(connection: sqlite3.Connection, records: list[str]) -> None:
    """Delete records with all that is theirs. Any that were merged into them stand on their own again."""
    hide_ids(connection, telling_ids(connection, records))
    for statement in (
        f"DELETE FROM files WHERE kind = 'candidates' AND owner IN {LISTED}",
        f"DELETE FROM problems WHERE candidate_id IN {LISTED}",
        f"DELETE FROM journal WHERE json_extract(after, '$.merged_into') IN {LISTED}",
        f"UPDATE candidates SET merged_into = '' WHERE merged_into IN {LISTED}",
        f"DELETE FROM candidates WHERE candidate_id IN {LISTED}",
    ):
        connection.execute(statement, [listed(records)])


def delete_jobs(connection: sqlite3.Connection, job_ids: list[str]) -> None:
    """Delete jobs with their applications and decisions. The people stay."""
    # A file's name may be a person's, as when a CV was imported as an advert.
    from_files = f"SELECT owner FROM files WHERE kind = 'jobs' AND owner IN {LISTED}"
    for statement in (
        f"UPDATE events SET job_id = '' WHERE job_id IN ({from_files})",
        f"DELETE FROM settings WHERE name = 'open_job' AND value IN {LISTED}",
        f"DELETE FROM files WHERE kind = 'jobs' AND owner IN {LISTED}",
        f"DELETE FROM jobs WHERE job_id IN {LISTED}",
    ):
        connection.execute(statement, [listed(job_ids)])


def describe_job(database: Database, job_id: str) -> str:
    """Name a job, and count what would go with it."""
    query = """SELECT title, (SELECT count(*) FROM applications WHERE job_id = ?1),
        (SELECT count(*) FROM reviews WHERE job_id = ?1 AND decision || note != '') FROM jobs WHERE job_id = ?1"""
    with database.transaction() as connection:
        check_job(connection, job_id)
        title, applications, reviews = connection.execute(query, [job_id]).fetchone()
    job = named({job_id: title})
    return f"the job {job}, with its applications ({applications:,}) and your decisions and notes ({reviews:,})"


def delete_job(database: Database, job_id: str) -> None:
    """Delete one job for good."""
    with removing(database) as connection:
        check_job(connection, job_id)
        append_event(connection, "job deleted", job_id)
        # Retention must not take those who have just applied for people who were last seen years ago.
        connection.execute(
            """UPDATE candidates SET active_on = max(active_on, day) FROM (
                SELECT candidate_id AS id, max(day) AS day FROM (
                    SELECT job_id, candidate_id, max(applied_on, received_on) AS day FROM applications
                    UNION ALL SELECT job_id, candidate_id, substr(max(decided_at, noted_at), 1, 10) FROM reviews
                ) WHERE job_id = ? GROUP BY 1
            ) WHERE candidate_id = id""",
            [job_id],
        )
        delete_jobs(connection, [job_id])


def telling_ids(connection: sqlite3.Connection, records: list[str]) -> list[str]:
    """Return those IDs that could name somebody: all but a table's numbers, under a prefix that other IDs have too."""
    merges = Merges(connection)
    people = {row[0]: row for row in connection.execute("SELECT candidate_id, name, origin FROM candidates")}
    prefixes = Counter(_prefix(key) for key in people if key not in merges.into)
    names: dict[str, frozenset[str]] = {}
    for key in merges.records_of(records):  # a merged record may lack the name that its ID spells
        person = merges.current_id(key)
        names[person] = names.get(person, frozenset()) | name_key(people[key]["name"])

    def is_a_number(key: str) -> bool:
        prefix = _prefix(key)
        if people[key]["origin"] == "file" or prefix is None:
            return False
        is_shared = not prefix or prefixes[prefix] > (key not in merges.into)
        return is_shared and not any(part in prefix for part in names[merges.current_id(key)])

    return [key for key in records if not is_a_number(key)]


def _prefix(key: str) -> str | None:
    numbered = re.fullmatch(r"([^\d@]*)\d[\da-f-]*", key)
    return letters(numbered[1]) if numbered else None
