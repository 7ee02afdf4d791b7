"""Show how an import's files are understood, and take the user's corrections."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from matcher.errors import MatcherError
from matcher.intake import overview
from matcher.intake.delivery import Delivery
from matcher.intake.tables.columns import ROLES
from matcher.intake.tables.consent import CONSENT_MEANINGS
from matcher.intake.tables.grids import HEADER_SEARCH_ROWS
from matcher.intake.tables.mappings import Mappings
from matcher.intake.tables.sheets import RawSheet
from matcher.intake.tables.stages import STAGE_MEANINGS
from matcher.ui.shell import open_workspace
from matcher.ui.text import inert

MAX_REASONS_SHOWN, MAX_ROWS_UNSCROLLED = 3, 20


def correct(delivery: Delivery, key: str) -> Mappings:
    """Show how the files are understood, and return the user's corrections. They last as long as `key` does."""
    # They are held apart from the widgets, which Streamlit forgets whenever they are not drawn.
    if st.session_state.get("corrections-for") != key:
        st.session_state.update({"corrections-for": key, "corrections": Mappings(), "table-shown": None})
    corrections = _corrections().about(delivery.names())
    mappings = open_workspace().importer.mappings(corrections)
    unusable = overview.unusable(delivery, mappings)
    with st.container():  # one element, so that those below keep their places
        _explain(list(unusable.values()))
    _choose_skipped(delivery.names(), corrections.skip)
    if sheets := {raw.name: raw for raw in delivery.sheets if not mappings.skips(raw.name)}:
        in_use = [raw.name for raw in delivery.in_use(mappings)]
        left, right = st.columns([3, 2])
        with left:
            with st.container(horizontal=True):
                raw = sheets[_choose_table(list(sheets), in_use, unusable)]
                _choose_header_row(raw, mappings)
            _edit_roles(delivery, raw, mappings)
        with right:
            _edit_meanings(delivery, mappings)
        st.text(f"First rows of {raw.name}")
        st.dataframe(overview.first_rows(raw, mappings))
    return corrections


def _corrections() -> Mappings:
    corrections: Mappings = st.session_state["corrections"]
    return corrections


def _add(correction: Mappings) -> None:
    st.session_state["corrections"] = _corrections() | correction


def _key(widget: str, *shown: object) -> str:
    """Return a key that changes with what a widget shows, so that no stale choice lies over new data."""
    return f"{widget}-{hash(repr((st.session_state['corrections-for'], shown)))}"


def _explain(reasons: list[str]) -> None:
    for reason in reasons[:MAX_REASONS_SHOWN]:
        st.warning(f"Left out: {inert(reason)}")
    if rest := reasons[MAX_REASONS_SHOWN:]:
        with st.expander(f"More tables that are left out: {len(rest):,}"):
            st.dataframe({"Why": rest}, hide_index=True)


def _choose_skipped(names: list[str], skipped: list[str]) -> None:
    key = _key("skip", names, skipped)

    def save() -> None:
        st.session_state["corrections"] = replace(_corrections(), skip=st.session_state[key])

    st.multiselect("Files or sheets to skip", names, skipped, key=key, on_change=save, placeholder="None")


def _choose_table(names: list[str], in_use: list[str], unusable: dict[str, str]) -> str:
    if st.session_state["table-shown"] not in names:
        st.session_state["table-shown"] = (in_use or names)[0]
    shown: str = st.session_state["table-shown"]
    usable = set(in_use) - unusable.keys()
    labels = {name: name if name in usable else f"{name} (left out)" for name in names}
    key = _key("table", labels, shown)

    def save() -> None:
        st.session_state["table-shown"] = st.session_state[key]

    label = f"Table ({len(names):,} in all)" if len(names) > 1 else "Table"
    st.selectbox(label, names, names.index(shown), labels.__getitem__, key, on_change=save)
    return shown


def _choose_header_row(raw: RawSheet, mappings: Mappings) -> None:
    current = raw.header_row(mappings)
    labels = {
        number: f"Row {number}: " + ", ".join(filter(None, cells))[:80]
        for number, cells in raw.rows[:HEADER_SEARCH_ROWS]
    }
    labels.setdefault(current, f"Row {current}")  # it was chosen for another file of this name
    key = _key("header-row", raw.name, labels, current)

    def save() -> None:
        _add(Mappings(header_rows={raw.name: st.session_state[key]}))

    st.selectbox("Header row", list(labels), list(labels).index(current), labels.__getitem__, key, on_change=save)


def _edit_roles(delivery: Delivery, raw: RawSheet, mappings: Mappings) -> None:
    try:
        sheet = raw.sheet(mappings)
    except MatcherError as error:
        st.info(f"Is this the header row? {inert(str(error))}")
        return
    st.markdown("**Columns.** Correct any role; Matcher remembers it for tables with these headers.")
    columns = overview.columns_of(sheet, mappings)
    _edit("columns", columns, ROLES, lambda roles: Mappings(tables={raw.name: roles}))
    if others := overview.alike(delivery, raw, mappings):
        same = Mappings(tables=dict.fromkeys(others, mappings.own_roles(raw.name, sheet.headers)))
        label = f"Use these roles for all tables with these headers ({len(others):,} more)"
        st.button(label, on_click=_add, args=[same])


def _edit_meanings(delivery: Delivery, mappings: Mappings) -> None:
    if len(stages := overview.stages_of(delivery, mappings)):
        st.markdown(f"**Stages.** {_to_fill_in(stages) or 'The furthest one counts.'}")
        _edit("stages", stages, STAGE_MEANINGS, lambda meanings: Mappings(stages=meanings))
    if len(answers := overview.consents_of(delivery, mappings)):
        st.markdown(f"**Consent to other jobs.** {_to_fill_in(answers) or 'The latest answer counts.'}")
        _edit("consent", answers, CONSENT_MEANINGS, lambda meanings: Mappings(consent=meanings))


def _to_fill_in(values: pd.DataFrame) -> str:
    unknown = values["meaning"].isna().sum()
    return f"Fill in the empty meanings ({unknown:,})." if unknown else ""


def _edit(
    name: str, rows: pd.DataFrame, labels: dict[str, str], as_mappings: Callable[[dict[str, str]], Mappings]
) -> None:
    """Let the user choose, in the last column, what the text in the first one means."""
    subject, *_, choice = rows.columns
    turn = st.session_state.get(f"{name}-edits", 0)  # so that a cell which was emptied fills again
    key = _key(name, st.session_state["table-shown"], rows.to_numpy().tolist(), turn)

    def save() -> None:
        st.session_state[f"{name}-edits"] = turn + 1
        edits = st.session_state[key]["edited_rows"]
        _add(as_mappings({rows[subject][row]: edit[choice] for row, edit in edits.items() if edit.get(choice)}))

    options = st.column_config.SelectboxColumn(
        options=list(labels), format_func=lambda option: labels[str(option)], width="medium"
    )
    st.data_editor(
        rows.astype({choice: "string"}),
        height="content" if len(rows) <= MAX_ROWS_UNSCROLLED else 700,
        hide_index=True,
        column_config={choice: options},
        disabled=list(rows.columns.drop(choice)),
        key=key,
        on_change=save,
    )
