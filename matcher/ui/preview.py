"""Say what an import would do."""

import streamlit as st

from matcher.intake.sources import Problem
from matcher.outcomes import MEANINGS
from matcher.store.imports.report import MAX_UPDATES_LISTED, ImportReport
from matcher.ui.text import inert

PROBLEMS_SPELLED_OUT = 5


def show_summary(report: ImportReport) -> None:
    """Say how much will be added and changed."""
    st.subheader(_headline(report), anchor=False)
    lines = [report.additions(), *report.lines()]
    if outcomes := [f"{MEANINGS[name]}: {count:,}" for name, count in report.outcomes.items()]:
        lines.append(" · ".join(outcomes))
    st.text("\n".join(lines))
    for note in report.notes:
        st.warning(inert(note))


def show_details(report: ImportReport) -> None:
    """Name the files that gave trouble, and the held records that will change."""
    if report.problems:
        _show_problems(report.problems)
    if report.updates:
        with st.expander("What will change in the records that you have"):
            records, changes = zip(*report.updates, strict=True)
            st.dataframe({"Record": records, "What changes": changes}, hide_index=True)
            if len(records) == MAX_UPDATES_LISTED:
                st.caption(f"These are the first {len(records):,}.")


def _headline(report: ImportReport) -> str:
    if None in report.conflicts.values():
        return "Before importing, say who is who"
    is_known = all(count.total() == count["unchanged"] for count in report.counts.values())
    return "You have all of this already" if is_known and not report.problems else "Ready to import"


def _show_problems(problems: list[Problem]) -> None:
    st.markdown(f"**Files that need attention: {len(problems):,}.** They do not hold up the rest.")
    if len(problems) <= PROBLEMS_SPELLED_OUT:
        st.text("\n".join(map(str, problems)))
        return
    rows = [{"File": each.path, "Why": each.reason, "What to do": each.fix} for each in problems]
    st.dataframe(rows, hide_index=True, height=220)
