"""The people in the database: who they are, who is like them, and what else would suit them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from heapq import nlargest

import numpy as np
import pandas as pd

from matcher.criteria.words import fold
from matcher.encoding.embedder import Embedder
from matcher.progress import Progress, silent
from matcher.ranking.choices import choose, encoding_of
from matcher.ranking.dense import HeadVectors
from matcher.ranking.rankers import Rankers
from matcher.store import duplicates, merges
from matcher.store.desks import closed_jobs
from matcher.store.export_columns import kept_columns
from matcher.store.imports.file_owners import give_file
from matcher.store.people import Candidate, load_candidate, load_original
from matcher.store.reviews import all_reviews
from matcher.store.runs import Run


@dataclass(frozen=True)
class Directory:
    """Suggestions leave out anyone who has refused consent to other jobs; looking someone up never does."""

    _rankers: Callable[[], Rankers]
    finished: list[Run]

    @property
    def rankers(self) -> Rankers:
        """Those of the workspace as it stands now."""
        return self._rankers()

    def get(self, candidate_id: str) -> Candidate:
        """Return one person, with the résumé as imported and as the rankers read it."""
        return load_candidate(self.rankers.database, self.rankers.corpus, candidate_id)

    def original(self, digest: str) -> bytes:
        """Return one of a person's `files`, exactly as it was imported."""
        return load_original(self.rankers.database, digest)

    def details(self, candidate_id: str, job_id: str = "") -> dict[str, str]:
        """Return the other columns that an export had for a person."""
        corpus = self.rankers.corpus
        kept = kept_columns(self.rankers.database, corpus, job_id, corpus.all_ids(candidate_id))
        return {str(name): cells.iloc[0] for name, cells in kept.items()}

    def applications(self, candidate_id: str) -> pd.DataFrame:
        """Return the jobs that a person applied for or was considered for, the latest first."""
        corpus = self.rankers.corpus
        ids = corpus.all_ids(candidate_id)
        applied = corpus.applications[corpus.applications["candidate_id"] == ids[0]]
        reviews = all_reviews(self.rankers.database, corpus, ids).query("decision != '' or note != ''")
        both = applied.assign(applied=True).merge(reviews, how="outer").fillna({"applied": False}).fillna("")
        both["title"] = both["job_id"].map(corpus.all_jobs["title"])
        columns = ["job_id", "title", "applied", "applied_on", "outcome", "decision", "note"]
        return both.sort_values("applied_on", ascending=False)[columns]

    def look_up(self, query: str) -> pd.DataFrame:
        """Return the people whose name, email or ID has every word of a query, whole."""
        people, words = self.rankers.corpus.all_candidates, fold(query).split()
        if not words:
            return people[["name"]].reset_index()
        columns = people.index.tolist(), people["name"].tolist(), people["email"].tolist()
        lines = (fold(" ".join(row)) for row in zip(*columns, strict=True))
        return people.loc[
            np.array([all(word in line and _whole(word, line) for word in words) for line in lines], bool), ["name"]
        ].reset_index()

    def similar(self, candidate_id: str, top: int = 10, progress: Progress = silent) -> pd.DataFrame:
        """Return the people whose résumés are most like one person's."""
        corpus, row = self.rankers.corpus, self._row(candidate_id)
        others = np.flatnonzero(corpus.consenting & (np.arange(len(corpus.candidates)) != row) & (row >= 0))
        if len(others):
            likeness = self.rankers.best(choose("best", self.finished), progress).texts.people_like(row)
            others = others[np.argsort(-likeness[others], kind="stable")[:top]]
        return corpus.candidates.iloc[others][["name"]].reset_index()

    def suitable_jobs(self, candidate_id: str, top: int = 5, progress: Progress = silent) -> pd.DataFrame:
        """Return the open jobs that a person has not applied for, the most fitting first."""
        corpus, row = self.rankers.corpus, self._row(candidate_id)
        closed = closed_jobs(self.rankers.database)
        jobs = corpus.jobs.drop(
            [*closed, *self.applications(candidate_id).query("applied == True")["job_id"]], errors="ignore"
        )
        if row < 0 or not corpus.consenting[row] or jobs.empty:
            return jobs[["title"]].head(0).reset_index()
        texts = self.rankers.best(choose("best", self.finished), progress).texts
        fit = texts.adverts_for(row)[texts.adverts.get_indexer(pd.Index(jobs["digest"]))]
        return jobs.iloc[np.argsort(-fit, kind="stable")[:top]][["title"]].reset_index()

    def attention(self, candidate_id: str, run_id: str) -> list[tuple[str, float]]:
        """Return each segment of a résumé, with the share of a head's attention that it gets."""
        run = choose(run_id, self.finished).runs[0]
        return HeadVectors(run, Embedder(self.rankers.database, encoding_of(run))).attention(
            self.get(candidate_id).text
        )

    def duplicates(self) -> pd.DataFrame:
        """List the pairs who share a CV, an email or a phone, and the namesakes whom no ID tells apart."""
        return duplicates.likely_duplicates(self.rankers.database)

    def lacking_a_cv(self, clues: str, top: int) -> dict[str, str]:
        """Return the names, by ID, of people with no résumé: first those whose name is among some clues."""
        corpus, words = self.rankers.corpus, _words(clues)
        names = corpus.all_candidates.loc[corpus.unread(), "name"]
        people = zip(names.index.tolist(), names.tolist(), strict=True)
        return dict(nlargest(top, people, key=lambda person: len(words & _words(person[1]))))

    def merge(self, kept: str, other: str) -> None:
        """Treat two records as one person, who goes by the first ID."""
        merges.merge(self.rankers.database, kept, other)

    def unmerge(self, other: str) -> None:
        """Undo a merge, given the ID that was merged away."""
        merges.unmerge(self.rankers.database, other)

    def keep_apart(self, candidate_id: str, other: str) -> None:
        """Stop offering two people as duplicates."""
        duplicates.keep_apart(self.rankers.database, candidate_id, other)

    def give_file(self, holder: str, path: str, owner: str) -> None:
        """Give one of a candidate's files to the person whose it is."""
        give_file(self.rankers.database, holder, path, owner)

    def _row(self, candidate_id: str) -> int:
        """Return a person's row among those with a résumé, or -1."""
        corpus = self.rankers.corpus
        return int(corpus.candidates.index.get_indexer(pd.Index([corpus.current_id(candidate_id)]))[0])


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))


def _whole(word: str, line: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", line))
