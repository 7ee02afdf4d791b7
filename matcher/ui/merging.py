"""Likely duplicates, and merging two records after seeing them side by side."""

import pandas as pd
import streamlit as st

from matcher.outcomes import MEANINGS
from matcher.store.naming import name_with_id
from matcher.store.people import Candidate
from matcher.ui.dialogs import confirmed, dialog
from matcher.ui.pickers import search_people
from matcher.ui.shell import announce, guarded, open_workspace, remember
from matcher.ui.tables import page_of
from matcher.ui.text import inert
from matcher.ui.worklist import is_blind

AT_ONCE = 5


def duplicates_list() -> None:
    """List the likely duplicates of the whole workspace."""
    if pairs := _duplicates().to_numpy().tolist():
        st.subheader(f"Likely duplicates: {len(pairs):,}", anchor=False)
        for one, name, other, other_name, reason in page_of(pairs, AT_ONCE, "duplicates"):
            _offer_pair(one, other, f"{reason}: {name_with_id(name, one)} and {name_with_id(other_name, other)}")


def duplicates_of(candidate_id: str) -> list[tuple[str, str, str]]:
    """Return the ID and the name of each of a person's likely duplicates, and the reason."""
    pairs = _duplicates()
    later = pairs.loc[pairs["candidate_id"] == candidate_id, ["other_id", "other_name", "reason"]]
    earlier = pairs.loc[pairs["other_id"] == candidate_id, ["candidate_id", "name", "reason"]]
    return [(key, name, reason) for key, name, reason in [*earlier.to_numpy(), *later.to_numpy()]]


def duplicates_tab(person: Candidate) -> None:
    """Offer a person's likely duplicates, any other record, and the undoing of their merges."""
    if is_blind():
        st.write("Comparing records shows who people are. Turn blind review off to merge them.")
        return
    key = person.candidate_id
    likely = duplicates_of(key)
    st.markdown(f"**Likely duplicates: {len(likely):,}**" if likely else "No other record looks like theirs.")
    for other, name, reason in page_of(likely, AT_ONCE, f"duplicates-of-{key}"):
        _offer_pair(key, other, f"{reason}: {name_with_id(name, other)}")
    for other, name in search_people("Find another record of theirs", f"twin-of-{key}").items():
        if other != key and st.button(f"Compare with {inert(name_with_id(name, other))}", f"found-{other}"):
            _compare(key, other)
    for other in open_workspace().corpus.all_ids(key)[1:]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"The record {other} was merged into this one.", width="stretch")
            st.button("Undo this merge", f"unmerge-{other}", on_click=guarded(_unmerge), args=[other])


def _duplicates() -> pd.DataFrame:
    workspace = open_workspace()
    return remember("duplicates", workspace.corpus.revision, lambda _: workspace.people.duplicates())


def _offer_pair(one: str, other: str, description: str) -> None:
    key = hash((one, other))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(description, width="stretch")
        if st.button("Compare and merge", f"compare-{key}"):
            _compare(one, other)


def _unmerge(other: str) -> None:
    open_workspace().people.unmerge(other)
    announce(f"The record {other} is a candidate of its own again.")


@dialog("Are these one person?", "large")
def _compare(one: str, other: str) -> None:
    people = open_workspace().people
    records = {key: people.get(key) for key in (one, other)}
    if records[one].candidate_id == records[other].candidate_id:
        st.info("These two have been merged already.")
        return
    for column, person in zip(st.columns(2, border=True), records.values(), strict=True):
        with column:
            _show_record(person)
    kept = st.radio("ID to keep", list(records), format_func=inert, horizontal=True)
    st.caption("All résumés, applications and notes are kept, and the newest résumé is ranked.")
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        is_merging = confirmed("Merge them")
        are_different = st.button("They are different people")
    if are_different:
        people.keep_apart(one, other)
        announce("They will not be offered as duplicates again.")
        st.rerun()
    if is_merging:
        (merged,) = records.keys() - {kept}
        people.merge(kept, merged)
        announce(
            f"The record {merged} was merged into {name_with_id(records[kept].name, kept)}. "
            "To undo that, open them under Candidates, and then Duplicates."
        )
        st.rerun()


def _show_record(person: Candidate) -> None:
    st.markdown(f"**{inert(person.name or 'No name')}**")
    details = {"ID": person.candidate_id, "Email": person.email, "Phone": person.phone}
    st.text("\n".join(f"{name}: {value or 'none'}" for name, value in details.items()))
    with st.container(height=250, border=False):
        applications = open_workspace().people.applications(person.candidate_id)
        st.caption(f"Applications: {len(applications):,}")
        lines = [
            f"{day or 'No date'} · {title or job_id} · {MEANINGS[outcome] if applied else 'Did not apply'}"
            for job_id, title, applied, day, outcome, *_ in applications.to_numpy()
        ]
        st.text("\n".join(lines))
        st.caption(f"Résumé of {person.resumes[0].date}" if person.resumes else "No résumé")
        st.text(person.resume)
