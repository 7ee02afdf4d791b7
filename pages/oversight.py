"""Is the ranking even-handed, who did what, and whose data must go?"""

import io
from collections.abc import Callable
from datetime import date
from functools import partial

import streamlit as st

from matcher.oversight.fairness import readable_audit, widest_gap
from matcher.oversight.retention import MAX_MONTHS
from matcher.review.spreadsheets import to_excel_csv
from matcher.store.naming import name_with_id
from matcher.ui.erasing import confirm_erasure
from matcher.ui.freshness import key_following, removals_seen
from matcher.ui.shell import announce, guarded, nothing_yet, open_workspace, plain_errors, remember, title
from matcher.ui.tasks import await_work
from matcher.ui.text import inert, ranker_label

LOG_ROWS = 500

workspace = open_workspace()
oversight = workspace.oversight
title("Oversight")
st.caption("Tools for meeting your obligations. Using them does not by itself make you compliant with any law.")


def download(label: str, content: str | Callable[[], bytes], name: str) -> None:
    st.download_button(label, content, name, "application/octet-stream", icon=":material/download:", on_click="ignore")


def personal_data() -> None:
    query = st.text_input("Find a person by name, email or ID", key=f"subject-{removals_seen()}")
    found = workspace.people.look_up(query).head(200) if query.strip() else None
    if found is not None and found.empty:
        st.info("Nobody fits that search.")
    elif found is not None:
        labels = {key: name_with_id(name, key) for key, name in found.to_numpy()}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            person = st.selectbox("Person", list(labels), format_func=labels.__getitem__)
            download("Export their data", partial(oversight.export_person, person), "personal-data.zip")
            if st.button("Erase this person", icon=":material/delete_forever:"):
                confirm_erasure([person])
    retention()


def retention() -> None:
    st.subheader("Retention", anchor=False)
    months = oversight.retention_months()
    key = key_following("retention", months)
    st.number_input(
        "Months to keep people after their last activity; 0 for no limit",
        0,
        MAX_MONTHS,
        months,
        key=key,
        on_change=guarded(lambda: oversight.set_retention(st.session_state[key])),
        width=420,
    )
    if months:
        due = oversight.due()
        st.write(f"Due for erasure: {len(due):,}. Nobody is erased until you confirm.")
        if len(due):
            st.dataframe(due, hide_index=True, height=220)
            if st.button("Erase everyone who is due", icon=":material/delete_forever:"):
                confirm_erasure(due["candidate_id"].tolist(), if_due=True)


def fairness() -> None:
    if workspace.unembedded("best"):
        await_work("embed", {"ranker": "best"})
        return
    if not oversight.can_audit():
        nothing_yet(
            "An audit needs applications with a self-reported column such as gender. Matcher never infers one.",
            "import",
        )
    audit = remember("audit", workspace.version(), lambda progress: oversight.audit(progress=progress))
    st.info(inert(widest_gap(audit)), icon=":material/balance:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        category = st.selectbox("Groups", audit["category"].unique(), width=300)
        measures = {"selection": "Selected", "scoring": "Scored above the median"}
        measure = st.segmented_control(
            "Rate", list(measures), default="selection", format_func=measures.__getitem__, required=True
        )
        download("Whole audit", partial(to_excel_csv, audit), "audit.csv")
    rows = readable_audit(audit[(audit["category"] == category) & (audit["measure"] == measure)])
    st.dataframe(rows.assign(ranker=rows["ranker"].map(ranker_label)), hide_index=True)
    st.caption("A ranker selects as many of a job's applicants as really advanced. Brackets hold 95% intervals.")


def log() -> None:
    download("Whole log", lambda: to_excel_csv(oversight.log()), "log.csv")
    st.dataframe(oversight.log(LOG_ROWS), hide_index=True)


def model_cards() -> None:
    if not (runs := [run.run_id for run in workspace.runs()]):
        nothing_yet("Each trained head gets a model card here.", "train")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run_id = st.selectbox("Run", runs, format_func=ranker_label, width=300)
        download("Save", card := oversight.model_card(run_id), f"{run_id}.md")
    st.text(card)


def backup() -> None:
    def packed() -> bytes:
        oversight.back_up(archive := io.BytesIO())
        return archive.getvalue()

    st.write("A backup holds the database and the trained runs, and so personal data. Keep it as safely as the CVs.")
    download("Back up", packed, f"matcher-{date.today()}.zip")
    # A removal empties the uploader, so that nobody confirms a restore over records that they have not seen.
    if upload := st.file_uploader("Restore a backup", "zip", key=f"backup-{removals_seen()}"):
        held = workspace.status()
        st.warning(
            f"Restoring {inert(upload.name)} replaces everything in this workspace: "
            f"its jobs ({held.jobs:,}), candidates ({held.candidates:,}), applications ({held.applications:,}) "
            f"and trained runs ({len(workspace.runs()):,}), with your decisions and notes. "
            "People who were erased here stay erased."
        )
        if st.button("Replace everything", type="primary"):
            left_out = oversight.restore(upload, replace=True)
            announce("Restored." + f" Left out, as they were erased since: {left_out:,}." * bool(left_out))
            st.rerun()


views = {"Personal data": personal_data, "Fairness": fairness, "Log": log, "Model cards": model_cards, "Backup": backup}
for tab, view in zip(st.tabs(list(views), key="oversight-view", on_change="rerun"), views.values(), strict=True):
    if tab.open:
        with tab, plain_errors():
            view()
