"""Commands that rank, decide and hand over."""

from argparse import Namespace
from pathlib import Path

from matcher.commands.terminal import print_table, progress, tell
from matcher.ranking.shortlists import COLUMNS
from matcher.review.filters import Filters, split_terms
from matcher.store.files import write_atomically
from matcher.workspace import Workspace


def run_rank(options: Namespace) -> None:
    workspace = Workspace()
    job = workspace.advert_file(options.job_file) if options.job_file is not None else options.job
    columns: dict[str, tuple[str, ...]] = {}
    for name, _, value in (condition.partition("=") for condition in options.where):
        columns[name] = (*columns.get(name, ()), value)
    filters = Filters(split_terms(*options.must), options.min_years, tuple(options.language), columns)
    table = workspace.rank(
        job, pool=options.pool, top=options.top, ranker=options.ranker, filters=filters, progress=progress()
    )
    print_table(table[COLUMNS] if options.format == "table" else table, options.format)
    for name, count in table.attrs["hidden"].items():
        tell(f"Hidden by the filter '{name}': {count:,}.")
    if table.empty and not table.attrs["hidden"]:
        tell("There is nobody to rank" + ("." if options.pool or options.job_file else "; --pool all ranks everyone."))
    if unread := workspace.corpus.unread(options.job if options.pool in (None, "applicants") else None):
        tell(f"Unread, so not ranked ({len(unread):,}): {', '.join(unread[:20])}; matcher status says why.")


def run_show(options: Namespace) -> None:
    print(Workspace().people.get(options.candidate_id).text)


def run_decide(options: Namespace) -> None:
    decision = "" if options.decision == "none" else options.decision
    Workspace().desk(options.job).decide(options.candidate_id, decision, options.note)


def run_export(options: Namespace) -> None:
    workspace, path = Workspace(), Path(options.file)
    if options.candidate is not None:
        content = workspace.oversight.export_person(options.candidate)
    else:
        shortlist = workspace.rank(options.job, pool=options.pool, progress=progress())
        content = workspace.desk(options.job).hand_over(shortlist, path.suffix.lower().removeprefix("."))
    write_atomically(path, content)
    tell(f"Saved {path}.")
