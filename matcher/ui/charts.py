"""Plotly figures. Each head has one colour in all of them."""

from collections import Counter
from html import escape

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

from matcher.metrics.paper import PLOTTED_KS
from matcher.ui.text import ranker_label

RANKER_COLOURS = {"gru": "#e69f00", "lstm": "#56b4e9", "transformer": "#cc79a7", "best": "#14919b"}
BASELINE_COLOUR = "#8b949e"
ROLES = {"job": ("Job", "#2f6fed"), "match": ("Match", "#2ca04a"), "non-match": ("Non-match", "#e0453a")}
CLUSTER_COLOURS = ["#2ca04a", "#d98e04", "#9467bd", "#e0453a", "#17a2b8", "#8c564b", "#e377c2", "#7f7f7f"]
DASHES = ["solid", "dash", "dot", "dashdot"]
CONFIG = {"displaylogo": False}
_LABEL = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.8)", "font": {"color": "#1f2328"}}
_LAYOUT = {"margin": {"l": 0, "r": 0, "t": 30, "b": 0}, "legend": {"orientation": "h"}}


def show(figure: go.Figure, key: str) -> None:
    """Draw a figure that needs no toolbar."""
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def colour(ranker: str) -> str:
    """Return the colour of a run, a head or another ranker."""
    return RANKER_COLOURS.get(ranker.partition("-")[0], BASELINE_COLOUR)


def learning_curves(epochs: pd.DataFrame) -> go.Figure:
    """Overlay the runs' losses, and below them their validation Top-K."""
    half = len(PLOTTED_KS)
    panels = {"train_loss": ("Training loss", 1, 1), "validation_loss": ("Validation loss", 1, half + 1)}
    panels |= {f"top_{k}": (f"Validation Top-{k}", 2, 2 * place + 1) for place, k in enumerate(PLOTTED_KS)}
    figure = make_subplots(
        rows=2,
        cols=2 * half,
        specs=[[{"colspan": half}, *[None] * (half - 1)] * 2, [{"colspan": 2}, None] * half],
        subplot_titles=[title for title, _, _ in panels.values()],
        horizontal_spacing=0.045,
        vertical_spacing=0.2,
    )
    drawn: Counter[str] = Counter()
    for run_id, history in epochs.reindex(columns=["run", "epoch", *panels]).groupby("run", sort=False):
        shade, label = colour(str(run_id)), ranker_label(str(run_id))
        line = {"color": shade, "dash": DASHES[drawn[shade] % len(DASHES)]}
        drawn[shade] += 1
        for name, (_, row, column) in panels.items():
            trace = go.Scatter(x=history["epoch"], y=history[name], mode="lines", line=line, name=label)
            figure.add_trace(trace.update(legendgroup=label, showlegend=name == "validation_loss"), row, column)
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02], row=2).update_xaxes(title="Epoch", row=2)
    figure.update_annotations(font_size=14)
    return figure.update_layout(**_LAYOUT, height=400, uirevision="kept").update_layout(legend_y=1.2)


def quality_bars(figures: pd.DataFrame, axis: str) -> go.Figure:
    """Draw each ranker's mean with its interval."""
    errors = {"array": figures["high"] - figures["mean"], "arrayminus": figures["mean"] - figures["low"]}
    bars = go.Bar(
        x=figures["mean"],
        y=[ranker_label(name) for name in figures["ranker"]],
        orientation="h",
        marker_color=[colour(name) for name in figures["ranker"]],
        error_x=errors | {"color": "#57606a"},
        texttemplate="%{x:.2f}",
        textposition="inside",
        textfont={"color": "black", "size": 14},
        insidetextanchor="start",
        hovertemplate="%{y}: %{x:.3f}<extra></extra>",
    )
    figure = go.Figure(bars).update_xaxes(range=[0, 1], title=axis).update_yaxes(autorange="reversed")
    return figure.update_layout(**_LAYOUT, height=90 + 32 * len(figures))


def triplet_map(points: pd.DataFrame, job_id: str | None, *, with_ids: bool) -> go.Figure:
    """Draw jobs, matches and non-matches, dimming all but one job's if one is chosen."""
    figure = go.Figure()
    for role, (label, shade) in reversed(ROLES.items()):  # jobs last, so that they lie on top
        shown = points[points["role"] == role]
        lit = shown["job_id"] == job_id
        marker = {
            "color": shade,
            "symbol": {"job": "diamond", "match": "circle", "non-match": "circle-open"}[
                role
            ],  # for red-green blindness
            "size": (6 if role == "match" else 10) + 5 * lit,  # a ring shows around a dot: one person can be both
            "opacity": 0.8 if job_id is None else 0.12 + 0.88 * lit,
            "line_width": int(role == "non-match"),
        }
        names = [
            _describe(*point, with_id=with_ids)
            for point in shown[["title", "job_id", "name", "candidate_id"]].to_numpy()
        ]
        figure.add_scatter(x=shown["x"], y=shown["y"], mode="markers", marker=marker, name=label)
        figure.data[-1].update(hovertext=names, hoverinfo="text+name", customdata=shown.index.tolist())
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return figure.update_layout(**_LAYOUT, height=370, dragmode="lasso", legend_traceorder="reversed")


def pool_map(points: pd.DataFrame) -> go.Figure:
    """Draw people by cluster, those who applied as filled dots, and the job, which is the last point, as a diamond."""
    figure, people, job = go.Figure(), points.iloc[:-1], points.iloc[-1]
    for number, (cluster, members) in enumerate(people.groupby("cluster")):
        label, shade = escape(str(cluster)), CLUSTER_COLOURS[number % len(CLUSTER_COLOURS)]
        marker = {
            "color": shade,
            "size": 9,
            "symbol": ["circle" if applied else "circle-open" for applied in members["applied"]],
        }
        names = [
            f"{rank:.0f}. {escape(name or key)}"
            for rank, name, key in members[["rank", "name", "candidate_id"]].to_numpy()
        ]
        figure.add_scatter(x=members["x"], y=members["y"], mode="markers", marker=marker, name=label)
        figure.data[-1].update(hovertext=names, hoverinfo="text", customdata=members.index.tolist())
        figure.add_annotation(x=members["x"].median(), y=members["y"].median(), text=label, **_LABEL)
    marker = {"color": ROLES["job"][1], "size": 18, "symbol": "diamond"}
    figure.add_scatter(x=[job["x"]], y=[job["y"]], mode="markers", marker=marker, name="The job", hoverinfo="name")
    figure.data[-1].update(customdata=[points.index[-1]])
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return figure.update_layout(**_LAYOUT, height=470, dragmode="lasso", showlegend=False)


def _describe(title: str, job_id: str, name: str, candidate_id: str, *, with_id: bool) -> str:
    job = escape(f"{title} ({job_id})", quote=False)  # Plotly renders some HTML in labels
    person = escape(f"{name} ({candidate_id})" if with_id else name, quote=False)
    return f"{person}<br>for {job}" if candidate_id else job
