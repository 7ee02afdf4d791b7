"""How is training going?"""

import streamlit as st

from matcher.analysis.tables import curves
from matcher.progress import duration
from matcher.siamese.recipes import HEADS
from matcher.store.runs import Run
from matcher.ui.charts import learning_curves, show
from matcher.ui.settings import recipe_settings
from matcher.ui.shell import link_to, nothing_yet, open_workspace, plain_errors, remember, title
from matcher.ui.tasks import watch
from matcher.ui.text import inert, ranker_label

RECIPES = {"tuned": "Tuned (recommended)", "paper": "Paper, as published"}

workspace = open_workspace()
title("Train")
advice = workspace.training_advice()
if workspace.corpus.outcomes.empty and not advice and not workspace.runs():
    nothing_yet("Training learns from who was hired, advanced or rejected. Import some past applications.", "import")


def latest_runs() -> list[Run]:
    """Return the runs that are under way, or else those of the last training."""
    runs = workspace.runs()
    under_way = [run for run in runs if run.state in ("waiting", "training")]
    return [run for run in runs if run.number == (under_way or runs)[0].number]


def show_runs(runs: list[Run]) -> None:
    with st.container(horizontal=True):
        for run in runs:
            summary = run.state
            if results := run.results:
                summary = f"best at epoch {results['best_epoch']} of {results['epochs']}"
                summary += f", {duration(results['seconds'])}"
            st.markdown(f"**{ranker_label(run.run_id)}** ({run.recipe}): {summary}", width="content")
    if not (epochs := curves(runs)).empty:
        show(learning_curves(epochs), "curves")


def show_live() -> None:
    if any(run.state != "finished" for run in latest_runs()):
        show_runs(latest_runs())


device = remember("device", None, lambda _: workspace.device())
st.write(f"Heads learn from your past outcomes and decisions, on this computer ({inert(device.description)}). {advice}")
if device.advice:
    st.warning(device.advice, icon=":material/memory:")

task = workspace.tasks.current("train")
busy = bool(task and task.active)
with st.container(horizontal=True, vertical_alignment="bottom"):
    heads = st.pills("Heads", list(HEADS), selection_mode="multi", default=list(HEADS), format_func=HEADS.__getitem__)
    recipe = st.segmented_control(
        "Recipe", list(RECIPES), default="tuned", format_func=RECIPES.__getitem__, required=True
    )
    start = st.button("Start training", type="primary", icon=":material/play_arrow:", disabled=busy)
with st.expander("Settings"):
    warm = st.checkbox(
        "Start from the last run", help="Quicker after a few new outcomes.", disabled=not workspace.runs()
    )
    settings = recipe_settings(recipe)
if start:
    with plain_errors():
        workspace.train_in_background(heads, recipe, settings, warm)
        st.rerun()

watch("train", also=show_live)
if not busy:
    for number, run_id in {run.number: run.run_id for run in workspace.runs() if run.state == "stopped"}.items():
        if st.button(f"Resume training {number}", icon=":material/resume:"):
            workspace.tasks.submit("train", resume=run_id)
            st.rerun()
    if runs := latest_runs():
        if all(run.state == "finished" for run in runs):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.badge("Training is finished", icon=":material/check:", color="green")
                link_to("compare")
        show_runs(runs)
