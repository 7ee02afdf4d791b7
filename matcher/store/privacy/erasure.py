"""Erase people: their records, and whatever else in the workspace is theirs or names them."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from matcher.errors import MatcherError
from matcher.intake.records import readable
from matcher.store.changes import apply, changes_to, held_row
from matcher.store.database import Database
from matcher.store.duplicates import likely_duplicates
from matcher.store.events import append_event
from matcher.store.merges import Merges
from matcher.store.naming import named
from matcher.store.privacy.mentions import Mentions
from matcher.store.privacy.removal import delete_candidates, delete_jobs, removing
from matcher.store.privacy.tombstones import add_tombstone, file_fingerprint, load_traits, path_fingerprint
from matcher.store.queries import LISTED, listed


@dataclass(frozen=True)
class Erasure:
    """What goes with some people. Each is an ID with its name or title."""

    people: dict[str, str]
    other_records: dict[str, str]
    """Those merged into them, and their letters and references that became candidates of their own."""
    adverts: dict[str, str]
    """The jobs whose advert is one of their CVs."""
    staying: dict[str, str]
    """Their likely duplicates, who are not erased with them."""

    def describe(self) -> str:
        """Name them all in one phrase."""
        phrase = named(self.people)
        phrase += f", with their other records {named(self.other_records)}" if self.other_records else ""
        return phrase + (f", and their CV as the advert of {named(self.adverts)}" if self.adverts else "")


def preview_erasure(database: Database, candidate_ids: Collection[str]) -> Erasure:
    """Say what erasing would remove."""
    with database.transaction() as connection:
        people = _records_by_person(connection, candidate_ids)
        mentions = Mentions(connection, people)
        records = [*(key for own in people.values() for key in own), *mentions.stray_records()]
        query = f"SELECT candidate_id, name FROM candidates WHERE candidate_id IN {LISTED}"
        names = dict(connection.execute(query, [listed(records)]))
        query = f"SELECT job_id, title FROM jobs WHERE job_id IN {LISTED}"
        adverts = dict(connection.execute(query, [listed(mentions.adverts())]))
    called = {key: max((names[each] for each in own), key=bool) for key, own in people.items()}
    others = {key: name for key, name in names.items() if key not in people}
    twins: dict[str, str] = {}
    for one, name, other, other_name, _ in likely_duplicates(database).to_numpy():
        if one in people or other in people:
            twins |= {one: name, other: other_name}
    return Erasure(called, others, adverts, {key: twins[key] for key in sorted(twins.keys() - names.keys())})


def erase(database: Database, candidate_ids: Collection[str], confirmed: Erasure | None = None) -> None:
    """Delete people and their merged records in one transaction, and then every trace of them."""
    with removing(database) as connection:
        people = _records_by_person(connection, candidate_ids)
        records = [key for own in people.values() for key in own]
        if confirmed and not (confirmed.people | confirmed.other_records).keys() >= set(records):
            raise MatcherError("Another record has been merged with theirs since you were asked; nothing was erased.")
        append_event(connection, "erasure", people=records)
        for fingerprints in erase_records(connection, people):
            add_tombstone(connection, fingerprints)


def erase_records(connection: sqlite3.Connection, people: dict[str, list[str]]) -> list[set[str]]:
    """Delete some people's records and the mentions of them, and return each person's fingerprints."""
    mentions = Mentions(connection, people)
    owners = {key: person for person, own in people.items() for key in own} | mentions.stray_records()
    fingerprints: dict[str, set[str]] = defaultdict(set)
    for key, person in owners.items():
        if traits := load_traits(connection, key):
            fingerprints[person] |= traits.fingerprints()
    for job_id, person in mentions.adverts().items():
        files = connection.execute("SELECT digest FROM files WHERE kind = 'jobs' AND owner = ?", [job_id])
        fingerprints[person] |= {file_fingerprint(row[0]) for row in files}
        _remove_advert(connection, job_id, mentions)
    for path, person in mentions.listed_paths().items():
        fingerprints[person].add(path_fingerprint(path))
        connection.execute("DELETE FROM problems WHERE candidate_id = '' AND path = ?", [path])
    unlisted = "json_extract(key, '$.path') NOT IN (SELECT path FROM problems)"  # any of them may name them
    connection.execute(f"DELETE FROM journal WHERE changed = 'problems' AND {unlisted}")
    delete_candidates(connection, list(owners))
    return list(fingerprints.values())


def _records_by_person(connection: sqlite3.Connection, candidate_ids: Collection[str]) -> dict[str, list[str]]:
    merges = Merges(connection)
    people = defaultdict(list)
    for key in merges.records_of(map(merges.existing, candidate_ids)):
        people[merges.current_id(key)].append(key)
    return dict(people)


def _remove_advert(connection: sqlite3.Connection, job_id: str, mentions: Mentions) -> None:
    """Delete the job that a CV became. A real job that was given the CV as its advert only loses that."""
    query = "SELECT 1 FROM applications WHERE job_id = ?1 UNION SELECT 1 FROM reviews WHERE job_id = ?1"
    if mentions.named_in(job_id) or not connection.execute(query, [job_id]).fetchone():
        connection.execute("UPDATE events SET job_id = '' WHERE job_id = ?", [job_id])
        delete_jobs(connection, [job_id])
        return
    job = held_row(connection, "jobs", job_id=job_id)
    title = "" if mentions.named_in(job["title"]) else job["title"]
    for change in changes_to("jobs", job, job | {"title": title, "description": ""} | readable(title)):
        apply(connection, change)
    connection.execute("DELETE FROM files WHERE kind = 'jobs' AND owner = ?", [job_id])
    connection.execute("DELETE FROM journal WHERE job_id = ? AND changed != 'applications'", [job_id])
