"""Write to the terminal, and ask of it."""

import json
import sys

import pandas as pd

from matcher.errors import MatcherError
from matcher.progress import Reporter
from matcher.review.spreadsheets import to_csv
from matcher.streams import visible, write_data


def print_table(table: pd.DataFrame, form: str = "table", title: str = "") -> None:
    """Print a table for people, or as csv or json."""
    if form == "csv":
        write_data(to_csv(table))
    elif form == "json":
        print_json(table.astype(object).where(table.notna(), None).to_dict("records"))
    elif not table.empty:
        # The stream would do this too, but only after the columns were lined up.
        table = table.assign(**table.select_dtypes("str").map(visible, na_action="ignore"))
        print(f"\n{title}\n" * bool(title) + table.to_string(index=False, float_format="{:.3f}".format))


def print_json(content: object) -> None:
    """Print plain data."""
    print(json.dumps(content, indent=1, ensure_ascii=False))


def tell(message: str) -> None:
    """Print something that is not a result."""
    print(message, file=sys.stderr)


def progress() -> Reporter:
    """Report progress every few seconds."""
    return Reporter(lambda _, line: tell(line), seconds=3)


def confirm(question: str, already: bool) -> None:
    """Go on only with a yes."""
    if already:
        return
    print(f"{question} This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise MatcherError("Nothing was changed; answer yes, or pass --yes.")
