"""Rank résumés for a job with models trained on your own hiring outcomes."""

from importlib import import_module
from typing import TYPE_CHECKING

from matcher.errors import MatcherError

if TYPE_CHECKING:
    from matcher.criteria.requirements import Requirement
    from matcher.intake.tables.mappings import Mappings
    from matcher.review.filters import Filters
    from matcher.workspace import Workspace

__version__ = "0.1.0"
__all__ = ["Filters", "Mappings", "MatcherError", "Requirement", "Workspace"]

# Loaded on demand, so that `metrics` and `siamese` can be imported without the app's libraries.
_HOMES = {
    "Filters": "review.filters",
    "Mappings": "intake.tables.mappings",
    "Requirement": "criteria.requirements",
    "Workspace": "workspace",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"matcher.{_HOMES[name]}"), name)
