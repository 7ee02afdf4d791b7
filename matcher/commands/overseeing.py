"""Commands for privacy, oversight and backups."""

from argparse import Namespace
from pathlib import Path

from matcher.commands.terminal import confirm, print_table, progress, tell
from matcher.store.files import replacing
from matcher.workspace import Workspace


def run_erase(options: Namespace) -> None:
    workspace = Workspace()
    _erase(workspace, options.candidate_ids, options.yes)


def run_delete_job(options: Namespace) -> None:
    workspace = Workspace()
    confirm(f"Delete {workspace.describe_job(options.job)}?", options.yes)
    workspace.delete_job(options.job)
    print(f"Deleted the job {options.job}.")


def run_retention(options: Namespace) -> None:
    workspace = Workspace()
    if options.months is not None:
        workspace.oversight.set_retention(options.months)
    due, months = workspace.oversight.due(), workspace.oversight.retention_months()
    print_table(due, options.format)
    tell(f"Due after {months} months: {len(due):,}." if months else "No retention period is set; use --months.")
    if options.erase and len(due):
        _erase(workspace, due["candidate_id"].tolist(), options.yes)


def run_audit(options: Namespace) -> None:
    print_table(Workspace().oversight.audit(options.ranker, progress()), options.format)


def run_log(options: Namespace) -> None:
    print_table(Workspace().oversight.log(), options.format)


def run_backup(options: Namespace) -> None:
    with replacing(Path(options.file)) as file:
        Workspace().oversight.back_up(file)
    tell(f"Saved {options.file}. It holds personal data.")


def run_restore(options: Namespace) -> None:
    workspace = Workspace()
    status = workspace.status()
    with Path(options.file).open("rb") as file:
        confirm(
            f"Replace the {status.jobs:,} jobs and {status.candidates:,} candidates in {workspace.home}?",
            options.yes or not status.jobs + status.candidates,
        )
        left_out = workspace.oversight.restore(file, replace=True)
    tell(f"Restored {options.file}.")
    if left_out:
        tell(f"Left out, as they were erased after it was made: {left_out:,}.")


def _erase(workspace: Workspace, people: list[str], confirmed: bool) -> None:
    erasure = workspace.oversight.preview_erasure(*people)
    confirm(f"Erase {erasure.describe()}?", confirmed)
    workspace.oversight.erase(*people, confirmed=erasure)
    print(f"Erased: {len(erasure.people):,}.")
    if erasure.staying:
        tell(f"These records may be of someone erased, and were kept: {', '.join(erasure.staying)}.")
    if outdated := [run.run_id for run in workspace.runs() if run.outdated]:
        tell(f"These runs learned from someone erased, and need retraining: {', '.join(outdated)}.")


def run_move(options: Namespace) -> None:
    print(f"The workspace is now in {Workspace().move().home}.")
    tell("Earlier copies may remain in the old folder's recycle bin or version history; delete them there.")
