"""The one exception that users see, and how any other is reported."""

import sys
import traceback


class MatcherError(Exception):
    """A problem that the user can fix. Its message is a plain sentence that names the cause."""


def report_failure(error: BaseException) -> None:
    """Print where an error arose. Only our own messages are printed, since a library's could quote a résumé."""
    if isinstance(error, MatcherError):
        print(error, file=sys.stderr)
    else:
        print(f"Unexpected {type(error).__name__}, raised at:", file=sys.stderr)
        traceback.print_tb(error.__traceback__)
