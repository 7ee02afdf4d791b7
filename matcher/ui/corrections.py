"""Show how an import's tables are understood, and take the user's corrections."""

import pandas as pd
import streamlit as st

from matcher.intake.columns import ROLES
from matcher.intake.delivery import Delivery
from matcher.intake.mappings import Mappings
from matcher.intake.stages import STAGE_MEANINGS
from matcher.ui.shell import open_workspace

PREVIEW_ROWS, PREVIEW_CHARACTERS = 10, 200


def correct(delivery: Delivery, key: str) -> Mappings:
    """Show how columns and stages are understood, and return the user's corrections."""
    importer, (left, right) = open_workspace().importer, st.columns([3, 2])
    with left:
        st.markdown("**Columns.** Correct any role; Matcher remembers it.")
        columns = _edit(delivery.columns(importer.mappings()), "column", "role", ROLES, f"columns-{key}")
    with right:
        stages = delivery.stages(importer.mappings(Mappings(columns))).sort_values(
            "meaning", key=pd.notna, kind="stable"
        )
        unknown = stages["meaning"].isna().sum()
        st.markdown(
            "**Stages.** " + (f"Fill in the empty meanings ({unknown:,})." if unknown else "The furthest one counts.")
        )
        meanings = _edit(stages, "stage", "meaning", STAGE_MEANINGS, f"stages-{key}-{hash(tuple(stages['stage']))}")
    for sheet in delivery.sheets:
        st.text(f"First rows of {sheet.name}")
        rows = sheet.rows.head(PREVIEW_ROWS).map(lambda cell: (cell or "")[:PREVIEW_CHARACTERS])
        st.dataframe(
            rows.rename(columns=str), column_config={str(n): header or " " for n, header in enumerate(sheet.headers)}
        )
    return Mappings(columns, meanings)


def _edit(rows: pd.DataFrame, name: str, value: str, labels: dict[str, str], key: str) -> dict[str, str]:
    choice = st.column_config.SelectboxColumn(options=list(labels), format_func=lambda option: labels[str(option)])
    rows = rows.reset_index(drop=True).astype({value: "string"})
    edited = st.data_editor(
        rows, hide_index=True, key=key, disabled=list(rows.columns.drop(value)), column_config={value: choice}
    )
    changed = edited[edited[value].notna() & (edited[value].fillna("") != rows[value].fillna(""))]
    return dict(zip(changed[name], changed[value], strict=True))
