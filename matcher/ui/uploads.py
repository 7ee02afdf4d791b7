"""From uploaded files to an import: show what was found, and ask what is unclear."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from matcher.importer import ImportOptions
from matcher.intake.delivery import Delivery
from matcher.intake.sources import unpack
from matcher.progress import Progress
from matcher.store.imports.report import ImportReport
from matcher.ui.conflicts import ask_about, given_answers
from matcher.ui.corrections import correct
from matcher.ui.freshness import forget
from matcher.ui.pickers import job_labels
from matcher.ui.preview import show_details, show_summary
from matcher.ui.shell import open_workspace, plain_errors, progress_bar, remember


def review_uploads(uploads: list[UploadedFile], key: str) -> ImportReport | None:
    """Return the report once the user has confirmed the import. Choices last as long as `key` does."""
    workspace, files = open_workspace(), [upload.file_id for upload in uploads]
    delivery = remember("delivery", files, partial(_read, uploads))
    summary = st.container()
    choices = st.container(horizontal=True, vertical_alignment="bottom")
    outcome, details = st.container(), st.container()
    with choices:
        options = _choose_options(delivery, key)
    preview = None
    with plain_errors():
        options = replace(options, mappings=correct(delivery, key))
        asked = files, options, workspace.corpus.revision
        with summary, plain_errors():
            preview = remember("preview", asked, partial(workspace.importer.preview, delivery, options))
            show_summary(preview)
    if preview:
        with details:
            ask_about(preview.conflicts, key)
            show_details(preview)
    is_ready = preview is not None and None not in preview.conflicts.values()
    if choices.button("Import", type="primary", disabled=not is_ready) and is_ready:
        with outcome, plain_errors(), progress_bar() as progress:
            return workspace.importer.store(delivery, options, progress)
    return None


def let_go_of_uploads() -> None:
    """Free all that was read from them."""
    forget("delivery", "preview")
    st.session_state.pop("documents-read", None)


def _read(uploads: list[UploadedFile], progress: Progress) -> Delivery:
    """Read the uploads, but no document twice: a scan takes seconds."""
    documents = st.session_state.setdefault("documents-read", {})
    found = unpack((upload.name, upload.getvalue()) for upload in uploads)
    return open_workspace().importer.read(found, progress=progress, documents=documents)


def _choose_options(delivery: Delivery, key: str) -> ImportOptions:
    kind = "CVs"
    if delivery.files:
        kind = st.segmented_control(
            "The documents are",
            ["CVs", "Job adverts"],
            default="CVs",
            required=True,
            key=f"kind-{key}",
            persist_state="page",
        )
    labels = job_labels()
    job = st.selectbox(
        "Applying for, where no row says",
        list(labels),
        None,
        format_func=labels.__getitem__,
        key=f"applying-for-{key}",
        placeholder="No job",
        width=420,
        persist_state="page",
    )
    with st.popover("More"):
        test_set = st.checkbox(
            "Keep these outcomes as the test set",
            key=f"test-set-{key}",
            help="Training will never see them.",
            persist_state="page",
        )
        restore = st.checkbox(
            "Take back people who were erased",
            key=f"take-back-{key}",
            help="Only if they have applied again.",
            persist_state="page",
        )
    return ImportOptions(
        job=job,
        adverts=kind == "Job adverts",
        test_set=test_set,
        restore_erased=restore,
        answers=given_answers(key),
    )
