"""Where do jobs and people sit, and who is in this cluster?"""

import pandas as pd
import streamlit as st

from matcher.analysis.projections import METHODS, SCOPES
from matcher.ui.charts import CONFIG, triplet_map
from matcher.ui.pickers import job_labels, pick_runs
from matcher.ui.shell import nothing_yet, open_workspace, title
from matcher.ui.tasks import await_work
from matcher.ui.text import ranker_label

LISTED = {"role": "Role", "name": "Name", "candidate_id": "Candidate ID", "title": "Job", "job_id": "Job ID"}

workspace = open_workspace()
title("Map")
finished = [run for run in workspace.runs() if run.state == "finished"]
if not finished:
    nothing_yet("The map shows where a trained head puts jobs and people. Train one first.", "train")
st.write("A head that has learned puts matches (green) near their job (blue), and non-matches (red) elsewhere.")

with st.container(horizontal=True):
    runs = pick_runs(finished, most=3)
    method = st.segmented_control(
        "Method", list(METHODS), default="tsne", format_func=METHODS.__getitem__, required=True
    )
    scope = st.selectbox("Show", list(SCOPES), format_func=SCOPES.__getitem__, width=220)

maps = {run.run_id: workspace.cached_projection(run.run_id, method, scope) for run in runs}
drawn = {run_id: points for run_id, points in maps.items() if points is not None}
with st.container():
    if missing := [run_id for run_id in maps if run_id not in drawn]:
        await_work("project", *({"run_id": run_id, "method": method, "scope": scope} for run_id in missing))
if not drawn:
    st.stop()

on_map = {job_id for points in drawn.values() for job_id in points["job_id"]}
labels = {job_id: label for job_id, label in job_labels().items() if job_id in on_map}
job_id = st.selectbox("Light up a job's candidates", list(labels), None, format_func=labels.__getitem__)

lassoed = []
for column, (run_id, points) in zip(st.columns(len(maps), border=True), drawn.items(), strict=False):
    column.markdown(f"**{ranker_label(run_id)}**")
    key = f"map-{run_id}-{method}-{scope}-{job_id}-{workspace.corpus.revision}"
    chart = column.plotly_chart(triplet_map(points, job_id), key=key, on_select="rerun", config=CONFIG)
    lassoed.append(points.loc[[point["customdata"] for point in chart["selection"]["points"]]])

listed = pd.concat(lassoed)
if listed.empty and job_id:
    listed = pd.concat(points[points["job_id"] == job_id] for points in drawn.values())
if listed.empty:
    st.caption("Hover over a point to name it. Drag a lasso around points to list them here.")
else:
    listed = listed[list(LISTED)].drop_duplicates()
    st.subheader(f"Selected: {len(listed):,}", anchor=False)
    st.dataframe(listed.rename(columns=LISTED), hide_index=True)
