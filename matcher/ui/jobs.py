"""The list of jobs, and the dialogs that create, edit or delete one."""

import numpy as np
import streamlit as st

from matcher.ui.dialogs import confirmed, dialog
from matcher.ui.shell import announce, link_to, open_shortlist, open_workspace, plain_errors

COUNTS = {"new": "New", "unread": "Unread", "shortlisted": "Shortlisted", "applicants": "Applicants"}


def job_board() -> None:
    """Show the jobs with their counts. Choosing one opens it."""
    workspace = open_workspace()
    jobs = workspace.jobs()
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input("Find a job", placeholder="Find a job", label_visibility="collapsed", width=300)
        closed = bool(count := jobs["closed"].sum()) and st.toggle(f"Closed jobs ({count:,})", key="closed-jobs")
        st.space("stretch")
        if st.button("New job, or paste an advert", icon=":material/add:", type="primary"):
            edit_job(None)
    if advice := workspace.training_advice():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.badge(advice, color="blue")
            link_to("train")
    wanted = [words.casefold() in f"{title} {key}".casefold() for key, title in jobs["title"].items()]
    jobs = jobs[(jobs["closed"] == closed) & np.array(wanted, bool)]
    if jobs.empty:
        st.info("There is no job here. Paste an advert to rank your candidates for it.")
        return
    st.caption(f"Click a job to open its shortlist. Unread applicants in all: {jobs['unread'].sum():,}.")
    rows = jobs.reset_index().rename(columns={"title": "Job", "job_id": "ID", "latest": "Last application", **COUNTS})
    table = st.dataframe(
        rows[["Job", *COUNTS.values(), "Last application", "ID"]],
        height=min(470, 36 * len(rows) + 38),
        hide_index=True,
        key=f"jobs-{hash(tuple(jobs.index))}",
        on_select="rerun",
        selection_mode="single-cell",
    )
    for row, _ in table["selection"]["cells"]:
        open_shortlist(jobs.index[row])


@dialog("Job advert", width="large")
def edit_job(job_id: str | None) -> None:
    """Edit a job's text, or write a new one, which can also be ranked for without saving it."""
    workspace = open_workspace()
    with st.form("advert", border=False), plain_errors():
        text = workspace.corpus.all_jobs["text"].get(job_id, "")
        advert = st.text_area("The advert, with its title on the first line", text, 330, key=f"advert-{job_id}")
        st.caption("Requirements follow the advert, unless you have edited them.")
        with st.container(horizontal=True):
            save = st.form_submit_button("Save and rank", type="primary")
            only_rank = job_id is None and st.form_submit_button("Rank without saving")
        if save:
            open_shortlist(workspace.importer.save_job(advert, job_id))
        if only_rank:
            st.session_state["pasted"] = workspace.advert(advert)
            st.switch_page("pages/shortlist.py", query_params={"pasted": "yes"})


def offer_deletion(job_id: str) -> None:
    """Offer to delete a job."""
    if st.button("Delete the job", icon=":material/delete:"):
        _confirm_deletion(job_id)


@dialog("Delete this job for good?")
def _confirm_deletion(job_id: str) -> None:
    workspace = open_workspace()
    st.text(f"This deletes {workspace.describe_job(job_id)}.")
    st.write("The people stay. To put a job away and keep its history, close it instead.")
    if confirmed("Yes, delete"):
        with st.spinner("Deleting"):
            workspace.delete_job(job_id)
            announce("The job was deleted.")
        st.switch_page("pages/shortlist.py")
