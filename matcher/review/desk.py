"""One job as the recruiter works through it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from matcher.analysis.neighbourhood import neighbourhood
from matcher.criteria.requirements import Requirement, draw_requirements
from matcher.encoding.preparing import OPEN_JOB
from matcher.errors import MatcherError
from matcher.progress import Progress, silent
from matcher.ranking.choices import Choice
from matcher.ranking.rankers import Rankers
from matcher.ranking.shortlists import PART, members
from matcher.review.columns import columns_for
from matcher.review.filters import Filters, PeopleFilter, load_aliases
from matcher.review.finder import Finder
from matcher.review.handover import Handover
from matcher.review.learning import TARGETS, learn
from matcher.store.corpus import Job
from matcher.store.desks import closed_jobs, load_requirements, update_desk
from matcher.store.events import LOGGED_PEOPLE, log_event
from matcher.store.export_columns import load_mappings
from matcher.store.people import job_files
from matcher.store.reviews import Review, load_reviews, save_review
from matcher.store.settings import put_setting

MAX_REQUIREMENTS, MAX_REQUIREMENT_CHARACTERS = 40, 500
WORTH_ASKING = 3


@dataclass(frozen=True)
class Desk:
    """Requirements, filters and decisions for a job. A pasted advert is not `stored`, and keeps none of them."""

    _rankers: Callable[[], Rankers]
    best: Choice
    job: Job
    stored: bool

    @property
    def rankers(self) -> Rankers:
        """Those of the workspace as it stands now, however long the desk has been open."""
        return self._rankers()

    def requirements(self) -> list[Requirement]:
        """Return the recruiter's own, or else those drawn from the advert."""
        edited = load_requirements(self.rankers.database, self.job.job_id) if self.stored else None
        if edited is None:
            return draw_requirements(self.job.text, load_aliases(self.rankers.database))
        return [Requirement(**requirement) for requirement in edited]

    def set_requirements(self, requirements: Sequence[Requirement] | None) -> None:
        """Keep edited requirements, or with None go back to the advert's."""
        kept = [Requirement(" ".join(each.text.split()), each.must) for each in requirements or [] if each.text.strip()]
        if len(kept) > MAX_REQUIREMENTS or any(len(each.text) > MAX_REQUIREMENT_CHARACTERS for each in kept):
            raise MatcherError(
                f"A job may have {MAX_REQUIREMENTS} requirements of {MAX_REQUIREMENT_CHARACTERS} characters."
            )
        as_drawn = requirements is None or kept == draw_requirements(self.job.text, load_aliases(self.rankers.database))
        self._update(requirements=None if as_drawn else json.dumps([asdict(each) for each in kept]))

    def finder(self) -> Finder:
        """Return what finds the evidence for the requirements as they stand."""
        return Finder(self.requirements(), load_aliases(self.rankers.database))

    def hidden(self, shortlist: pd.DataFrame, filters: Filters) -> pd.DataFrame:
        """Return, for each row of a shortlist, which of the filters hide it."""
        people = pd.Index(shortlist["candidate_id"].tolist(), dtype=object)
        return PeopleFilter(self.rankers, people, filters).failures(self.job.job_id, people).set_axis(shortlist.index)

    def filter_values(self) -> dict[str, list[str]]:
        """Return the values of each imported column that is known, or has been confirmed, to be fit for filtering."""
        rankers = self.rankers
        kept = columns_for(rankers, self.job.job_id, rankers.corpus.all_candidates.index)
        use_of = load_mappings(rankers.database).use_of
        return {name: sorted(kept[name].dropna().unique()) for name in kept.columns if use_of(name) == "keep"}

    def reviews(self) -> dict[str, Review]:
        """Return the decision and the note for each person who has been read."""
        return load_reviews(self.rankers.database, self.rankers.corpus, self.job.job_id) if self.stored else {}

    def decide(
        self, candidate_id: str, decision: str | None = None, note: str | None = None, *, seen_note: str | None = None
    ) -> Review:
        """Set a decision ('' for none), a note or both, and return what they were, which undoes this.

        Given the `seen_note` that was edited, whatever another tab has written since is kept too.
        """
        self._check_stored()
        return save_review(self.rankers.database, self.job.job_id, candidate_id, decision, note, seen_note)

    def shortlist_undecided(self, candidate_ids: Sequence[str]) -> int:
        """Shortlist those of some people who have no decision yet, and return how many that was."""
        made = self.reviews()
        undecided = [key for key in dict.fromkeys(candidate_ids) if not made.get(key, ("", ""))[0]]
        for key in undecided:
            self.decide(key, "shortlist")
        return len(undecided)

    def mark_read(self, candidate_id: str) -> None:
        """Note that a résumé has been opened."""
        self.decide(candidate_id)

    def mark_seen(self) -> None:
        """Note that the job has been opened, so that its applicants are no longer new."""
        self._update(seen_revision=self.rankers.corpus.revision)

    def is_closed(self) -> bool:
        """Tell whether the job has been closed."""
        return self.job.job_id in closed_jobs(self.rankers.database)

    def close(self, closed: bool = True) -> None:
        """Close the job, or open it again. Nothing is deleted."""
        self._update(closed=closed)

    def current(self, shortlist: pd.DataFrame) -> pd.DataFrame:
        """Return a list without those who have gone since it was ranked, and with a merged person only once."""
        corpus = self.rankers.corpus
        people = [corpus.merged.get(key, key) for key in shortlist["candidate_id"].tolist()]
        rows = corpus.candidates.index.get_indexer(pd.Index(people, dtype=object))
        present = shortlist.assign(candidate_id=pd.Series(people, shortlist.index, dtype=object))[rows >= 0]
        present["name"] = corpus.candidates["name"].to_numpy()[rows[rows >= 0]]
        return present.drop_duplicates("candidate_id")

    def rerank(self, shortlist: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
        """Reorder the unread by the decisions so far. Everyone who has been read keeps their place.

        The column `teaches` marks the few whose review would tell the most.
        """
        made, shortlist = self.reviews(), self.current(shortlist)
        decisions = {key: TARGETS[decision] for key, (decision, _) in made.items() if decision}
        rankers = self._covering([*shortlist["candidate_id"], *decisions], progress)
        index, blend = rankers.corpus.candidates.index, rankers.best(self.best)
        decisions = {key: target for key, target in decisions.items() if key in index}
        people, decided = (index.get_indexer(pd.Index(list(keys))) for keys in (shortlist["candidate_id"], decisions))
        scores = blend.scores(self.job)
        lesson = learn(blend, self.job.job_id, scores, people, decided, np.array(list(decisions.values())))
        unread = ~shortlist["candidate_id"].isin(list(made)).to_numpy()
        base = shortlist["score"] - shortlist.get(f"{PART}decisions", 0)
        spread = scores.std() if f"{PART}words" in shortlist else np.std(base)  # in the units of the list's ranker
        shift = np.where(unread, lesson.shift * spread, shortlist.get(f"{PART}decisions", 0))
        teaches = np.isin(np.arange(len(people)), np.argsort(-lesson.doubt * unread)[:WORTH_ASKING]) & unread
        table = shortlist.assign(**{f"{PART}decisions": shift}, score=base + shift, teaches=teaches)
        order, places = np.arange(len(table)), np.flatnonzero(unread)
        order[places] = places[np.argsort(-table["score"].to_numpy()[places], kind="stable")]
        table = table.iloc[order].reset_index(drop=True).assign(**shortlist[["rank", "band"]].reset_index(drop=True))
        log_event(
            rankers.database, "ranking", self.job.job_id, table["candidate_id"][:LOGGED_PEOPLE], ranker="decisions"
        )
        return table

    def hand_over(self, shortlist: pd.DataFrame, form: str, *, blind: bool = False) -> bytes:
        """Return a list with its decisions as 'csv' or 'xlsx', or an 'html' report on the shortlisted."""
        database, corpus = self.rankers.database, self.rankers.corpus
        unread = corpus.unread(self.job.job_id) if self.stored and shortlist["applied"].any() else []
        handover = Handover(database, corpus, self.job, self.finder(), blind)
        return handover.write(self.current(shortlist), self.reviews(), unread, form)

    def waiting_for(self, unembedded: set[str], pool: str) -> bool:
        """Tell whether a pool cannot be ranked until more is embedded, and have the applicants embedded first."""
        corpus = self.rankers.corpus
        if not unembedded:
            return False
        if self.stored:
            put_setting(self.rankers.database, OPEN_JOB, self.job.job_id)
        needed = corpus.candidates["digest"].iloc[members(corpus, self.job, pool, self.stored)]
        return not unembedded.isdisjoint([self.job.digest, *needed])

    def originals(self) -> dict[str, str]:
        """Return the digest and the path of the files that the advert came from."""
        return job_files(self.rankers.database, self.job.job_id) if self.stored else {}

    def neighbourhood(self, shortlist: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
        """Lay the people of a shortlist out on a map, in named clusters."""
        rankers = self._covering(shortlist["candidate_id"].tolist(), progress)
        return neighbourhood(rankers.database, rankers.corpus, rankers.best(self.best).texts, self.job, shortlist)

    def _covering(self, people: list[str], progress: Progress) -> Rankers:
        rows = np.flatnonzero(self.rankers.corpus.candidates.index.isin(people))
        return self.rankers.covering(self.best, self.job, rows, progress)

    def _update(self, **changes: object) -> None:
        self._check_stored()
        update_desk(self.rankers.database, self.job.job_id, **changes)

    def _check_stored(self) -> None:
        if not self.stored:
            raise MatcherError("Save this advert as a job first.")
