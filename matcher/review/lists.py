"""Rank for one job or for all, filter, and log what was shown."""

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.records import advert_record
from matcher.progress import Progress
from matcher.ranking.choices import Choice
from matcher.ranking.rankers import Rankers
from matcher.ranking.shortlists import COLUMNS, members, shortlist
from matcher.review.directory import Directory
from matcher.review.filters import Filters, PeopleFilter
from matcher.store.corpus import Job
from matcher.store.events import LOGGED_PEOPLE, append_event
from matcher.store.export_columns import load_mappings, set_use


def ranked(
    rankers: Rankers,
    choice: Choice,
    job: str | Job | None,
    pool: str | None,
    top: int,
    filters: Filters,
    progress: Progress,
) -> pd.DataFrame:
    """Return the shortlists end to end. `attrs['hidden']` counts the people whom each filter left out."""
    corpus, stored = rankers.corpus, not isinstance(job, Job)
    pool = pool or ("applicants" if stored else "all")
    if top < 0:
        raise MatcherError(f"top must be 0 for everyone, or more, not {top}.")
    if not stored and pool == "applicants":
        raise MatcherError("An advert that has not been imported has no applicants; rank the pool 'all'.")
    jobs = [job] if isinstance(job, Job) else [corpus.job(key) for key in (corpus.jobs.index if job is None else [job])]
    if job is None and len(jobs) and len(corpus.candidates):
        rankers.get(choice, progress)  # all at once, so that every job is ranked on the same footing
    tables, hidden, people_filter = [], pd.Series(dtype=int), None
    for each in jobs:
        rows = members(corpus, each, pool, stored)
        if filters != Filters():
            people = corpus.candidates.index[rows]
            everyone = corpus.candidates.index if job is None else people
            people_filter = people_filter or PeopleFilter(rankers, everyone, filters)
            failed = people_filter.failures(each.job_id, people)
            hidden, rows = hidden.add(failed.sum(), fill_value=0), rows[~failed.any(axis=1).to_numpy()]
        if len(rows):
            tables.append(shortlist(rankers, choice, each, stored, rows, top, progress))
    with rankers.database.transaction(write=True) as connection:
        for table in tables:
            runs, first = [run.run_id for run in choice.runs], table["candidate_id"][:LOGGED_PEOPLE]
            job_id = table["job_id"][0] if stored else ""
            append_event(
                connection, "ranking", job_id, first, ranker=choice.name, runs=runs, pool=pool, people_ranked=len(table)
            )
    use_of = load_mappings(rankers.database).use_of
    for header in filters.columns if people_filter else []:
        if use_of(header) == "other":  # naming a column confirms it as a filter
            set_use(rankers.database, header, "keep")
    joined = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)
    joined.attrs["hidden"] = {name: int(count) for name, count in hidden.items()}
    return joined


def search(people: Directory, best: Choice, query: str, top: int, progress: Progress) -> pd.DataFrame:
    """Return those whom a query names, and then the best for it; by keywords while embedding is under way."""
    named = people.look_up(query).head(top)
    if not query.strip():
        return named
    choice = Choice("keywords") if people.rankers.missing(best.encoding) else best
    found = ranked(people.rankers, choice, Job("search", **advert_record(query)), "all", top, Filters(), progress)
    found = found.loc[(found["score"] > 0) | (choice is best), ["candidate_id", "name"]]
    return pd.concat([named, found]).drop_duplicates("candidate_id", ignore_index=True).head(top)
