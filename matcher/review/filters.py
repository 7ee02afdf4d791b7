"""Hide people from a list. An unknown value is never a reason to, and everyone hidden can be seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from matcher.criteria.experience import years_of_experience
from matcher.criteria.terms import Terms
from matcher.errors import MatcherError
from matcher.store.corpus import Corpus, load_texts
from matcher.store.database import Database
from matcher.store.people import kept_columns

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


def failures(database: Database, corpus: Corpus, job_id: str, people: list[str], filters: Filters) -> pd.DataFrame:
    """Return a row for each person and a column for each filter, true where the filter hides them."""
    if not all(term.strip() for term in filters.must):
        raise MatcherError("A must-have term cannot be empty.")
    if unknown := [code for code in filters.languages if len(code) > 3 or not code.islower()]:
        raise MatcherError(f"A language is given by its code, such as en or pl, not as '{unknown[0]}'.")
    records = corpus.candidates.loc[people]
    failed: dict[str, list[bool]] = {}
    if filters.must or filters.min_years:
        for name, flags in _by_text(database, records["digest"].tolist(), filters):
            failed.setdefault(name, []).extend(flags)
    if filters.languages:
        failed[f"Language: {', '.join(filters.languages)}"] = (~records["language"].isin(filters.languages)).tolist()
    kept = kept_columns(database, corpus, job_id) if filters.columns else pd.DataFrame()
    for name, allowed in filters.columns.items():
        if name not in kept:
            raise MatcherError(
                f"There is no column '{name}' to filter by; there is: {', '.join(kept.columns) or 'none'}."
            )
        cells, wanted = kept[name].reindex(people).fillna(""), {value.casefold() for value in allowed}
        failed[f"{name}: {', '.join(allowed)}"] = [bool(cell) and cell.casefold() not in wanted for cell in cells]
    return pd.DataFrame(failed, pd.Index(people), dtype=bool)


def _by_text(database: Database, digests: list[str], filters: Filters) -> Iterator[tuple[str, list[bool]]]:
    terms, today = load_aliases(database), date.today()
    for start in range(0, len(digests), TEXTS_PER_LOAD):
        some = digests[start : start + TEXTS_PER_LOAD]
        held = load_texts(database, some)
        texts = [held.get(digest, "") for digest in some]
        for term in dict.fromkeys(filters.must):
            yield f"Mentions {term}", [not found for found in terms.mentions(term, texts)]
        if filters.min_years:
            years = (years_of_experience(text, today) for text in texts)
            yield f"{filters.min_years:g} years or more", [n is not None and n < filters.min_years for n in years]
