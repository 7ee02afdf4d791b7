"""A form for every setting of a recipe."""

from dataclasses import asdict
from itertools import cycle
from typing import Any

import streamlit as st

from matcher.siamese.recipes import about, make_recipe


def recipe_settings(recipe: str) -> dict[str, Any]:
    """Draw one field for each setting, and return their values."""
    defaults = asdict(make_recipe(recipe))
    values = {"backbone": _field(recipe, "backbone", defaults.pop("backbone"))}
    for column, (name, default) in zip(cycle(st.columns(4)), defaults.items()):
        with column:
            values[name] = _field(recipe, name, default)
    return values


def _field(recipe: str, name: str, default: Any) -> Any:
    label, bounds = name.replace("_", " ").capitalize(), about(name)
    shared: dict[str, Any] = {"key": f"{recipe}-{name}", "help": bounds["meaning"], "persist_state": "session"}
    if name == "split":
        return st.selectbox(label, ["jobs", "rows"], ["jobs", "rows"].index(default), **shared)
    if isinstance(default, tuple | str):
        return st.text_input(label, default if isinstance(default, str) else ",".join(map(str, default)), **shared)
    if isinstance(default, int):
        return st.number_input(label, int(bounds["low"]), int(bounds["high"]), default, **shared)
    low, high = float(bounds["low"]), float(bounds["high"])
    return st.number_input(label, low, high, default, step=default / 10 or 0.01, format="%g", **shared)
