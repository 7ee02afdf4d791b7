"""Did everything in my files arrive, and what needs my attention?"""

import streamlit as st

from matcher.outcomes import MEANINGS
from matcher.ui.shell import guarded, link_to, offer_sample, open_workspace, title
from matcher.ui.tasks import await_work
from matcher.ui.text import inert
from matcher.ui.uploads import review_uploads

DUPLICATES_AT_ONCE = 5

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
    if report := review_uploads(uploads):
        workspace.tasks.submit("embed")
        st.session_state.update(report=report, imports=round_number + 1)
        st.rerun()
    st.stop()

st.session_state.update(delivery=None, batch=None)  # let go of the files
if report := st.session_state.pop("report", None):
    st.session_state["imported"] = workspace.corpus.revision, report.lines(), report.notes
revision, lines, notes = st.session_state.get("imported", (None, [], []))
if revision == workspace.corpus.revision:
    st.success("Imported. " + " ".join(lines), icon=":material/check:")
    for note in notes:
        st.warning(inert(note))

status = workspace.status()
if not status.jobs + status.candidates:
    st.write("Bring a spreadsheet from your applicant tracking system, a folder of CVs, or both together.")
    offer_sample()
    st.stop()

if workspace.unembedded():
    st.caption("The language model reads each text once. You can leave this screen, or close the tab.")
    await_work("embed", {"ranker": workspace.ranker()})

if status.needs_attention:
    st.subheader(f"Needing attention: {status.needs_attention:,}", anchor=False)
    attention = workspace.attention()
    shown = {"Who": attention["candidate_id"] + attention["job_id"], "File": attention["path"]}
    st.dataframe(shown | {"Why": attention["reason"], "What to do": attention["fix"]}, hide_index=True)
    st.button(
        "I have seen these", on_click=guarded(workspace.dismiss_problems), help="People with no résumé stay listed."
    )

people = workspace.people
if len(duplicates := people.duplicates()):
    st.subheader(f"Likely duplicates: {len(duplicates):,}", anchor=False)
    for kept, name, other, other_name, reason in duplicates.head(DUPLICATES_AT_ONCE).to_numpy():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{reason}: {name} ({kept}) and {other_name} ({other})", width="stretch")
            st.button("Merge", f"merge-{kept}-{other}", on_click=guarded(people.merge), args=[kept, other])
            st.button(
                "Different people", f"apart-{kept}-{other}", on_click=guarded(people.keep_apart), args=[kept, other]
            )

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

with st.expander("Merge two people, or undo a merge"):
    with st.form("merge", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        kept, other = st.text_input("ID to keep").strip(), st.text_input("ID to merge into it").strip()
        if st.form_submit_button("Merge them"):
            people.merge(kept, other)
            st.rerun()
    if merged := workspace.corpus.merged:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            other = st.selectbox("Merged so far", list(merged), format_func=lambda key: f"{key} into {merged[key]}")
            st.button("Undo this merge", on_click=guarded(people.unmerge), args=[other])
with st.container(horizontal=True):
    link_to("shortlist")
    link_to("train")
