"""Choices that several screens offer."""

import streamlit as st

from matcher.ranking.shortlists import POOLS
from matcher.store.runs import Run
from matcher.ui.shell import open_workspace, remember
from matcher.ui.text import ranker_label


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
    labels = job_labels()
    return st.selectbox("Job", list(labels), format_func=labels.__getitem__, key="picked-job", persist_state="session")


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
