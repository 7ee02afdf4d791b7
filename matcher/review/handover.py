"""Lists that leave the app: spreadsheets with the source system's IDs, and a report for the hiring manager."""

from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date
from hashlib import blake2b
from html import escape
from typing import Any

import pandas as pd

from matcher.errors import MatcherError
from matcher.ranking.shortlists import COLUMNS
from matcher.review.finder import Finder
from matcher.review.markup import STYLE, evidence_table, summary
from matcher.review.spreadsheets import to_excel_csv, to_xlsx
from matcher.store.corpus import Corpus, Job, load_texts
from matcher.store.database import Database
from matcher.store.events import log_event
from matcher.store.reviews import Review

FORMATS = ("csv", "xlsx", "html")
UNREAD, ELSEWHERE = "CV could not be read", "Shortlisted from another list"
UNDECIDED_REPORT = 10
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Shortlist: {title}</title><style>{style}
body {{font: 15px/1.45 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; color: #1f2328}}
section {{break-inside: avoid; border-top: 2px solid #0f6e78; margin-top: 1.5em}} h2 {{margin: .5em 0 0}}
mark, .kind {{print-color-adjust: exact}}
</style><h1>Shortlist: {title}</h1><p>{introduction}</p>{sections}</html>"""


def pseudonym(candidate_id: str) -> str:
    """Return a steady label for blind review, since an ID can be a name."""
    return f"Candidate {blake2b(candidate_id.encode(), digest_size=3).hexdigest().upper()}"


@dataclass(frozen=True)
class Handover:
    """Writes one job's list out. When `blind`, codes stand for the names and IDs."""

    database: Database
    corpus: Corpus
    job: Job
    finder: Finder
    blind: bool

    def write(self, shortlist: pd.DataFrame, reviews: dict[str, Review], unread: list[str], form: str) -> bytes:
        """Return a spreadsheet of the whole list, or a report on the shortlisted, or on the first ten if none are."""
        if form not in FORMATS:
            raise MatcherError(f"A list can be saved as {', '.join(FORMATS)}, not as '{form}'.")
        table = shortlist[COLUMNS].astype(object)
        chosen = [key for key, (decision, _) in reviews.items() if decision == "shortlist"]
        table = self._with(self._with(table, [] if form == "html" else unread, UNREAD), chosen, ELSEWHERE)
        decided = [reviews.get(key, ("", "")) for key in table["candidate_id"]]
        table = table.assign(decision=[each[0] for each in decided], note=[each[1] for each in decided])
        if form == "html" and chosen:
            table = table[table["decision"] == "shortlist"]
        elif form == "html":
            table = table[table["decision"] != "no"][:UNDECIDED_REPORT]
        log_event(self.database, "export", self.job.job_id, table["candidate_id"], what=form)
        if form == "html":
            return self._report(table).encode()
        if self.blind:
            table = table.drop(columns="name").assign(candidate_id=[pseudonym(key) for key in table["candidate_id"]])
        return to_xlsx(table) if form == "xlsx" else to_excel_csv(table)

    def _with(self, table: pd.DataFrame, candidate_ids: list[str], band: str) -> pd.DataFrame:
        """Add people with no rank: nobody may go missing for being unread, in another pool or behind a filter."""
        people, job_id = self.corpus.all_candidates, self.job.job_id
        rest = people.loc[people.index.isin(candidate_ids) & ~people.index.isin(table["candidate_id"]), ["name"]]
        rest = rest.assign(job_id=job_id, band=band, applied=rest.index.isin(self.corpus.applicants(job_id).index))
        return pd.concat([table, rest.reset_index().astype(object)], ignore_index=True).fillna("")

    def _report(self, table: pd.DataFrame) -> str:
        digests = self.corpus.all_candidates.loc[table["candidate_id"], "digest"].tolist()
        texts = load_texts(self.database, digests)
        sections = [
            self._section(row, texts.get(key, "")) for row, key in zip(table.to_dict("records"), digests, strict=True)
        ]
        chosen = (table["decision"] == "shortlist").any()
        introduction = (
            f"Job {self.job.job_id}, {date.today()}. People "
            f"{'chosen by the recruiter' if chosen else 'at the top of the ranking, not yet chosen'}: {len(table)}. "
            "Quotes come from each résumé with personal details removed, and are found by software: "
            "“Not found” does not prove that a skill is missing."
        )
        title, body = escape(self.job.title), "".join(sections)
        return _PAGE.format(title=title, style=STYLE, introduction=escape(introduction), sections=body)

    def _section(self, row: dict[Hashable, Any], text: str) -> str:
        key, found = row["candidate_id"], self.finder.evidence(text)
        facts = ["" if self.blind else f"ID {key}", f"rank {row['rank']}" if row["rank"] else "", summary(found)]
        note = f'<p class="resume"><b>Note:</b> {escape(row["note"])}</p>' if row["note"] else ""
        return (
            f"<section><h2>{escape(pseudonym(key) if self.blind else row['name'] or key)}</h2>"
            f"<p>{escape(' · '.join(filter(None, facts)))}</p>{note}{evidence_table([(key, text, found)])}</section>"
        )
