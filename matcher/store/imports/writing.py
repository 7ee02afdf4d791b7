"""Write an import's plan to the database, whole or not at all."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict

from matcher.intake.delivery import File, Spool
from matcher.intake.documents import Document
from matcher.intake.tables.mappings import Mappings
from matcher.store.changes import Change, add_to_journal, apply, changes_to, held_row
from matcher.store.events import append_event, hide_ids, now
from matcher.store.export_columns import MAPPINGS
from matcher.store.imports.planning import Plan
from matcher.store.settings import increment, write_setting

LAST_IMPORT = "last_import"
"""The setting that says which import the journal holds."""


def write_import(
    connection: sqlite3.Connection, plan: Plan, mappings: Mappings, files: Iterable[File], spool: Spool | None
) -> None:
    """Make the changes, and keep a journal of them in the place of the last import's."""
    append_event(connection, "import", counts=plan.report.counts)
    remembering = _mapping_changes(connection, mappings)
    for change in plan.shortcuts:
        apply(connection, change)
    if all(change.table == "problems" for change in plan.changes):
        for change in (*plan.changes, *remembering):  # the same files again must not use up the chance to undo them
            apply(connection, change)
        if remembering:
            increment(connection, "revision")
        return
    plan.changes += remembering
    last = {"revision": increment(connection, "revision"), "at": now(), "lines": plan.report.lines()}
    write_setting(connection, LAST_IMPORT, json.dumps(last))
    connection.execute("DELETE FROM journal")
    _keep_originals(connection, plan.changes, files, spool)
    added = [change for change in plan.changes if change.table == "candidates" and not change.before]
    hide_ids(connection, [change.key["candidate_id"] for change in added])  # it may have been an erased person's
    while plan.changes:  # let go of each row, as writing a text leaves a second copy of it in memory
        change = plan.changes.popleft()
        apply(connection, change)
        add_to_journal(connection, change)


def _mapping_changes(connection: sqlite3.Connection, mappings: Mappings) -> list[Change]:
    row = {"name": MAPPINGS, "value": json.dumps(asdict(mappings))}
    return changes_to("settings", held_row(connection, "settings", name=MAPPINGS), row)


def _keep_originals(
    connection: sqlite3.Connection, changes: Iterable[Change], files: Iterable[File], spool: Spool | None
) -> None:
    wanted = {change.key["digest"] for change in changes if change.table == "files"}
    for file in files:
        if spool and file.digest in wanted:
            read = file.content if isinstance(file.content, Document) else Document("")
            original = [file.digest, read.scanned, read.hidden, read.text, spool.get(file.digest)]
            connection.execute("INSERT OR IGNORE INTO originals VALUES (?, ?, ?, ?, ?)", original)
