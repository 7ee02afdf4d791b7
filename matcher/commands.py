"""What each command prints. The work itself is `Workspace`'s."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

import pandas as pd

from matcher.analysis.evaluation import GROUPS
from matcher.analysis.tables import overview, paper_tables
from matcher.errors import MatcherError
from matcher.progress import Reporter, duration
from matcher.ranking.shortlists import COLUMNS, to_csv
from matcher.siamese.recipes import DEFAULT_RECIPE, HEADS
from matcher.store.importing import ImportReport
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
    workspace.embed(progress=_progress())
    _tell("The sample company is synthetic: all its jobs and people are fictional. Next: matcher app")


def run_import(options: Namespace) -> None:
    workspace = Workspace()
    _print_report(workspace.import_files(*options.paths, test_set=options.test, progress=_progress()))
    if waiting := workspace.status().needs_attention:
        _tell(f"Jobs and candidates that cannot be ranked until their text is imported: {waiting:,}.")
    if not options.no_embed:
        workspace.embed(progress=_progress())


def run_embed(options: Namespace) -> None:
    print(f"Texts embedded: {Workspace().embed(options.recipe, progress=_progress()):,}.")


def run_status(options: Namespace) -> None:
    workspace = Workspace()
    status = {
        "workspace": str(workspace.home),
        "synthetic": workspace.is_demo(),
        **asdict(workspace.status()),
    }
    if options.format == "json":
        return _print_json(status)
    for name, value in status.items():
        shown = ", ".join(f"{key} {count}" for key, count in value.items()) if isinstance(value, dict) else value
        print(f"{name:<21}{shown}")
    return None


def run_train(options: Namespace) -> None:
    settings = dict(change.partition("=")[::2] for change in options.set)
    settings |= {name: value for name in ("epochs", "seed") if (value := getattr(options, name)) is not None}
    if options.resume and (settings or options.head or options.recipe):
        raise MatcherError("A resumed run keeps its own settings; give --resume alone, or with --device.")
    runs = Workspace().train(
        options.head or list(HEADS),
        options.recipe or DEFAULT_RECIPE,
        settings,
        device=options.device,
        resume=options.resume,
        progress=_progress(),
    )
    for run in runs:
        epochs, best, seconds, hardware = map(run.results.get, ["epochs", "best_epoch", "seconds", "hardware"])
        print(f"{run.run_id}: {epochs} epochs in {duration(seconds or 0)} on {hardware}; best at epoch {best}.")


def run_runs(options: Namespace) -> None:
    workspace = Workspace()
    if options.use:
        workspace.use_ranker(options.use)
    if options.delete:
        workspace.delete_run(options.delete)
    runs = workspace.runs()
    if options.format == "json":
        _print_json([{"run_id": run.run_id, **asdict(run), "folder": str(run.folder)} for run in runs])
    elif not (options.use or options.delete):
        finished = [run for run in runs if run.state == "finished"]
        for title, table in {"Runs": overview(runs), **paper_tables(finished)}.items():
            _print_table(table, title)
    _tell(f"Ranking with: {workspace.ranker()}.")


def run_evaluate(options: Namespace) -> None:
    evaluation = Workspace().evaluate(options.run, _progress())
    if options.format == "json":
        return _print_json(evaluation.to_dict())
    print(evaluation.verdict)
    for group, title in GROUPS.items():
        _print_table(evaluation.table(group), f"{title}: mean over held-out jobs (95% interval)")
    if evaluation.left_out:
        _tell(f"Left out, as they trained on some of this test set: {', '.join(evaluation.left_out)}.")
    return None


def run_rank(options: Namespace) -> None:
    workspace = Workspace()
    job = workspace.advert_file(options.job_file) if options.job_file is not None else options.job
    table = workspace.rank(job, pool=options.pool, top=options.top, ranker=options.ranker, progress=_progress())
    if options.format == "csv":
        sys.stdout.write(to_csv(table))
    elif options.format == "json":
        _print_json(table.to_dict("records"))
    else:
        _print_table(table[COLUMNS])
    if table.empty:
        _tell("There is nobody to rank" + ("." if options.pool == "all" else "; --pool all ranks everyone."))
    if unread := workspace.corpus.unread(options.job if options.pool != "all" else None):
        _tell(f"Not ranked, as they have no résumé yet: {len(unread):,} ({', '.join(unread[:10])}).")


def run_show(options: Namespace) -> None:
    print(Workspace().candidate(options.candidate_id).text)


def _print_report(report: ImportReport) -> None:
    print(*report.lines(), sep="\n", flush=True)
    for note in report.notes:
        _tell(note)


def _print_table(table: pd.DataFrame, title: str = "") -> None:
    if not table.empty:
        print(f"\n{title}\n" * bool(title) + table.to_string(index=False, float_format="{:.3f}".format))


def _print_json(content: object) -> None:
    print(json.dumps(content, indent=1, ensure_ascii=False))


def _progress() -> Reporter:
    return Reporter(lambda _, line: _tell(line), seconds=3)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
