"""Rank résumés for a job with models trained on your own hiring outcomes."""

from typing import TYPE_CHECKING

from matcher.errors import MatcherError

if TYPE_CHECKING:
    from matcher.workspace import Workspace

__version__ = "0.1.0"
__all__ = ["MatcherError", "Workspace"]


def __getattr__(name: str) -> "type[Workspace]":
    # Loaded on demand, so that `metrics` and `siamese` can be imported without the app's libraries.
    if name != "Workspace":
        raise AttributeError(name)
    from matcher.workspace import Workspace

    return Workspace
