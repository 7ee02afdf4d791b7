"""Part two people whom an import was told to take for one."""

import sqlite3

from matcher.store.changes import Change, apply, changes_to, held_row


def split_off(connection: sqlite3.Connection, key: str, new_id: str, added: list[Change]) -> None:
    """Copy a record under a new ID, and move to it some rows that the import added, with their reviews."""
    record = held_row(connection, "candidates", candidate_id=key)
    record |= {"candidate_id": new_id, "merged_into": "", "former_identities": "[]"}
    changes = changes_to("candidates", {}, record)
    for change in added:
        owner = "owner" if change.table == "files" else "candidate_id"
        for table in [change.table, "reviews"] if change.table == "applications" else [change.table]:
            changes.append(Change(table, change.key, before={owner: key}, after={owner: new_id}))
    for change in changes:
        apply(connection, change)
