"""Which head is best, and did training help at all?"""

from functools import partial

import streamlit as st

from matcher.analysis.evaluation import GROUPS
from matcher.analysis.tables import curves, overview, paper_tables
from matcher.ui.charts import learning_curves, quality_bars, show
from matcher.ui.pickers import pick_job, pick_pool, pick_runs
from matcher.ui.reading import listing
from matcher.ui.shell import guarded, link_to, nothing_yet, open_workspace, plain_errors, remember, title
from matcher.ui.tasks import await_work
from matcher.ui.text import heading_of, ranker_label

workspace = open_workspace()
title("Compare")
if workspace.corpus.outcomes.empty and not workspace.runs():
    nothing_yet("Rankers are compared on who was really hired. Import some past applications.", "import")
runs = workspace.runs()
finished = [run for run in runs if run.state == "finished"]


def quality() -> None:
    if workspace.unembedded("best"):
        verdict.info("The comparison will appear once the language model has read everything.")
        await_work("embed", {"ranker": "best"})
        return
    with st.container(horizontal=True):
        group = st.segmented_control(
            "Among", list(GROUPS), default="applicants", format_func=GROUPS.__getitem__, required=True
        )
        trainings = {run.number: run for run in finished}
        labels = {None: "Latest of whole jobs"} | {
            run.run_id: f"Training {number} ({run.recipe}, by {run.settings['split']})"
            for number, run in trainings.items()
        }
        run_id = (
            st.selectbox("Test set", list(labels), format_func=labels.__getitem__, width=280)
            if len(trainings) > 1
            else None
        )
    found = remember("evaluation", (workspace.version(), run_id), lambda progress: workspace.evaluate(run_id, progress))
    verdict.info(found.verdict, icon=":material/balance:")
    figures = found.figures[(found.figures["group"] == group) & (found.figures["measure"] == "ndcg@10")]
    if figures.empty:
        st.write("No held-out job has both a match and a non-match in this group.")
        return
    axis = f"Quality of the first ten (nDCG@10; 1 is perfect), with 95% intervals over {figures['jobs'].max()} jobs"
    show(quality_bars(figures, axis), "quality")
    table = found.table(group)
    st.dataframe(table.assign(ranker=table["ranker"].map(ranker_label)), hide_index=True)
    if found.left_out:
        st.caption(
            f"Left out, as they trained on some of this test set: {', '.join(map(ranker_label, found.left_out))}."
        )


def shortlists() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        job_id = pick_job()
        pool = pick_pool(job_id)
        chosen = pick_runs(finished, most=4)
    for column, run in zip(st.columns(max(len(chosen), 1)), chosen, strict=False):
        with column:
            st.subheader(ranker_label(run.run_id), anchor=False)
            if workspace.unembedded(run.run_id):
                st.caption("Waiting for the language model to read the new texts.")
                workspace.tasks.ensure("embed", {"ranker": run.run_id})
                continue
            rank = partial(workspace.rank, job_id, pool=pool, top=20, ranker=run.run_id)
            top = remember(f"top-{run.run_id}", (workspace.version(), job_id, pool), lambda _: rank())  # noqa: B023
            st.dataframe(listing(top), hide_index=True)


def learning() -> None:
    if chosen := pick_runs(finished):
        show(learning_curves(curves(chosen)), "curves")


def tables() -> None:
    chosen = pick_runs(finished)
    st.caption(
        "From each run's best weights. Top-K is the share of matches ranked in the first K of the split's résumés. "
        "Pairwise MRR ranks a match against one random résumé, as the paper seems to."
    )
    for heading, table in paper_tables(chosen).items():
        st.subheader(heading, anchor=False)
        st.dataframe(table.round(3).rename(columns=heading_of), hide_index=True)


def manage() -> None:
    st.dataframe(overview(runs).rename(columns=heading_of), hide_index=True)
    rankers = workspace.rankers()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        ranker = st.selectbox(
            "Rank with", rankers, rankers.index(workspace.ranker()), format_func=ranker_label, width=280
        )
        st.button(
            "Use this ranker",
            on_click=guarded(workspace.use_ranker),
            args=[ranker],
            disabled=ranker == workspace.ranker(),
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        doomed = st.selectbox("Delete a run", [run.run_id for run in runs], None, format_func=ranker_label, width=280)
        if st.button("Delete for good", icon=":material/delete:", disabled=not doomed) and doomed:
            workspace.delete_run(doomed)
            st.rerun()


verdict = st.empty()
views = {"Quality": quality}
if finished:
    views |= {"Shortlists": shortlists, "Curves": learning, "Paper's tables": tables}
if runs:
    views["Runs"] = manage
for tab, view in zip(st.tabs(list(views), key="view", on_change="rerun"), views.values(), strict=True):
    if tab.open or view is quality:  # the verdict stands above every tab
        with tab, plain_errors():
            view()
if not finished:
    link_to("train")
