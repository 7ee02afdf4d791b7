"""Offer the people who may be one person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import pandas as pd

from matcher.intake.identity import phone_key
from matcher.intake.redaction import name_key
from matcher.store.database import Database
from matcher.store.merges import Merges
from matcher.store.settings import increment

COLUMNS = ["candidate_id", "name", "other_id", "other_name", "reason"]
Pair = tuple[str, str]


def likely_duplicates(database: Database) -> pd.DataFrame:
    """Pair the people who share an email, a phone or a CV, and the namesakes whom no ID tells apart."""
    with database.transaction() as connection:
        merges = Merges(connection)
        apart = {frozenset(map(merges.current_id, row)) for row in connection.execute("SELECT * FROM not_duplicates")}
        people = connection.execute(
            "SELECT candidate_id, name, email, phone, origin FROM candidates ORDER BY 1"
        ).fetchall()
        query = "SELECT candidate_id, digest FROM resumes WHERE language != '' AND NOT is_attachment ORDER BY 1"
        resumes = connection.execute(query).fetchall()
    names = {person["candidate_id"]: person["name"] for person in people}
    name_keys = {name: name_key(name) for name in set(names.values())}
    unsure = {name_keys[person["name"]] for person in people if person["origin"] != "id"}
    with_id = {merges.current_id(person["candidate_id"]) for person in people if person["origin"] == "id"}
    shared: dict[str, Iterable[tuple[str, object]]] = {
        "Same CV": resumes,
        "Same email": ((person["candidate_id"], person["email"].casefold()) for person in people),
        "Same phone": ((person["candidate_id"], phone_key(person["phone"])) for person in people),
        "Same name": ((key, name_keys[name]) for key, name in names.items() if name_keys[name] in unsure),
    }
    pairs: dict[Pair, str] = {}
    for reason, values in shared.items():
        for pair in _pairs(((merges.current_id(key), value) for key, value in values), apart, with_id):
            if reason != "Same name" or not with_id.issuperset(pair):
                pairs.setdefault(pair, reason)
    rows = [(kept, names[kept], other, names[other], reason) for (kept, other), reason in pairs.items()]
    return pd.DataFrame(rows, columns=COLUMNS)


def keep_apart(database: Database, candidate_id: str, other: str) -> None:
    """Stop offering two people as duplicates."""
    with database.transaction(write=True) as connection:
        merges = Merges(connection)
        pair = [merges.existing(candidate_id), merges.existing(other)]
        connection.execute("INSERT OR IGNORE INTO not_duplicates VALUES (?, ?)", pair)
        increment(connection, "revision")


def _pairs(values: Iterable[tuple[str, object]], apart: set[frozenset[str]], with_id: set[str]) -> Iterator[Pair]:
    """Pair each person with the first who has the same value and is not known to differ. Those with IDs go first."""
    groups: dict[object, set[str]] = defaultdict(set)
    for key, value in values:
        if value:
            groups[value].add(key)
    for group in (group for group in groups.values() if len(group) > 1):
        keys = sorted(group, key=lambda key: (key not in with_id, key))
        for other in keys[1:]:
            first = next(key for key in keys if frozenset([key, other]) not in apart)
            if first != other:
                yield first, other
