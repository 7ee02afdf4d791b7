"""Ask who is who, where an import uses a held ID for somebody else or for another job."""

import streamlit as st

from matcher.intake.linking.conflicts import DIFFERENT, SAME, Answers, Conflict
from matcher.ui.freshness import key_following
from matcher.ui.tables import page_of

AT_ONCE = 4
LABELS = {
    "candidate": {DIFFERENT: "These are different people", SAME: "Same person"},
    "job": {DIFFERENT: "These are different jobs", SAME: "Same job"},
}


def given_answers(key: str) -> Answers:
    """Return the answers so far. They last as long as `key` does."""
    if st.session_state.get("answers-for") != key:
        st.session_state.update({"answers-for": key, "answers": {}})
    return Answers(dict(st.session_state["answers"]))


def ask_about(conflicts: dict[Conflict, str | None], key: str) -> None:
    """Show a few conflicts at a time, with the answer that each has."""
    if not conflicts:
        return
    waiting = list(conflicts.values()).count(None)
    with st.container(border=True):
        progress = f"To answer: {waiting:,} of {len(conflicts):,}." if waiting else "All answered."
        st.markdown(f"**Who is who?** These IDs are in use already. {progress}")
        st.caption(
            "If they are different, the newcomer gets an ID of their own. "
            "If the same, the record is updated and keeps its outcomes and notes."
        )
        for conflict in page_of(list(conflicts), AT_ONCE, f"conflicts-{key}"):
            _ask(conflict, conflicts[conflict], key)
        if len(conflicts) > 1:
            _ask_about_all(list(conflicts))


def _ask(conflict: Conflict, answer: str | None, key: str) -> None:
    record, held, arrived, choice = st.columns([2, 4, 4, 5], vertical_alignment="center")
    record.text(f"{conflict.kind.capitalize()} {conflict.record_id}")
    held.text(f"In Matcher:\n{conflict.held}")
    arrived.text(f"In {conflict.where}:\n{conflict.arrived}")
    labels = LABELS[conflict.kind]
    widget = key_following(f"answer-{key}-{hash(conflict)}", answer)
    choice.radio(
        "Answer",
        list(labels),
        list(labels).index(answer) if answer else None,
        labels.__getitem__,
        widget,
        on_change=lambda: _answer([conflict], st.session_state[widget]),
        horizontal=True,
        label_visibility="collapsed",
    )


def _ask_about_all(conflicts: list[Conflict]) -> None:
    # Not a standing default: a file that is added later is asked about afresh.
    with st.container(horizontal=True):
        for answer, words in (DIFFERENT, "different"), (SAME, "the same"):
            label = f"All {len(conflicts):,} are {words}"
            st.button(label, on_click=_answer, args=[conflicts, answer])


def _answer(conflicts: list[Conflict], answer: str) -> None:
    st.session_state["answers"].update(dict.fromkeys(conflicts, answer))
