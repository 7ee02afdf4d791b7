"""Did everything in my files arrive, and what needs my attention?"""

import streamlit as st

from matcher.outcomes import MEANINGS
from matcher.ui.shell import link_to, offer_sample, open_workspace, plain_errors, progress_bar, remember, title
from matcher.ui.tasks import await_work
from matcher.ui.text import inert

LAYOUTS = """
Use one table with a row for each application, or separate tables in any order. IDs are your own.

| Table | Columns |
|---|---|
| Jobs | `job_id`, `job_title`, `job_description` |
| Candidates | `candidate_id`, `candidate_name`, `candidate_resume` |
| Applications | `job_id`, `candidate_id`, `label`, and `applied_on` if you have it |

A `label` is `positive` (hired), `soft_positive` (advanced), `soft_negative` (rejected early), or empty while there
is no outcome. Texts may be HTML.
"""

workspace = open_workspace()
title("Import")

uploads_key = f"uploads-{st.session_state.get('imports', 0)}"  # a new key empties the uploader
uploads = st.file_uploader("Exports, as CSV or TSV", accept_multiple_files=True, key=uploads_key)
with st.expander("Which columns does Matcher need?"):
    st.markdown(LAYOUTS)

if uploads:
    with plain_errors():
        files = [(upload.name, upload.getvalue()) for upload in uploads]
        batch = remember("batch", [upload.file_id for upload in uploads], lambda _: workspace.read(files))
        st.subheader(
            f"Found {len(batch.jobs):,} jobs, {len(batch.candidates):,} candidates "
            f"and {len(batch.applications):,} applications",
            anchor=False,
        )
        st.write(" · ".join(f"{MEANINGS[outcome]}: {count:,}" for outcome, count in batch.outcome_counts().items()))
        for note in batch.notes:
            st.warning(inert(note))
        with st.container(horizontal=True, vertical_alignment="center"):
            confirmed = st.button("Import", type="primary")
            test_set = st.checkbox("Keep these outcomes as the test set", help="Training will never see them.")
        if confirmed:
            with progress_bar() as progress:
                st.session_state["report"] = workspace.import_batch(batch, test_set=test_set, progress=progress)
            workspace.tasks.submit("embed")
            st.session_state["imports"] = st.session_state.get("imports", 0) + 1
            st.rerun()
        for name, rows in batch.previews:
            st.text(f"First rows of {name}")
            st.dataframe(rows, height=215)
    st.stop()

st.session_state.pop("batch", None)
if report := st.session_state.get("report"):
    st.success("Imported. " + " ".join(report.lines()), icon=":material/check:")
    for note in report.notes:
        st.warning(inert(note))

status = workspace.status()
if not status.jobs + status.candidates:
    offer_sample()
    st.stop()

st.subheader("In this workspace", anchor=False)
if workspace.unembedded():
    st.caption("The language model reads each text once. You can leave this screen, or close the tab.")
    await_work("embed", {"ranker": workspace.ranker()})
for column, name in zip(st.columns(4), ["jobs", "candidates", "applications", "outcomes"], strict=True):
    column.metric(name.capitalize(), f"{getattr(status, name):,}", border=True)
counts = {
    ("Outcome", "Applications"): dict(zip(MEANINGS.values(), status.labels.values(), strict=True)),
    ("Language", "Jobs"): status.job_languages,
    ("Language", "Résumés"): status.candidate_languages,
}
for column, ((kind, unit), found) in zip(st.columns(3), counts.items(), strict=True):
    column.dataframe({kind: list(found), unit: list(found.values())}, hide_index=True)
if status.needs_attention:
    st.warning(f"These {status.needs_attention:,} cannot be ranked until you import their description or résumé.")
    st.dataframe(workspace.corpus.without_text(), hide_index=True)
with st.container(horizontal=True):
    link_to("shortlist")
    link_to("train")
