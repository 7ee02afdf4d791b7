"""Commands that start the app and bring data in."""

from argparse import Namespace
from dataclasses import asdict

from matcher.commands.terminal import print_json, print_table, progress, tell
from matcher.errors import MatcherError
from matcher.intake.linking.conflicts import ConflictError
from matcher.intake.tables.questions import NeedsAnswerError
from matcher.store.imports.report import ImportReport
from matcher.store.location import APP_SCRIPT
from matcher.workspace import Workspace


def run_app(options: Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    if options.port is not None and not 0 < options.port < 2**16:
        raise MatcherError(f"The port must be from 1 to 65535, not {options.port}.")
    Workspace()  # a workspace that cannot be opened is reported here, not in the browser
    streamlit(["run", str(APP_SCRIPT), *([f"--server.port={options.port}"] if options.port else [])])


def run_demo(options: Namespace) -> None:
    workspace = Workspace()
    _print_report(workspace.load_demo())
    workspace.embed(progress=progress())
    tell("The sample company is synthetic: all its jobs and people are fictional. Next: matcher app")


def run_import(options: Namespace) -> None:
    if options.undo == bool(options.paths):
        raise MatcherError("Give the files to import, or else --undo on its own.")
    workspace = Workspace()
    if options.undo:
        undoing = workspace.importer.preview_undo() if options.preview else workspace.undo_import()
        print(*undoing.lines(), sep="\n")
        tell("This was a preview; nothing was changed." if options.preview else "The last import was undone.")
        return
    report = _import(workspace, options)
    _print_report(report)
    if options.preview:
        _print_preview(report)
        return
    if waiting := workspace.status().needs_attention:
        tell(f"Needing attention in this workspace: {waiting:,}; matcher status lists them.")
    if duplicates := len(workspace.people.duplicates()):
        tell(f"Likely duplicates: {duplicates:,}; matcher merge lists them.")
    if not options.no_embed:
        workspace.embed(progress=progress())


def run_embed(options: Namespace) -> None:
    print(f"Texts embedded: {Workspace().embed(options.recipe, progress=progress()):,}.")


def run_status(options: Namespace) -> None:
    workspace = Workspace()
    status = {"workspace": str(workspace.home), "synthetic": workspace.is_demo(), **asdict(workspace.status())}
    if options.format == "json":
        print_json(status | {"attention": workspace.attention().to_dict("records")})
        return
    for name, value in status.items():
        shown = ", ".join(f"{key} {count}" for key, count in value.items()) if isinstance(value, dict) else value
        print(f"{name:<21}{shown}")
    print_table(workspace.attention(), title="Needing attention")
    if advice := workspace.training_advice():
        tell(advice)


def run_merge(options: Namespace) -> None:
    workspace, ids = Workspace(), options.candidate_ids
    if options.undo and ids:
        for other in ids:
            workspace.people.unmerge(other)
            tell(f"{other} is a candidate of their own again.")
    elif len(ids) == 2:
        workspace.people.merge(*ids)
        tell(f"{ids[1]} was merged into {ids[0]}; matcher merge --undo takes that back.")
    elif ids or options.undo:
        raise MatcherError("Give two IDs to merge, --undo and the ID that was merged away, or nothing for a list.")
    elif len(duplicates := workspace.people.duplicates()):
        print_table(duplicates)
    else:
        tell("There are no likely duplicates.")


def _import(workspace: Workspace, options: Namespace) -> ImportReport:
    try:
        return workspace.import_files(
            *options.paths,
            mappings=options.mapping,
            job=options.job,
            adverts=options.adverts,
            test_set=options.test,
            restore_erased=options.restore_erased,
            conflicts=options.conflicts,
            same=options.same,
            preview=options.preview,
            progress=progress(),
        )
    except NeedsAnswerError as question:
        raise MatcherError(
            f"{str(question).removesuffix('.')} in a --mapping file, as in: {question.example}"
        ) from None
    except ConflictError as question:
        raise MatcherError(
            f"{str(question).removesuffix('.')} with --conflicts, or one by one with --same ID."
        ) from None


def _print_preview(report: ImportReport) -> None:
    print(report.additions())
    for record, parts in report.updates:
        print(f"Would change {record}: {parts}.")
    for conflict, answer in report.conflicts.items():
        print(f"Conflict: {conflict}; {f'taken as {answer}' if answer else 'not answered, and counted as different'}.")
    tell("This was a preview; nothing was changed.")


def _print_report(report: ImportReport) -> None:
    print(*report.lines(), *report.problems, sep="\n", flush=True)
    for note in report.notes:
        tell(note)
