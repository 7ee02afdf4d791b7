"""A tab's own copy of a shortlist. It changes only when the recruiter asks, so it never shifts under the cursor."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from matcher.review.desk import Desk
from matcher.review.finder import Finder
from matcher.review.handover import pseudonym
from matcher.store.reviews import Review
from matcher.ui.freshness import key_following, was_stale
from matcher.ui.shell import guarded, open_workspace, refuse_if_stale


@dataclass
class Worklist:
    """`table` is the whole ranking, and `shown` is what the filters leave of it."""

    desk: Desk
    table: pd.DataFrame
    stamp: object
    """The state of the workspace that it was ranked in."""
    undo: list[tuple[str, Review]]
    """Shared by all of the job's lists."""
    current: str = ""
    touched: bool = False
    reviews: dict[str, Review] = field(default_factory=dict)
    shown: pd.DataFrame = field(init=False)
    finder: Finder = field(init=False)

    def show(self, desk: Desk, rows: pd.DataFrame) -> None:
        """Take in the filters, and whatever other tabs have done."""
        self.desk, self.shown = desk, rows.reset_index(drop=True)
        self.reviews, self.finder = desk.reviews(), desk.finder()
        self._rows = {key: row for row, key in enumerate(rows["candidate_id"].tolist())}
        self.current = desk.rankers.corpus.merged.get(self.current, self.current)
        if self.current not in self._rows:
            self.current = next((key for key in self._rows if key not in self.reviews), next(iter(self._rows), ""))

    @property
    def row(self) -> int:
        """Where the open person stands among those shown."""
        return self._rows.get(self.current, 0)

    def go_to(self, row: int) -> None:
        """Open the person in a row. The one who is left behind has been read."""
        if self.desk.stored and self.current not in self.reviews:
            self.desk.mark_read(self.current)
            self.reviews[self.current] = "", ""
        self.current, self.touched = self.shown["candidate_id"].iloc[min(max(row, 0), len(self.shown) - 1)], True

    def decide(self, candidate_id: str, decision: str) -> None:
        """Record a decision, and move on."""
        before = self.desk.decide(candidate_id, decision)
        self.undo.append((candidate_id, before))
        self.reviews[candidate_id] = decision, before[1]
        self.go_to(self._rows.get(candidate_id, self.row) + 1)

    def subject(self, candidate_id: str) -> int:
        """Return a number that stands for this very person and job, as an ID may pass to another."""
        corpus = self.desk.rankers.corpus
        key = corpus.merged.get(candidate_id, candidate_id)
        person = corpus.all_candidates.reindex([key])[["name", "email"]].iloc[0]
        job_id = self.desk.job.job_id
        return hash((key, *person, job_id, corpus.all_jobs["title"].get(job_id)))

    def write_note(self, candidate_id: str, note: str, seen_note: str, subject: int) -> None:
        """Keep a note beside whatever another tab has written, even if other people have been removed."""
        if self.subject(candidate_id) != subject and refuse_if_stale():
            return
        self.desk.decide(candidate_id, note=note, seen_note=seen_note)
        self.reviews, self.touched = self.desk.reviews(), True

    def take_back(self) -> None:
        """Undo the last decision, and go back to that person."""
        candidate_id, (decision, _) = self.undo.pop()
        self.reviews[candidate_id] = decision, self.desk.decide(candidate_id, decision)[1]
        self.current = candidate_id if candidate_id in self._rows else self.current

    def rerank(self) -> None:
        """Reorder the unread by the decisions so far, and open the first of them."""
        self.table, self.current = self.desk.rerank(self.table), ""


def is_blind() -> bool:
    """Tell whether identities are hidden."""
    return bool(st.session_state.get("is-blind"))


def blind_switch() -> None:
    """Offer blind review."""
    key = key_following("blind", is_blind())
    save = guarded(lambda: open_workspace().set_blind(st.session_state[key]))
    st.toggle("Blind review", is_blind(), key, on_change=save)


def wanted_person() -> str:
    """Return whom a link, or a click on another screen, asks to open. It is answered once."""
    linked, shown = st.query_params.get("person", ""), st.session_state.get("person-in-address", "")
    from_address = linked if linked != shown else ""
    still_open = shown if was_stale() else ""  # the list is made anew after a removal
    return str(st.session_state.pop("open-person", from_address or still_open))


def show_in_address(candidate_id: str) -> None:
    """Make the browser's address reopen this person; but not in blind review, since an ID can be a name."""
    st.session_state["person-in-address"] = candidate_id
    if candidate_id and not is_blind():
        st.query_params["person"] = candidate_id
    else:
        st.query_params.pop("person", None)


def names(people: pd.DataFrame) -> list[str]:
    """Return what to call each person: their name, or their ID, or in blind review neither."""
    pairs = zip(people["candidate_id"].tolist(), people["name"].tolist(), strict=True)
    return [pseudonym(key) for key, _ in pairs] if is_blind() else [name or key for key, name in pairs]
