"""Whom should I read first for this job?"""

import streamlit as st

from matcher.ranking.shortlists import to_csv
from matcher.ui.pickers import pick_job, pick_pool
from matcher.ui.reading import read_through
from matcher.ui.shell import link_to, offer_sample, open_workspace, remember, title
from matcher.ui.tasks import await_work
from matcher.ui.text import inert, ranker_label

workspace = open_workspace()
corpus = workspace.corpus
title("Shortlist")

if corpus.candidates.empty:
    st.write("Matcher ranks résumés for a job, on this computer. Import your own, or look around with a sample.")
    if not len(corpus.all_jobs) + len(corpus.all_candidates):
        offer_sample()
    link_to("import")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    sources = ["Imported job", "Pasted advert"] if len(corpus.jobs) else ["Pasted advert"]
    pasting = st.segmented_control("For", sources, default=sources[0], required=True) == "Pasted advert"
    job_id = None if pasting else pick_job()
    pool = "all" if job_id is None else pick_pool(job_id)
    rankers = workspace.rankers()
    ranker = st.selectbox("Ranker", rankers, rankers.index(workspace.ranker()), format_func=ranker_label, width=220)
    actions = st.container(horizontal=True, width="content")

if job_id is None:
    with st.form("advert", border=False):
        advert = st.text_area("Job advert, with its title on the first line", key="advert-text", height=120)
        st.form_submit_button("Rank everyone", type="primary")
    if not advert.strip():
        st.stop()
job = workspace.advert(advert) if job_id is None else corpus.job(job_id)

with st.container():
    if workspace.unembedded(ranker):
        st.badge("Provisional: ranked by keywords until the language model has read everything", color="blue")
        await_work("embed", {"ranker": ranker})
        ranker = "keywords"

shortlist = remember(
    "shortlist",
    (workspace.version(), job, pool, ranker),
    lambda progress: workspace.rank(job_id or job, pool=pool, ranker=ranker, progress=progress),
)
with actions:
    with st.popover("Advert"):
        st.text(job.text)
    st.download_button(
        "Download",
        lambda: to_csv(shortlist).encode("utf-8-sig"),  # Excel needs the byte order mark
        "shortlist.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )

if shortlist.empty:
    st.info("Nobody with a résumé has applied for this job. Choose Everyone to search all your candidates.")
else:
    read_through(shortlist)
if unread := corpus.unread(job_id if pool == "applicants" else None):
    st.warning(f"Not ranked, as they have no résumé yet ({len(unread):,}): {inert(', '.join(unread[:20]))}")
