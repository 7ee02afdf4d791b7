"""Say which job each row is about."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from matcher.errors import MatcherError
from matcher.intake.cleaning import plain_text
from matcher.intake.linking.conflicts import Conflict, Conflicts, unused_id
from matcher.intake.linking.held_records import HeldRecords, Posting
from matcher.intake.linking.rows import Row, derived_id, words_of_name
from matcher.intake.similarity import are_versions
from matcher.intake.spelling import letters

_MONTH = (
    r"(?:jan|feb|m[aä]r|apr|ma[yij]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|sty|lut|kwi|cze|lip|sie|wrz|paź|lis|gru)"
    r"[^\W\d]{0,9}\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day,? )?"
    rf"(?:\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}}|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}(?!\d))(?:,? \d{{4}})?)",
    re.IGNORECASE,
)
SHOWN_CHARACTERS = 80
TELLING_CHARACTERS = 20
"""Two adverts shorter than this say too little to differ."""


class JobIds:
    """The jobs of a workspace, and those that an import has named so far."""

    def __init__(self, known: HeldRecords, conflicts: Conflicts) -> None:
        self._known, self._conflicts = known, conflicts
        self._jobs: dict[str, Posting] = {}
        self._undated = cache(_undated)
        self._arrived: set[str] = set()
        self._by_source_id: dict[str, set[str]] = defaultdict(set)
        self._by_title: dict[str, set[str]] = defaultdict(set)
        for key, job in known.jobs.items():
            self._index(key, job)

    def assign(self, rows: Sequence[Row]) -> None:
        """Give each row that names a job the ID of its record, and its `source_id`."""
        groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)  # an export repeats each advert on many rows
        for row in rows:
            if row.job_id or row.job:
                groups[row.job_id, *(row.job.get(name, "") for name in ("title", "description", "file"))].append(row)
        unmatched = []
        for (given, title, description, file), own_rows in groups.items():
            job = Posting(given, plain_text(title), plain_text(description))
            job = job if given else replace(job, source_id=derived_id("job", _folded(job), job.description or file))
            if key := self._with_id(job, own_rows[0]) if given else self._unchanged(job, own_rows[0]):
                self._settle(own_rows, key, job)
            else:
                unmatched.append((job, own_rows))
        for job, own_rows in unmatched:  # last, as a job that the import still has is not one that was rewritten
            key = self._unchanged(job, own_rows[0]) or self._rewritten(job, own_rows) or job.source_id
            self._settle(own_rows, key, job)

    def _index(self, key: str, job: Posting) -> None:
        self._jobs[key] = job
        self._by_title[_folded(job)].add(key)
        for given in key, job.source_id:
            self._by_source_id[given].add(key)

    def _settle(self, rows: list[Row], key: str, job: Posting) -> None:
        held = self._jobs.get(key, job)
        self._index(key, replace(held, title=job.title or held.title, description=job.description or held.description))
        self._arrived.add(key)
        for row in rows:
            row.job_id = key
            row.job |= {"source_id": job.source_id} if key != job.source_id else {}

    def _with_id(self, job: Posting, row: Row) -> str:
        holders = sorted(self._by_source_id[job.source_id])
        fitting = [key for key in holders if not _are_unrelated(job, self._jobs[key])]
        fitting = [key for key in fitting if _folded(self._jobs[key]) == _folded(job)] or fitting
        fitting = [key for key in fitting if key in self._arrived] or fitting
        if len(fitting) > 1:
            raise MatcherError(f"{row.where}: {len(fitting)} jobs have had the ID '{row.job_id}'; add a title column.")
        if fitting:
            return fitting[0]
        if holders and self._is_said_to_be(holders[-1], job, row):
            return holders[-1]
        return unused_id(job.source_id, self._jobs)

    def _unchanged(self, job: Posting, row: Row) -> str:
        """Find the job that this very row made, or else the one with its title and no other description."""
        if job.source_id in self._jobs:
            return job.source_id
        descriptions = {key: self._jobs[key].description for key in self._namesakes(job)}
        fitting = [key for key, held in descriptions.items() if held == job.description]
        fitting = fitting or [key for key, held in descriptions.items() if not (held and job.description)]
        if len(fitting) > 1:
            raise MatcherError(f"{row.where}: {len(fitting)} jobs have this row's title; add a job_id column.")
        return min(fitting, default="")

    def _rewritten(self, job: Posting, rows: list[Row]) -> str:
        """Find a held job whose advert has changed a little. One template may also serve two vacancies."""
        advert, others = _undated(job.description), set(self._namesakes(job)) - self._arrived
        held = {key: self._undated(self._jobs[key].description) for key in sorted(others)}
        similar = [key for key in held if are_versions(held[key], advert)]
        names = {row.name_words for row in rows}
        with_its_applicants = [key for key in similar if self._has_most_applicants_among(key, names)]
        redated = [key for key in similar if held[key] == advert]
        for sure in with_its_applicants, redated:
            if len(sure) == 1:
                return sure[0]
        return next((key for key in similar[-1:] if self._is_said_to_be(key, job, rows[0])), "")

    def _has_most_applicants_among(self, key: str, names: set[frozenset[str]]) -> bool:
        applicants = [words_of_name(self._known.candidates[each].name) for each in self._known.applicants(key)]
        return 2 * sum(name in names for name in applicants if name) > len(applicants)

    def _namesakes(self, job: Posting) -> list[str]:
        return sorted(self._by_title[_folded(job)]) if _folded(job) else []

    def _is_said_to_be(self, key: str, job: Posting, row: Row) -> bool:
        held = self._jobs[key]
        return self._conflicts.is_same(Conflict("job", key, _described(held, job), _described(job, held), row.where))


def _are_unrelated(job: Posting, held: Posting) -> bool:
    """Tell another job under the same ID from one that has been renamed or rewritten."""
    words, held_words = words_of_name(job.title), words_of_name(held.title)
    if held.is_edited or not (words and held_words) or words == held_words:
        return False
    if are_versions(job.description, held.description):
        return False
    are_both_described = min(len(job.description), len(held.description)) >= TELLING_CHARACTERS
    return are_both_described or not (words <= held_words or held_words <= words)


def _described(job: Posting, beside: Posting) -> str:
    """Name a job by its title or, beside a namesake, by the words of its advert that the other lacks."""
    if _folded(job) != _folded(beside):
        return f"'{job.title[:SHOWN_CHARACTERS]}'"
    others = set(beside.description.split())
    own = " ".join(word for word in job.description.split() if word not in others)
    return f"'{job.title[:SHOWN_CHARACTERS]}'" + (f" with the words '{own[:SHOWN_CHARACTERS]}'" if own else "")


def _folded(job: Posting) -> str:
    return " ".join(job.title.casefold().split()) if letters(job.title) else ""


def _undated(description: str) -> str:
    return " ".join(re.findall(r"\w+", _DATE.sub("date", description)))
