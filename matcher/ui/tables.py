"""A table in which one row is always chosen."""

from collections.abc import Callable
from typing import Literal

import pandas as pd
import streamlit as st

from matcher.ui.shell import guarded

ROW_HEIGHT = 28


def people_table(
    rows: pd.DataFrame, people: list[str], chosen: int, choose: Callable[[int], None], height: int | Literal["content"]
) -> None:
    """Show a row for each person, and call `choose` with the one that is clicked, anywhere along it."""
    key = f"people-{hash(tuple(people))}"  # a table keeps its selection under its key, so other people need another

    def clicked() -> None:
        selection = st.session_state[key]["selection"]
        row = next(iter([*(row for row, _ in selection["cells"]), *selection["rows"]]), chosen)
        if row != chosen:  # the browser also reports back the selection that is set below
            choose(row)

    st.session_state[key] = {"selection": {"rows": [chosen], "columns": [], "cells": []}}
    st.dataframe(
        rows,
        height=height,
        row_height=ROW_HEIGHT,
        hide_index=True,
        key=key,
        on_select=guarded(clicked),
        selection_mode=["single-row-required", "single-cell"],
        column_config={"Rank": {"width": 45}},
    )
