"""Privacy and oversight, gathered for `Workspace.oversight`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import IO

import pandas as pd

from matcher.errors import MatcherError
from matcher.oversight.cards import model_card
from matcher.oversight.fairness import audit
from matcher.oversight.retention import due_for_erasure
from matcher.progress import Progress, silent
from matcher.ranking.choices import choose
from matcher.ranking.rankers import Rankers
from matcher.store.database import Database
from matcher.store.events import load_events
from matcher.store.export_columns import demographics
from matcher.store.people import last_activity
from matcher.store.privacy import backups
from matcher.store.privacy.dossier import dossier
from matcher.store.privacy.erasure import Erasure, erase, preview_erasure
from matcher.store.runs import Runs
from matcher.store.settings import get_setting, put_setting


@dataclass(frozen=True)
class Oversight:
    """Erasure, personal exports, retention, the audit, the log, model cards and backups."""

    database: Database
    _rankers: Callable[[], Rankers]

    def erase(self, *candidate_ids: str, confirmed: Erasure | None = None) -> None:
        """Erase people for good, with any records that were merged into them; none that was not `confirmed`."""
        if candidate_ids:
            erase(self.database, candidate_ids, confirmed)

    def preview_erasure(self, *candidate_ids: str) -> Erasure:
        """Name all that erasing them would remove."""
        return preview_erasure(self.database, candidate_ids)

    def erase_due(self, confirmed: Erasure) -> int:
        """Erase those of some people who are still due, and return how many that was."""
        due = set(self.due()["candidate_id"]).intersection(confirmed.people)
        self.erase(*due, confirmed=confirmed)
        return len(due)

    def export_person(self, candidate_id: str) -> bytes:
        """Return a ZIP of all that is held about one person."""
        return dossier(self.database, self._rankers().corpus, candidate_id)

    def retention_months(self) -> int:
        """Return how long people's data is kept after their last activity; 0 means that no period is set."""
        return int(get_setting(self.database, "retention_months", "0"))

    def set_retention(self, months: int) -> None:
        """Set that period. It only lists people: nobody is erased unasked."""
        self.due(months)
        put_setting(self.database, "retention_months", str(months))

    def due(self, months: int | None = None) -> pd.DataFrame:
        """List the people who have been kept for longer than the period."""
        corpus, months = self._rankers().corpus, self.retention_months() if months is None else months
        return due_for_erasure(corpus, last_activity(self.database), months, date.today())

    def can_audit(self) -> bool:
        """Tell whether there are applications and self-reported columns."""
        corpus = self._rankers().corpus
        return not demographics(self.database, corpus).empty and not corpus.readable(corpus.applications).empty

    def audit(self, rankers: Sequence[str] = (), progress: Progress = silent) -> pd.DataFrame:
        """Return rates and impact ratios by group: by default for every built-in ranker and the latest heads."""
        if not self.can_audit():
            raise MatcherError("An audit needs applications, and a self-reported column such as gender; import one.")
        available, finished = self._rankers(), Runs(self.database).finished()
        reported = demographics(self.database, available.corpus)
        names = rankers or ["best", "keywords", "backbone", *sorted({run.head for run in finished})]
        choices = [choose(name, finished) for name in names]
        return audit(
            available.corpus, reported, {each.name: available.get(each, progress) for each in choices}, progress
        )

    def log(self, latest: int = -1) -> pd.DataFrame:
        """Return the log, newest first."""
        return load_events(self.database, latest=latest)

    def model_card(self, run_id: str) -> str:
        """Return a run's model card as Markdown."""
        return model_card(Runs(self.database).get(run_id))

    def back_up(self, target: IO[bytes]) -> None:
        """Write a backup to a binary file."""
        backups.back_up(self.database, target)

    def restore(self, backup: IO[bytes], *, replace: bool = False) -> int:
        """Restore a backup, and return how many of its candidates were left out because they have been erased.

        A workspace that holds anything is overwritten only with `replace`.
        """
        corpus = self._rankers().corpus
        if len(corpus.all_jobs) + len(corpus.all_candidates) and not replace:
            raise MatcherError("Restoring would replace all that this workspace holds; confirm that first.")
        return backups.restore(self.database, backup)
