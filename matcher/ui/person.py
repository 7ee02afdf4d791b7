"""One person, tab by tab. Only the open tab is worked out."""

from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st

from matcher.outcomes import DECISIONS, MEANINGS
from matcher.ranking.shortlists import PART
from matcher.review.finder import Finder
from matcher.review.markup import evidence_table, highlighted, summary
from matcher.store.people import Candidate
from matcher.ui.giving import offer_owners
from matcher.ui.merging import duplicates_tab
from matcher.ui.shell import open_shortlist, open_workspace, remember
from matcher.ui.text import PARTS, inert, ranker_label
from matcher.ui.worklist import is_blind, names


def person_view(
    candidate_id: str, height: int, finder: Finder | None = None, entry: "pd.Series[Any] | None" = None
) -> None:
    """Show a person: against a job, if there is a `finder` for it and their `entry` in its shortlist."""
    person = open_workspace().people.get(candidate_id)
    views = {"Evidence": partial(_evidence, finder)} if finder else {}
    views["Résumé"] = partial(_resume, finder)
    if entry is not None:
        views["Score"] = partial(_score, entry)
    views |= {"Applications": partial(_applications), "More like this": partial(_more)}
    if not is_blind():
        views["Original"] = partial(_original, "" if entry is None else entry["job_id"])
    if not finder:
        views["Duplicates"] = partial(duplicates_tab)
    for tab, view in zip(st.tabs(list(views), key="person-tab", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with (
                tab,
                st.container(height=height, border=False, key=f"person-{hash(candidate_id)}"),
            ):  # scrolled to its top
                view(person)


def _evidence(finder: Finder, person: Candidate) -> None:
    found = finder.evidence(person.text)
    flag = " · <b>The file also has invisible text, which was not ranked.</b>" * bool(person.hidden)
    table = evidence_table([("", person.text, found)]) if found else "This job has no requirements yet."
    st.html(f'<span class="nice">{summary(found)}</span>{flag}{table}')


def _resume(finder: Finder | None, person: Candidate) -> None:
    evidence = [each for _, each in finder.evidence(person.text)] if finder else []
    st.caption("As the rankers read it, with personal details removed." if person.text else "No résumé could be read.")
    st.html(f'<div class="resume">{highlighted(person.text, evidence)}</div>')


def _score(entry: "pd.Series[Any]", person: Candidate) -> None:
    workspace = open_workspace()
    runs = [run.run_id for run in workspace.runs() if run.state == "finished"]
    offer = "Show which passages a trained head attends to"
    if runs and (
        run_id := st.selectbox(
            "Attention", runs, None, format_func=ranker_label, placeholder=offer, label_visibility="collapsed"
        )
    ):
        with st.spinner("Reading the résumé"):
            segments = workspace.people.attention(person.candidate_id, run_id)
        most = max(share for _, share in segments)
        shaded = '<p class="resume" style="background: rgba(20,145,155,{:.2f}); padding: .4em"><b>{:.0%}</b> {}</p>'
        st.html("".join(shaded.format(0.4 * share / most, share, highlighted(text, [])) for text, share in segments))
        return
    parts = {str(name).removeprefix(PART): value for name, value in entry.items() if str(name).startswith(PART)}
    st.caption("The score is the sum of these parts. It orders people; it is not a chance of being hired.")
    table = {"Part": [PARTS.get(name) or ranker_label(name) for name in parts], "Adds": list(parts.values())}
    st.dataframe(table, hide_index=True, column_config={"Adds": st.column_config.NumberColumn(format="%+.2f")})


def _applications(person: Candidate) -> None:
    rows = open_workspace().people.applications(person.candidate_id)
    shown = {
        "Job": rows["title"],
        "Date": rows["applied_on"],
        "Outcome": rows["outcome"].map(MEANINGS).where(rows["applied"].astype(bool), "Did not apply"),
        "Decision": rows["decision"].map(DECISIONS).fillna(""),
        "Note": rows["note"],
        "Job ID": rows["job_id"],
    }
    st.dataframe(pd.DataFrame(shown), hide_index=True)


def _more(person: Candidate) -> None:
    workspace, key = open_workspace(), person.candidate_id
    if workspace.unembedded("best"):
        st.write("Suggestions will appear once the language model has read everything.")
        return
    found = remember(
        "more",
        (workspace.version(), key),
        lambda _: (workspace.people.suitable_jobs(key), workspace.people.similar(key, 5)),
    )
    jobs, people = st.columns(2, gap="medium")
    jobs.markdown("**Other jobs that may suit them**")
    for job_id, title in found[0].to_numpy():
        if jobs.button(inert(f"{title} · {job_id}"), key=f"suits-{job_id}", type="tertiary"):
            open_shortlist(job_id, key, "others")
    people.markdown("**People like them**")
    for other, name in zip(found[1]["candidate_id"], names(found[1]), strict=True):
        if people.button(inert(name), key=f"like-{other}", type="tertiary"):
            st.session_state["open-person"] = other
            st.switch_page("pages/candidates.py")


def _original(job_id: str, person: Candidate) -> None:
    people = open_workspace().people
    with st.container(horizontal=True):
        offer_files(person.files, person.file_dates)
        misplaced = _choose_misplaced(person) if person.files else None
    if misplaced:
        offer_owners(person, misplaced)
    details = {"ID": person.candidate_id, "Email": person.email, "Phone": person.phone}
    details |= people.details(person.candidate_id, job_id)
    st.text("\n".join(f"{name}: {value}" for name, value in details.items() if value))
    if person.hidden:
        st.warning("This text is invisible in the file. It was left out of the ranking, with no penalty.")
        st.text(person.hidden)
        st.divider()
    is_alone = len(person.resumes) == 1
    for sent in person.resumes:
        label = f"{'Attachment' if sent.is_attachment else 'Résumé'} of {sent.date}"
        with st.expander(f"{label} :green-badge[Ranked]" if sent.is_ranked else label, is_alone):
            st.text(sent.resume)


def _choose_misplaced(person: Candidate) -> str | None:
    label, key = "A file is somebody else's", f"not-theirs-{person.candidate_id}"
    paths = list(person.files.values())
    return st.selectbox(label, paths, None, key=key, placeholder=label, label_visibility="collapsed", width=260)


def offer_files(files: dict[str, str], dates: Mapping[str, str] | None = None) -> None:
    """Offer original files, as downloads only: a browser would run what is in an HTML file."""
    for digest, path in files.items():
        name, content = PurePosixPath(path).name, partial(open_workspace().people.original, digest)
        day = dates.get(digest) if dates else None
        st.download_button(
            inert(f"{name} · {day}" if day else name),
            content,
            name,
            "application/octet-stream",
            digest,
            icon=":material/download:",
            on_click="ignore",
        )
