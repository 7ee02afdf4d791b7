"""Whom should I read first for this job, and why?"""

import streamlit as st

from matcher.store.reviews import Review
from matcher.ui.jobs import edit_job, job_board, offer_deletion
from matcher.ui.person import offer_files
from matcher.ui.pickers import pick_pool
from matcher.ui.reading import read_through
from matcher.ui.shell import guarded, link_to, offer_sample, open_workspace, progress_bar, remember, title
from matcher.ui.tasks import await_work
from matcher.ui.text import inert, ranker_label
from matcher.ui.toolbar import apply_filters, edit_requirements, offer_handover, pick_filters, side_by_side
from matcher.ui.worklist import Worklist, blind_switch, is_blind, names, show_in_address, wanted_person

workspace = open_workspace()
corpus, link = workspace.corpus, st.query_params
job = st.session_state.get("pasted") if "pasted" in link else link.get("job")
is_gone = isinstance(job, str) and job not in corpus.all_jobs.index

if job is None or is_gone:
    title("Jobs")
    with st.container():  # always, so that the list keeps its place
        if is_gone:
            link.clear()
            st.warning("That job is no longer in this workspace.")
    if len(corpus.all_jobs) + len(corpus.all_candidates):
        job_board()
    else:
        st.write("Matcher ranks résumés for a job, on this computer. Import your own, or look around with a sample.")
        link_to("import")
        offer_sample()
    st.stop()

if isinstance(job, str) and job in corpus.all_jobs.index.difference(corpus.jobs.index):
    title(f"Job {job}")
    st.info("This job has applicants but no advert yet.")
    with st.container(horizontal=True):
        if st.button("Write its advert", type="primary"):
            edit_job(job)
        offer_deletion(job)
        st.button("All jobs", icon=":material/arrow_back:", type="tertiary", on_click=link.clear)
    st.stop()

desk = workspace.desk(job)
with st.container(horizontal=True, vertical_alignment="center"):
    st.button("All jobs", icon=":material/arrow_back:", type="tertiary", on_click=link.clear)
    title(desk.job.title[:70] or desk.job.job_id)
    blind_switch()

with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    person = wanted_person()
    outsider = person and person not in corpus.applicants(desk.job.job_id).index
    pool = pick_pool(desk.job.job_id, link.get("pool", "all" if outsider else None)) if desk.stored else "all"
    with st.popover("Filters", icon=":material/filter_list:"):
        filters = pick_filters(desk)
    tools = st.container(horizontal=True, gap="xsmall")
    with st.popover("Job"):
        rankers = workspace.rankers()
        ranker = st.selectbox("Ranker", rankers, rankers.index(workspace.ranker()), format_func=ranker_label)
        if desk.stored:
            with st.container(horizontal=True):
                if st.button("Edit the advert"):
                    edit_job(desk.job.job_id)
                closed = desk.is_closed()
                st.button(
                    "Reopen the job" if closed else "Close the job", on_click=guarded(desk.close), args=[not closed]
                )
                offer_deletion(desk.job.job_id)
            offer_files(desk.originals())
        st.text(desk.job.text)

notices = st.container(horizontal=True, vertical_alignment="center")
unembedded = workspace.unembedded(ranker)
provisional = desk.waiting_for(unembedded, pool)
stamp = workspace.version(), provisional, bool(unembedded)
lists, undo = remember("worklists", desk.job, lambda _: (dict[tuple[str, str], Worklist](), list[tuple[str, Review]]()))
work = lists.get((pool, ranker))
if work and work.stamp != stamp and work.touched:
    outdated = notices.button("A newer ranking is ready: show it", icon=":material/refresh:", type="primary")
else:
    outdated = work is not None and work.stamp != stamp
if work is None or outdated:
    with notices, progress_bar() as progress:
        table = workspace.rank(job, pool=pool, ranker="keywords" if provisional else ranker, progress=progress)
    work = lists[pool, ranker] = Worklist(desk, table, stamp, undo)
    if desk.stored:
        desk.mark_seen()
if person:
    work.current, work.touched = corpus.merged.get(person, person), True
if desk.stored:
    link["pool"] = pool

with notices:
    if "part_keywords" in work.table and ranker != "keywords":
        st.badge("Provisional: ranked by keywords until the language model has read these résumés", color="blue")
    if unembedded:
        with st.container():
            await_work(
                "embed",
                {"ranker": ranker},
                rerun_when=lambda: provisional and not desk.waiting_for(workspace.unembedded(ranker), pool),
            )
    work.show(desk, apply_filters(work, desk, filters))
    if person and work.current and work.current != corpus.merged.get(person, person):
        st.badge("That person is not on this list; someone else is open", color="red")
    if "teaches" in work.shown:
        st.caption("Your view of these would teach the most:", width="content")
        asking = work.shown[work.shown["teaches"]]
        for row, name in zip(asking.index, names(asking), strict=True):
            st.button(inert(name), f"teaches-{row}", on_click=guarded(work.go_to), args=[row], type="tertiary")

with tools:
    if desk.stored and st.button("Requirements", icon=":material/checklist:"):
        edit_requirements(desk)
    if len(work.shown) > 1 and st.button("Side by side", icon=":material/view_column:"):
        side_by_side(work)
    if desk.stored and len(work.shown):
        st.button(
            "Re-rank the unread",
            icon=":material/low_priority:",
            on_click=guarded(work.rerank),
            disabled=provisional,
            help="Moves up the people who resemble those you shortlisted.",
        )
    with st.popover("Hand over", icon=":material/send:"):
        offer_handover(work)

if len(work.shown):
    read_through(work)
elif work.table.empty:
    show_in_address("")
    st.info("There is nobody with a résumé here. Choose Everyone, or import CVs for this job.")
    link_to("import")
else:
    st.info("The filters hide everyone.")

if unread := corpus.unread(desk.job.job_id if pool == "applicants" else None):
    with st.expander(f"Unread CVs, which could not be ranked: {len(unread):,}", expanded=pool == "applicants"):
        problems = workspace.attention().query("candidate_id in @unread")
        columns = {"Candidate": names(problems), "Why": problems["reason"], "What to do": problems["fix"]}
        st.dataframe(columns | ({} if is_blind() else {"File": problems["path"]}), hide_index=True)
