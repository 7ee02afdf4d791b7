"""Commands that train and compare."""

from argparse import Namespace
from dataclasses import asdict

from matcher.analysis.evaluation import GROUPS
from matcher.analysis.tables import overview, paper_tables
from matcher.commands.terminal import print_json, print_table, progress, tell
from matcher.errors import MatcherError
from matcher.progress import duration
from matcher.siamese.recipes import DEFAULT_RECIPE, HEADS
from matcher.workspace import Workspace


def run_train(options: Namespace) -> None:
    settings = dict(change.partition("=")[::2] for change in options.set)
    settings |= {name: value for name in ("epochs", "seed") if (value := getattr(options, name)) is not None}
    if options.resume and (settings or options.head or options.recipe or options.warm):
        raise MatcherError("A resumed run keeps its own settings; give --resume alone, or with --device.")
    runs = Workspace().train(
        options.head or list(HEADS),
        options.recipe or DEFAULT_RECIPE,
        settings,
        warm=options.warm,
        resume=options.resume,
        device=options.device,
        progress=progress(),
    )
    for run in runs:
        epochs, best, seconds, hardware = (run.results[key] for key in ("epochs", "best_epoch", "seconds", "hardware"))
        print(f"{run.run_id}: {epochs} epochs in {duration(seconds)} on {hardware}; best at epoch {best}.")


def run_runs(options: Namespace) -> None:
    workspace = Workspace()
    if options.use:
        workspace.use_ranker(options.use)
    if options.delete:
        workspace.delete_run(options.delete)
    runs = workspace.runs()
    if options.card:
        print(workspace.oversight.model_card(options.card), end="")
    elif options.format == "json":
        extras = ({"run_id": run.run_id, "folder": str(run.folder), "outdated": run.outdated} for run in runs)
        print_json([asdict(run) | extra for run, extra in zip(runs, extras, strict=True)])
    elif not (options.use or options.delete):
        finished = [run for run in runs if run.state == "finished"]
        for title, table in {"Runs": overview(runs), **paper_tables(finished)}.items():
            print_table(table, title=title)
    tell(f"Ranking with: {workspace.ranker()}.")


def run_evaluate(options: Namespace) -> None:
    evaluation = Workspace().evaluate(options.run, progress())
    if options.format == "json":
        print_json(evaluation.to_dict())
        return
    print(evaluation.verdict)
    for group, title in GROUPS.items():
        print_table(evaluation.table(group), title=f"{title}: mean over held-out jobs (95% interval)")
    if evaluation.left_out:
        tell(f"Left out, as they trained on some of this test set: {', '.join(evaluation.left_out)}.")
