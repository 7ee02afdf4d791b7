"""The command line. Results go to standard output; progress and messages go to standard error."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from matcher.arguments import build_parser
from matcher.errors import MatcherError, report_failure
from matcher.streams import guarded_streams


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows a pipe would get the local code page
    with guarded_streams():
        return _run(build_parser().parse_args(arguments))


def _run(options: argparse.Namespace) -> int:
    try:
        from matcher.commands import COMMANDS  # late, so that --help is quick

        COMMANDS[options.command](options)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MatcherError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror}.")
    except KeyboardInterrupt:
        return _fail("Stopped; what was done so far is kept.", status=130)
    except Exception as error:
        report_failure(error)
        return 1
    return 0


def _fail(message: str, status: int = 1) -> int:
    print(message, file=sys.stderr)
    return status
