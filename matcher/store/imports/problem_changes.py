"""What an import adds to the attention list, and what it settles there."""

import sqlite3
from collections.abc import Iterable, Set

from matcher.intake.filenames import stem_of, uncounted
from matcher.intake.sources import Problem
from matcher.store.changes import Change, changes_to


def problem_changes(
    connection: sqlite3.Connection,
    problems: Iterable[tuple[Problem, str]],
    paths: Iterable[str],
    with_new_resume: Set[str],
) -> list[Change]:
    """A new résumé settles its person's problems, and a new try at a file's name settles that file's."""
    arrived = {(key, problem.path, problem.reason): problem.fix for problem, key in problems}
    tried = {_bare_name(part) for path in paths for part in path.split("/")}
    changes = []
    for held in map(dict, connection.execute("SELECT * FROM problems").fetchall()):
        owner, path = held["candidate_id"], held["path"]
        came_again = arrived.pop((owner, path, held["reason"]), None) is not None
        is_settled = owner in with_new_resume if owner else _bare_name(path) in tried
        if is_settled and not came_again and not held["dismissed"]:
            changes += changes_to("problems", held, None)
    for (key, path, reason), fix in arrived.items():
        row = {"candidate_id": key, "path": path, "reason": reason, "fix": fix}
        changes += changes_to("problems", {}, row)
    return changes


def _bare_name(path: str) -> str:
    """Return what stays of a name when the file is downloaded again, converted or unpacked."""
    return uncounted(stem_of(path)).strip().casefold()
