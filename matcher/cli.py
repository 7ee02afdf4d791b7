"""The command line. Results go to standard output; progress and messages go to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from matcher import __version__
from matcher.errors import MatcherError
from matcher.siamese.recipes import HEADS, RECIPES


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

    app = command("app", "open the app in the browser")
    app.add_argument("--port", type=int, help="default: 8501, or the next one that is free")

    command("demo", "load a fictional sample company")

    load = command("import", "import tables; a later import updates an earlier one")
    load.add_argument("paths", nargs="+", metavar="PATH")
    load.add_argument("--no-embed", action="store_true", help="leave embedding until it is needed")
    load.add_argument("--test", action="store_true", help="keep these outcomes as the test set")

    embed = command("embed", "embed whatever is still missing")
    embed.add_argument("--recipe", choices=RECIPES, help="default: what the ranker in use reads")

    command("status", "count what the workspace holds", ["table", "json"])

    train = command("train", "train heads on the outcomes")
    train.add_argument("--head", action="append", choices=HEADS, help="may be repeated; default: all three")
    train.add_argument("--recipe", choices=RECIPES, help="default: tuned")
    train.add_argument("--epochs", metavar="N")
    train.add_argument("--seed", metavar="N")
    train.add_argument("--device", help="cpu, cuda or cuda:N; default: CUDA where it is present")
    train.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change any setting")
    train.add_argument("--resume", metavar="RUN", help="go on with a stopped run")

    runs = command("runs", "list the runs, with the paper's tables", ["table", "json"])
    runs.add_argument("--use", metavar="RANKER", help="rank with this from now on")
    runs.add_argument("--delete", metavar="RUN", help="remove a run for good")

    evaluate = command("evaluate", "compare the rankers on held-out outcomes", ["table", "json"])
    evaluate.add_argument("--run", help="use this run's test set; default: the latest of whole jobs")

    rank = command("rank", "rank candidates for a job", ["table", "csv", "json"])
    job = rank.add_mutually_exclusive_group(required=True)
    job.add_argument("--job", metavar="ID")
    job.add_argument("--job-file", metavar="FILE", help="an advert as text or HTML, title first")
    job.add_argument("--all-jobs", action="store_true")
    rank.add_argument("--pool", choices=["applicants", "all"], help="default: applicants; all for --job-file")
    rank.add_argument("--top", type=int, default=20, metavar="N", help="0 means everyone; default: 20")
    rank.add_argument("--ranker", help="best, keywords, backbone, gru, lstm, transformer, or a run like gru-2")

    show = command("show", "print a résumé exactly as the rankers read it")
    show.add_argument("candidate_id", metavar="CANDIDATE_ID")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows a pipe would get the local code page
    options = build_parser().parse_args(arguments)
    try:
        getattr(import_module("matcher.commands"), f"run_{options.command}")(options)  # late: --help is quick
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MatcherError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror}.")
    except KeyboardInterrupt:
        return _fail("Stopped; what was done so far is kept.", status=130)
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(message, file=sys.stderr)
    return status
