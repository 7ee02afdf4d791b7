"""Long lists: a table in which one row is always chosen, and a page at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeVar

import pandas as pd
import streamlit as st

from matcher.ui.freshness import remembered
from matcher.ui.shell import guarded

T = TypeVar("T")

ROW_HEIGHT = 28
LAG_SECONDS = 5


@dataclass
class _Trail:
    """The rows that were chosen, by keys or buttons, since a table was last clicked.

    Every message from the browser carries the table's selection, which can lag behind these.
    """

    rows: list[int] = field(default_factory=list)
    moved_at: float = 0

    def follow(self, row: int) -> None:
        if self.rows[-1:] != [row]:
            self.rows.append(row)
            self.moved_at = time.monotonic()

    def may_lag_at(self, row: int) -> bool:
        return row in self.rows and time.monotonic() - self.moved_at < LAG_SECONDS


def people_table(
    rows: pd.DataFrame, people: list[str], chosen: int, choose: Callable[[int], None], height: int | Literal["content"]
) -> None:
    """Show a row for each person, and call `choose` with the one that is clicked, anywhere along it."""
    key = f"people-{hash(tuple(people))}"  # a table keeps its selection under its key, so other people need another

    trail: _Trail = remembered().setdefault(key, _Trail())
    trail.follow(chosen)

    def clicked() -> None:
        selection = st.session_state[key]["selection"]
        ticked = [row for row in selection["rows"] if not trail.may_lag_at(row)]
        row = next(iter([*(row for row, _ in selection["cells"]), *ticked]), chosen)
        if row != chosen:
            trail.rows.clear()
            guarded(choose)(row)

    st.session_state[key] = {"selection": {"rows": [chosen], "columns": [], "cells": []}}
    st.dataframe(
        rows,
        height=height,
        row_height=ROW_HEIGHT,
        hide_index=True,
        key=key,
        on_select=clicked,
        selection_mode=["single-row-required", "single-cell"],
        column_config={"Rank": {"width": 45}},
    )


def page_of(items: list[T], size: int, name: str) -> list[T]:
    """Return the items to show, and offer the other pages if there are any."""
    if len(items) <= size:
        return items
    key, last_page = f"page-{name}", (len(items) - 1) // size
    page = min(st.session_state.get(key, 0), last_page)
    shown = items[page * size : (page + 1) * size]

    def turn_to(wanted: int) -> None:
        st.session_state[key] = wanted

    def offer(label: str, wanted: int) -> None:
        is_off = not 0 <= wanted <= last_page
        st.button(label, f"{key}-{label}", on_click=turn_to, args=[wanted], disabled=is_off, type="tertiary")

    with st.container(horizontal=True, vertical_alignment="center"):
        offer("Earlier", page - 1)
        st.text(f"{page * size + 1:,} to {page * size + len(shown):,} of {len(items):,}")
        offer("Later", page + 1)
    return shown
