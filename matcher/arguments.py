"""The commands and their options. This imports little, so that --help is quick."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn

from matcher import __version__
from matcher.outcomes import DECISIONS
from matcher.siamese.recipes import HEADS, RECIPES

AddCommand = Callable[..., argparse.ArgumentParser]


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}.\n")


def build_parser() -> Parser:
    """Describe the commands. Each is carried out by the function in `commands` that has its name."""
    parser = Parser(prog="matcher", description="Rank résumés for a job, on your own computer.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, formats: Sequence[str] = ()) -> Parser:
        added = commands.add_parser(name, help=summary, description=summary)
        if formats:
            added.add_argument("--format", choices=formats, default=formats[0])
        return added

    for add in _add_starting, _add_import, _add_records, _add_training, _add_rank, _add_review, _add_oversight:
        add(command)
    return parser


def _add_starting(command: AddCommand) -> None:
    app = command("app", "open the app in the browser")
    app.add_argument("--port", type=int, help="default: 8501, or the next one that is free")

    command("demo", "load a fictional sample company")

    command("status", "count what the workspace holds", ["table", "json"])

    embed = command("embed", "embed whatever is still missing")
    embed.add_argument("--recipe", choices=RECIPES, help="default: what the ranker in use reads")


def _add_import(command: AddCommand) -> None:
    load = command("import", "import tables, CVs, folders and ZIPs; a later import updates an earlier one")
    load.add_argument("paths", nargs="*", metavar="PATH")
    load.add_argument("--preview", action="store_true", help="say what would change, and change nothing")
    load.add_argument("--undo", action="store_true", help="undo the last import; later decisions stay")
    load.add_argument("--conflicts", choices=["same", "different"], help="where a held ID bears another name")
    load.add_argument(
        "--same", action="append", default=[], metavar="ID", help="this conflict is no other person or job"
    )
    load.add_argument("--no-embed", action="store_true", help="leave embedding until it is needed")
    load.add_argument("--mapping", metavar="FILE", help="TOML that says what [columns] and [stages] mean")
    load.add_argument("--job", metavar="ID", help="the job that people apply for, where no row says")
    load.add_argument("--adverts", action="store_true", help="the documents are job adverts, not CVs")
    load.add_argument("--test", action="store_true", help="keep these outcomes as the test set")
    load.add_argument("--restore-erased", action="store_true", help="take back people who were erased")


def _add_records(command: AddCommand) -> None:
    show = command("show", "print a résumé exactly as the rankers read it")
    show.add_argument("candidate_id", metavar="CANDIDATE_ID")

    merge = command("merge", "list likely duplicates, or merge two candidates into the first")
    merge.add_argument("candidate_ids", nargs="*", metavar="CANDIDATE_ID")
    merge.add_argument("--undo", action="store_true", help="separate these merged-away IDs again")

    delete_job = command("delete-job", "delete a job for good, with its applications and decisions")
    delete_job.add_argument("job", metavar="JOB_ID")
    delete_job.add_argument("--yes", action="store_true", help="do not ask")


def _add_training(command: AddCommand) -> None:
    train = command("train", "train heads on the outcomes")
    train.add_argument("--head", action="append", choices=HEADS, help="may be repeated; default: all three")
    train.add_argument("--recipe", choices=RECIPES, help="default: tuned")
    train.add_argument("--epochs", metavar="N")
    train.add_argument("--seed", metavar="N")
    train.add_argument("--device", help="cpu, cuda or cuda:N; default: CUDA where it is present")
    train.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change any setting")
    train.add_argument("--warm", action="store_true", help="start from the last run with these settings")
    train.add_argument("--resume", metavar="RUN", help="go on with a stopped run")

    runs = command("runs", "list the runs, with the paper's tables", ["table", "json"])
    runs.add_argument("--use", metavar="RANKER", help="rank with this from now on")
    runs.add_argument("--card", metavar="RUN", help="print a run's model card")
    runs.add_argument("--delete", metavar="RUN", help="remove a run for good")

    evaluate = command("evaluate", "compare the rankers on held-out outcomes", ["table", "json"])
    evaluate.add_argument("--run", help="use this run's test set; default: the latest of whole jobs")


def _add_rank(command: AddCommand) -> None:
    rank = command("rank", "rank candidates for a job", ["table", "csv", "json"])
    job = rank.add_mutually_exclusive_group(required=True)
    job.add_argument("--job", metavar="ID")
    job.add_argument("--job-file", metavar="FILE", help="an advert in any document format, title first")
    job.add_argument("--all-jobs", action="store_true")
    rank.add_argument("--pool", choices=["applicants", "others", "all"], help="default: applicants; all for --job-file")
    rank.add_argument("--top", type=int, default=20, metavar="N", help="0 means everyone; default: 20")
    rank.add_argument("--ranker", help="best, keywords, backbone, gru, lstm, transformer, or a run like gru-2")
    rank.add_argument("--must", action="append", default=[], metavar="TERM", help="leave out résumés without it")
    rank.add_argument("--min-years", type=float, default=0, metavar="N", help="leave out shorter careers")
    rank.add_argument("--language", action="append", default=[], metavar="CODE", help="of the résumé, such as pl")
    rank.add_argument("--where", action="append", default=[], metavar="COLUMN=VALUE", help="an imported column")


def _add_review(command: AddCommand) -> None:
    decide = command("decide", "record a decision about a candidate for a job")
    decide.add_argument("job", metavar="JOB_ID")
    decide.add_argument("candidate_id", metavar="CANDIDATE_ID")
    decide.add_argument("decision", choices=[*DECISIONS, "none"])
    decide.add_argument("--note")

    export = command("export", "save a job's list, or all that is held about one person")
    what = export.add_mutually_exclusive_group(required=True)
    what.add_argument("--job", metavar="ID", help="as FILE.csv, FILE.xlsx, or the report FILE.html")
    what.add_argument("--candidate", metavar="ID", help="as a ZIP")
    export.add_argument("file", metavar="FILE")
    export.add_argument("--pool", choices=["applicants", "others", "all"], help="default: applicants")


def _add_oversight(command: AddCommand) -> None:
    erase = command("erase", "erase people for good")
    erase.add_argument("candidate_ids", nargs="+", metavar="CANDIDATE_ID")
    erase.add_argument("--yes", action="store_true", help="do not ask")

    retention = command("retention", "list the people who are due for erasure", ["table", "csv", "json"])
    retention.add_argument("--months", type=int, metavar="N", help="set the retention period; 0 for none")
    retention.add_argument("--erase", action="store_true", help="erase them")
    retention.add_argument("--yes", action="store_true", help="do not ask")

    audit = command("audit", "compare how self-reported groups fare", ["table", "csv", "json"])
    audit.add_argument("--ranker", action="append", default=[], help="may be repeated; default: all")

    command("log", "print the log of what was done", ["table", "csv", "json"])
    command("backup", "save the workspace as one ZIP").add_argument("file", metavar="FILE")
    restore = command("restore", "put a backup in the place of the workspace")
    restore.add_argument("file", metavar="FILE")
    restore.add_argument("--yes", action="store_true", help="do not ask before replacing what is there")

    command("move", "move the workspace out of a synced or network folder")
