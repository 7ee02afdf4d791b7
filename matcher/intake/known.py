"""What an import needs to know of the workspace that it is going into."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matcher.intake.documents import Document

Fields = dict[str, str]
"""What is known of one record. An empty cell says nothing, so it is left out."""


@dataclass(frozen=True)
class Known:
    """The records that are held, without their résumés.

    A candidate's `origin` is 'id' or 'row' for a table's row with or without an ID, and 'file' for a CV on its own.
    """

    jobs: dict[str, Fields] = field(default_factory=dict)
    candidates: dict[str, Fields] = field(default_factory=dict)
    files: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """The path and the digest of each candidate's files, the newest last."""
    adverts: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """The same for each job."""
    document: Callable[[str], "Document | None"] = lambda digest: None
