"""Hide people from a list. An unknown value is never a reason to, and everyone hidden can be seen."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import pandas as pd

from matcher.criteria.terms import Terms
from matcher.errors import MatcherError
from matcher.ranking.rankers import Rankers
from matcher.review.columns import columns_for
from matcher.review.years import years_of_work
from matcher.store.corpus import load_texts
from matcher.store.database import Database

ALIASES_FILE = "aliases.toml"
TEXTS_PER_LOAD = 5000


@dataclass(frozen=True)
class Filters:
    """Terms that must all be mentioned, least years of work, résumé languages, and allowed values of kept columns."""

    must: tuple[str, ...] = ()
    min_years: float = 0
    languages: tuple[str, ...] = ()
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)


def split_terms(*typed: str) -> tuple[str, ...]:
    """Return the terms in some comma-separated lists."""
    return tuple(term.strip() for each in typed for term in each.split(",") if term.strip())


def load_aliases(database: Database) -> Terms:
    """Return the built-in aliases, with the workspace's own if it has any."""
    own = database.path.with_name(ALIASES_FILE)
    return Terms.load(own if own.exists() else None)


@dataclass(frozen=True)
class PeopleFilter:
    """Some filters over some people, whose résumés are read once, however many jobs they are sifted for."""

    rankers: Rankers
    people: pd.Index
    filters: Filters

    def __post_init__(self) -> None:
        if not all(term.strip() for term in self.filters.must):
            raise MatcherError("A must-have term cannot be empty.")
        if unknown := [code for code in self.filters.languages if len(code) > 3 or not code.islower()]:
            raise MatcherError(f"A language is given by its code, such as en or pl, not as '{unknown[0]}'.")

    def failures(self, job_id: str, people: pd.Index) -> pd.DataFrame:
        """Return a row for each of some of the people and a column for each filter, true where it hides them."""
        failed = self._by_resume.loc[people]
        kept = columns_for(self.rankers, job_id, people) if self.filters.columns else pd.DataFrame()
        for name, allowed in self.filters.columns.items():
            if name not in kept:
                raise MatcherError(
                    f"There is no column '{name}' to filter by; there is: {', '.join(kept.columns) or 'none'}."
                )
            wanted = {"", *(value.casefold() for value in allowed)}
            unwanted = [cell for cell in kept[name].dropna().unique() if cell.casefold() not in wanted]
            failed[f"{name}: {', '.join(allowed)}"] = kept[name].isin(unwanted)
        return failed

    @cached_property
    def _by_resume(self) -> pd.DataFrame:
        database, filters = self.rankers.database, self.filters
        records = self.rankers.corpus.candidates.loc[self.people]
        digests = records["digest"].tolist()
        failed = pd.DataFrame(_unmentioned(database, digests, filters.must), self.people, dtype=bool)
        if least := filters.min_years:
            failed[f"{least:g} years or more"] = years_of_work(database, digests, date.today()) < least
        if filters.languages:
            failed[f"Language: {', '.join(filters.languages)}"] = ~records["language"].isin(filters.languages)
        return failed


def _unmentioned(database: Database, digests: list[str], must: tuple[str, ...]) -> dict[str, list[bool]]:
    if not must:
        return {}
    terms, missed = load_aliases(database), {term: list[bool]() for term in must}
    for start in range(0, len(digests), TEXTS_PER_LOAD):
        some = digests[start : start + TEXTS_PER_LOAD]
        held = load_texts(database, some)
        for term, flags in missed.items():
            flags += (not found for found in terms.mentions(term, (held.get(digest, "") for digest in some)))
    return {f"Mentions {term}": flags for term, flags in missed.items()}
