"""Which of a person's résumés is ranked."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from matcher.store.queries import LISTED, listed

REMARK_CHARACTERS, REMARK_RATIO = 200, 10
FULL_CHARACTERS = 300


class Version(NamedTuple):
    """A stored résumé without its text. `sent_on` is empty for a record's first, where no row dated it."""

    resume_id: int
    candidate_id: str
    sent_on: str
    added_on: str
    year: str
    is_attachment: bool
    shows_career: bool
    length: int
    digest: str
    language: str


def ranked_versions(
    connection: sqlite3.Connection, merged: Mapping[str, str], records: list[str] | None = None
) -> dict[str, Version]:
    """Return the résumé that is ranked for each person who has any, of all records or of some."""
    query = f"SELECT {', '.join(Version._fields)} FROM resumes"
    query += f" WHERE candidate_id IN {LISTED}" if records else ""
    versions: dict[str, list[Version]] = defaultdict(list)
    for version in map(Version._make, connection.execute(query, [listed(records)] if records else [])):
        versions[merged.get(version.candidate_id, version.candidate_id)].append(version)
    query = f"SELECT candidate_id, max(applied_on) FROM applications WHERE candidate_id IN {LISTED} GROUP BY 1"
    last_applied = dict(connection.execute(query, [listed([*merged, *merged.values()])]))
    return {key: own[0] if len(own) == 1 else _newest(_real(own), key, last_applied) for key, own in versions.items()}


def _real(versions: Sequence[Version]) -> list[Version]:
    """Leave out empty texts, attachments and remarks, unless there is nothing better."""
    resumes = [version for version in versions if not version.is_attachment]
    longest = max((version.length for version in resumes), default=0)
    full = [version.length for version in resumes if version.shows_career and version.length >= FULL_CHARACTERS]

    def standing(version: Version) -> tuple[bool, ...]:
        is_remark = version.length <= min(REMARK_CHARACTERS, longest / REMARK_RATIO)
        is_less_than_a_resume = not version.shows_career and version.length < max(full, default=0)
        return bool(version.language), not version.is_attachment, not is_remark, not is_less_than_a_resume

    best = max(map(standing, versions))
    return [version for version in versions if standing(version) == best]


def _newest(versions: list[Version], kept: str, last_applied: Mapping[str, str]) -> Version:
    """Take each record's last, and then that of the record which was heard from last."""
    in_order = sorted(versions, key=lambda version: (version.sent_on or version.year, version.resume_id))
    last = {version.candidate_id: version for version in in_order}
    dates = {key: version.sent_on or last_applied.get(key, "") for key, version in last.items()}
    if any(dates.values()):
        dates = {key: day or last[key].added_on for key, day in dates.items()}

    def recency(version: Version) -> tuple[object, ...]:
        key = version.candidate_id
        return dates[key], version.year, version.added_on, version.sent_on, key == kept, key

    return max(last.values(), key=recency)
