"""Did everything in my files arrive, and what needs my attention?"""

import streamlit as st

from matcher.outcomes import MEANINGS
from matcher.ui.attention import attention_list
from matcher.ui.last_import import keep_result, show_last_import
from matcher.ui.merging import duplicates_list
from matcher.ui.shell import link_to, offer_sample, open_workspace, title
from matcher.ui.tasks import await_work
from matcher.ui.uploads import let_go_of_uploads, review_uploads

workspace = open_workspace()
title("Import")

round_number = st.session_state.setdefault("imports", 0)  # a new key empties an uploader
files, folder = st.columns([3, 2])
uploads = [
    *files.file_uploader(
        "Exports (CSV, Excel, JSON), CVs, adverts or ZIPs", accept_multiple_files=True, key=f"files-{round_number}"
    ),
    *folder.file_uploader("Or a whole folder", accept_multiple_files="directory", key=f"folder-{round_number}"),
]
if uploads:
    if report := review_uploads(uploads, str(round_number)):
        workspace.tasks.submit("embed")
        keep_result(["Imported.", report.additions(), *report.lines()], report.notes)
        st.session_state["imports"] = round_number + 1
        st.rerun()
    st.stop()

let_go_of_uploads()
with st.container():  # each part is one element, so that those below keep their places
    show_last_import()

status = workspace.status()
if not status.jobs + status.candidates:
    st.write("Bring a spreadsheet from your applicant tracking system, a folder of CVs, or both together.")
    offer_sample()
    st.stop()

with st.container():
    if workspace.unembedded():
        st.caption("The language model reads each text once. You can leave this screen, or close the tab.")
        await_work("embed", {"ranker": workspace.ranker()})
with st.container():
    attention_list()
with st.container():
    duplicates_list()

st.subheader("In this workspace", anchor=False)
for column, name in zip(st.columns(4), ["jobs", "candidates", "applications", "outcomes"], strict=True):
    column.metric(name.capitalize(), f"{getattr(status, name):,}", border=True)
counts = {
    ("Outcome", "Applications"): dict(zip(MEANINGS.values(), status.labels.values(), strict=True)),
    ("Language", "Jobs"): status.job_languages,
    ("Language", "Résumés"): status.candidate_languages,
}
for column, ((kind, unit), found) in zip(st.columns(3), counts.items(), strict=True):
    column.dataframe({kind: list(found), unit: list(found.values())}, hide_index=True)

with st.container(horizontal=True):
    link_to("shortlist")
    link_to("train")
