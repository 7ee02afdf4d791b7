"""The tools above a shortlist."""

from functools import partial

import pandas as pd
import streamlit as st

from matcher.criteria.requirements import Requirement
from matcher.intake.tables.columns import ROLES
from matcher.review.desk import Desk
from matcher.review.filters import Filters, split_terms
from matcher.review.markup import evidence_table
from matcher.ui.dialogs import dialog
from matcher.ui.shell import announce, guarded, open_workspace, plain_errors, remember
from matcher.ui.worklist import Worklist, is_blind, names

MAX_OPTIONS = 1000
COLUMN_USES = {
    "keep": "Offer it as a filter",
    "other": "Only show it with the person",
    "demographic": "It is demographic: for audits only",
}
HANDOVERS = {"html": "Report for the hiring manager", "xlsx": "Whole list for Excel", "csv": "Whole list as CSV"}


def pick_filters(desk: Desk) -> Filters:
    """Let the user set filters, which stay with the job."""
    corpus, key = desk.rankers.corpus, f"filter-{desk.job.job_id}"
    terms = st.text_input(
        "Must mention",
        key=f"{key}-must",
        placeholder="C++, Kubernetes, German",
        persist_state="session",
        help="Separate terms with commas. Aliases such as k8s count.",
    )
    years = st.number_input("Years of experience, at least", 0, 50, key=f"{key}-years", persist_state="session")
    spoken = sorted(corpus.candidates["language"].unique())
    languages = st.multiselect("Language of the résumé", spoken, key=f"{key}-languages", persist_state="session")
    values = remember("filter-values", (corpus.revision, desk.job.job_id), lambda _: desk.filter_values())
    values = {} if is_blind() else values  # a column may hold phone numbers or names
    columns: dict[str, tuple[str, ...]] = {}
    names_chosen = st.multiselect("Columns of your export", list(values), key=f"{key}-columns", persist_state="session")
    choices = st.container()  # one element, so that those below keep their places
    for name in names_chosen:
        choices.text(name)
        chosen = choices.multiselect(
            "Values",
            values[name][:MAX_OPTIONS],
            key=f"{key}-column-{name}",
            accept_new_options=True,
            label_visibility="collapsed",
            persist_state="session",
        )
        columns |= {name: tuple(chosen)} if chosen else {}
    if not is_blind():
        _confirm_column(corpus.revision)
    st.caption("Nobody is hidden for a value that is unknown.")
    return Filters(split_terms(terms), years, tuple(languages), columns)


def _confirm_column(revision: int) -> None:
    """Ask what a column is for before it can filter: an unknown one may hold a protected trait."""
    importer = open_workspace().importer
    uses = remember("column-uses", revision, lambda _: importer.column_uses())
    if not uses:
        return
    with st.expander("Add a column, or take one away", key="column-uses"):
        header = st.selectbox("Column", list(uses), None, key="column-to-confirm")
        for use, label in COLUMN_USES.items():
            is_moot = header is None or uses[header] == use
            st.button(label, on_click=guarded(_set_use), args=[header, use], disabled=is_moot)


def _set_use(header: str, use: str) -> None:
    open_workspace().importer.set_column_use(header, use)
    announce(f"{header}: {ROLES[use]}.")


def apply_filters(work: Worklist, desk: Desk, filters: Filters) -> pd.DataFrame:
    """Say how many people each filter hides, and return the rows to show: the others, or on request those."""
    rows = desk.current(work.table)
    if filters == Filters() or rows.empty:
        return rows
    failed = remember(
        "failed", (filters, work.stamp, tuple(rows["candidate_id"])), lambda _: desk.hidden(rows, filters)
    )
    hidden = failed.any(axis=1)
    counts = "; ".join(f"{name} hides {count:,}" for name, count in failed.sum().items())
    st.text(f"{(~hidden).sum():,} of {len(rows):,} pass. {counts}.")
    if hidden.any() and st.toggle("Show who is hidden"):
        return rows[hidden].assign(hidden_by=[", ".join(failed.columns[row]) for row in failed[hidden].to_numpy()])
    return rows[~hidden]


@dialog("Requirements", width="large")
def edit_requirements(desk: Desk) -> None:
    """Edit what the evidence is looked for against."""
    st.caption("Change, add or delete rows. They guide the evidence, and reject nobody.")
    rows = pd.DataFrame([(each.text, each.must) for each in desk.requirements()], columns=["Requirement", "Must"])
    columns = {
        "Requirement": st.column_config.TextColumn(width="large"),
        "Must": st.column_config.CheckboxColumn(default=True),
    }
    edited = st.data_editor(
        rows.astype({"Requirement": str, "Must": bool}), num_rows="dynamic", column_config=columns, hide_index=True
    )
    with st.container(horizontal=True), plain_errors():
        if st.button("Save", type="primary"):
            kept = edited.dropna(subset="Requirement").fillna(False)
            desk.set_requirements([Requirement(text, bool(must)) for text, must in kept.to_numpy()])
            st.rerun()
        if st.button("Draw them from the advert again"):
            desk.set_requirements(None)
            st.rerun()


@dialog("Side by side", width="large")
def side_by_side(work: Worklist) -> None:
    """Compare two to four people by requirement: at first the shortlisted, or the top of the list."""
    liked = [key for key, (decision, _) in work.reviews.items() if decision == "shortlist"]
    rows = work.shown[(work.shown.index < MAX_OPTIONS) | work.shown["candidate_id"].isin(liked)]
    labels = {
        key: f"{rank}. {name}" for key, rank, name in zip(rows["candidate_id"], rows["rank"], names(rows), strict=True)
    }
    first = sorted(labels, key=lambda key: key not in liked)[: min(4, max(2, len(liked)))]
    chosen = st.multiselect("People", list(labels), first, format_func=labels.__getitem__, max_selections=4)
    texts = {key: open_workspace().people.get(key).text for key in chosen}
    if len(texts) > 1:
        st.html(evidence_table([(labels[key], text, work.finder.evidence(text)) for key, text in texts.items()]))


def offer_handover(work: Worklist) -> None:
    """Offer the downloads. Each is written when it is clicked, so it has the latest decisions."""
    st.caption("The report has everyone you shortlisted, with evidence. Open it to print it.")
    if is_blind():
        st.caption("Blind review is on, so codes stand for names and IDs.")
    for form, label in HANDOVERS.items():
        content = partial(work.desk.hand_over, work.shown, form, blind=is_blind())
        st.download_button(
            label, content, f"shortlist.{form}", "application/octet-stream", on_click="ignore", width="stretch"
        )
