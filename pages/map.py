"""Where do jobs and people sit, and who is in this cluster?"""

import pandas as pd
import streamlit as st

from matcher.analysis.neighbourhood import PEOPLE
from matcher.analysis.projections import METHODS, SCOPES
from matcher.ui.charts import CONFIG, pool_map, triplet_map
from matcher.ui.pickers import job_labels, pick_job, pick_runs
from matcher.ui.shell import nothing_yet, open_shortlist, open_workspace, remember, title
from matcher.ui.tasks import await_work
from matcher.ui.text import ranker_label
from matcher.ui.worklist import is_blind, names

workspace = open_workspace()
title("Map")
if workspace.corpus.jobs.empty or workspace.corpus.candidates.empty:
    nothing_yet("The map shows where people sit around a job. Import some of each.", "import")
finished = [run for run in workspace.runs() if run.state == "finished"]


def lassoed(figure: object, points: pd.DataFrame, key: str) -> pd.DataFrame:
    chart = st.plotly_chart(figure, key=f"{key}-{workspace.corpus.revision}", on_select="rerun", config=CONFIG)
    return points.loc[[point["customdata"] for point in chart["selection"]["points"]]]


def list_people(points: pd.DataFrame, columns: list[str], job_id: str | None) -> None:
    """List chosen points. A person can be opened, and with a job, all can join its shortlist."""
    if points.empty:
        st.caption("Hover over a point to name it. Drag a lasso around points to list them here.")
        return
    people = points[points["candidate_id"] != ""]
    st.markdown(f"**Selected: {len(points):,}.** Click someone to open them.")
    if job_id and len(people) and st.button(f"Add these {len(people):,} to the shortlist", icon=":material/star:"):
        added = workspace.desk(job_id).shortlist_undecided(people["candidate_id"].tolist())
        st.success(f"Added {added:,}. Earlier decisions were left as they are.")
    rows = (
        points[columns].assign(who=pd.Series(names(people), people.index, dtype=object))[["who", *columns]].fillna("")
    )
    key = f"chosen-{hash(tuple(points['candidate_id']))}"
    table = st.dataframe(rows, hide_index=True, key=key, on_select="rerun", selection_mode="single-cell")
    for row, _ in table["selection"]["cells"]:
        point = points.iloc[row]
        open_shortlist(point["job_id"], point["candidate_id"], "all")


def around_a_job() -> None:
    job_id = pick_job()
    desk = workspace.desk(job_id)
    if desk.waiting_for(workspace.unembedded("best"), "all"):
        st.info("The map will appear once the language model has read everything.")
        await_work("embed", {"ranker": "best"})
        return
    with st.spinner("Drawing the map"):
        points = remember(
            "pool-map",
            (workspace.version(), job_id),
            lambda _: desk.neighbourhood(workspace.rank(job_id, pool="all", top=PEOPLE, ranker="best")),
        )
    left, right = st.columns([5, 2])
    with left:
        st.caption(f"The {len(points) - 1} people nearest the job (the diamond). Filled dots applied for it.")
        chosen = lassoed(pool_map(points.assign(name=names(points))), points, f"pool-{job_id}")
    with right:
        list_people(chosen[chosen["candidate_id"] != ""], ["rank", "cluster"], job_id)


def triplets() -> None:
    with st.container(horizontal=True):
        runs = pick_runs(finished, most=3)
        method = st.segmented_control(
            "Method", list(METHODS), default="tsne", format_func=METHODS.__getitem__, required=True
        )
        scope = st.selectbox("Show", list(SCOPES), format_func=SCOPES.__getitem__, width=150)
        maps = {run.run_id: workspace.cached_projection(run.run_id, method, scope) for run in runs}
        drawn = {run_id: points for run_id, points in maps.items() if points is not None}
        on_map = {job_id for points in drawn.values() for job_id in points["job_id"]}
        labels = {job_id: label for job_id, label in job_labels().items() if job_id in on_map}
        job_id = st.selectbox("Light up a job's candidates", list(labels), None, format_func=labels.__getitem__)
    with st.container():
        if missing := [run_id for run_id in maps if run_id not in drawn]:
            await_work("project", *({"run_id": run_id, "method": method, "scope": scope} for run_id in missing))
    if not drawn:
        return
    st.caption("Light up a job (blue). A head that has learned puts its matches (green) nearer than others (red).")
    chosen = []
    for column, (run_id, points) in zip(st.columns(len(maps), border=True), drawn.items(), strict=False):
        with column:
            st.markdown(f"**{ranker_label(run_id)}**")
            figure = triplet_map(points.assign(name=names(points)), job_id, with_ids=not is_blind())
            chosen.append(lassoed(figure, points, f"map-{run_id}-{method}-{scope}-{job_id}"))
    listed = pd.concat(chosen)
    if listed.empty and job_id:
        listed = pd.concat(points[points["job_id"] == job_id] for points in drawn.values())
    list_people(
        listed.drop_duplicates(["job_id", "candidate_id", "role"], ignore_index=True),
        ["role", "title", "job_id"],
        job_id,
    )


views = {"Around a job": around_a_job} | ({"What the heads learned": triplets} if finished else {})
for tab, view in zip(st.tabs(list(views), key="map-view", on_change="rerun"), views.values(), strict=True):
    if tab.open:
        with tab:
            view()
