"""Choices that several screens offer."""

import streamlit as st

from matcher.ranking.shortlists import POOLS
from matcher.store.runs import Run
from matcher.ui.freshness import removals_seen
from matcher.ui.shell import nothing_yet, open_workspace, remember
from matcher.ui.text import ranker_label

MOST_FOUND = 8


def job_labels() -> dict[str, str]:
    """Describe each job in one line, the latest first."""
    workspace = open_workspace()
    jobs = remember("job-labels", workspace.corpus.revision, lambda _: workspace.jobs())
    jobs = jobs[jobs.index.isin(workspace.corpus.jobs.index)]
    return {
        str(job_id): f"{title or 'Untitled'} · {job_id} · {applicants:,} applied"
        for job_id, title, applicants in zip(jobs.index, jobs["title"], jobs["applicants"], strict=True)
    }


def pick_job() -> str:
    """Let the user choose a job. The choice follows them between screens."""
    if not (labels := job_labels()):
        nothing_yet("There is no job with an advert.", "import")
    return st.selectbox("Job", list(labels), format_func=labels.__getitem__, key="picked-job", persist_state="session")


def search_people(label: str, key: str) -> dict[str, str]:
    """Let the user look people up, and return the names of the first few by ID."""
    query = st.text_input(
        label,
        key=f"{key}-{removals_seen()}",  # the name that was typed may have been erased
        placeholder=f"{label}: a name, an email or an ID",
        label_visibility="collapsed",
    )
    if not query.strip():
        return {}
    found = open_workspace().people.look_up(query)
    if found.empty:
        st.caption("Nobody fits that search.")
    elif len(found) > MOST_FOUND:
        st.caption(f"The first {MOST_FOUND} of {len(found):,}. Add a word to narrow it down.")
    return dict(found.head(MOST_FOUND).to_numpy().tolist())


def pick_pool(job_id: str, linked: str | None = None) -> str:
    """Let the user choose whom to rank: at first the applicants, if the job has any."""
    default = linked if linked in POOLS else "all" if open_workspace().corpus.applicants(job_id).empty else "applicants"
    key = f"pool-{job_id}"
    st.session_state.setdefault(key, default)
    choice: str = (
        st.segmented_control(
            "Rank", list(POOLS), format_func=POOLS.__getitem__, required=True, key=key, label_visibility="collapsed"
        )
        or default
    )
    return choice


def pick_runs(finished: list[Run], most: int | None = None) -> list[Run]:
    """Let the user choose runs: at first the latest of each head."""
    runs = {run.run_id: run for run in finished}
    latest = {run.head: run.run_id for run in reversed(finished)}
    chosen = st.multiselect(
        "Runs",
        list(runs),
        sorted(latest.values()),
        format_func=lambda run_id: f"{ranker_label(run_id)} ({runs[run_id].recipe})",
        max_selections=most,
    )
    return [runs[run_id] for run_id in chosen]
