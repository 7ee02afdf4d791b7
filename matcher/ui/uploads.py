"""From uploaded files to an import: show what was found, and ask what is unclear."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from matcher.importer import ImportOptions
from matcher.intake.columns import ROLES
from matcher.intake.delivery import Delivery
from matcher.intake.mappings import Mappings
from matcher.intake.sources import unpack
from matcher.intake.stages import STAGE_MEANINGS
from matcher.outcomes import MEANINGS
from matcher.store.importing import ImportReport
from matcher.ui.pickers import job_labels
from matcher.ui.shell import open_workspace, plain_errors, progress_bar, remember
from matcher.ui.text import inert

PREVIEW_ROWS, PREVIEW_CHARACTERS = 10, 200


def review_uploads(uploads: list[UploadedFile]) -> ImportReport | None:
    """Return the report once the user has confirmed the import."""
    importer, files = open_workspace().importer, [upload.file_id for upload in uploads]
    found = unpack((upload.name, upload.getvalue()) for upload in uploads)
    delivery = remember("delivery", files, lambda progress: importer.read(found, progress=progress))
    summary, choices = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    mappings = _correct(delivery, str(hash(tuple(files)))) if delivery.sheets else Mappings()
    with choices:
        adverts = (
            bool(delivery.files)
            and st.segmented_control("The documents are", ["CVs", "Job adverts"], default="CVs") == "Job adverts"
        )
        labels = job_labels()
        job = st.selectbox(
            "Applying for, where no row says",
            list(labels),
            None,
            format_func=labels.__getitem__,
            placeholder="No job",
            width=420,
        )
        with st.popover("More"):
            test_set = st.checkbox("Keep these outcomes as the test set", help="Training will never see them.")
            restore = st.checkbox("Take back people who were erased", help="Only if they have applied again.")
    options = ImportOptions(mappings, job, adverts, test_set, restore)
    with summary, plain_errors():
        asked = files, options, open_workspace().corpus.revision
        batch = remember("batch", asked, lambda _: importer.preview(delivery, options))
        found_counts = f"{len(batch.jobs):,} jobs, {len(batch.candidates) - len(batch.merges):,} candidates"
        st.subheader(f"Found {found_counts} and {len(batch.applications):,} applications", anchor=False)
        facts = [f"{MEANINGS[outcome]}: {count:,}" for outcome, count in batch.outcome_counts().items()]
        st.write(" · ".join([*facts, f"Files needing attention: {len(batch.problems):,}"]))
        for note in batch.notes:
            st.warning(inert(note))
        if choices.button("Import", type="primary"):
            with progress_bar() as progress:
                return importer.store(delivery, options, progress)
    return None


def _correct(delivery: Delivery, key: str) -> Mappings:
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
