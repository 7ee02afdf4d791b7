"""From uploaded files to an import: show what was found, and ask what is unclear."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from matcher.importer import ImportOptions
from matcher.intake.mappings import Mappings
from matcher.intake.sources import unpack
from matcher.store.planning import ImportReport
from matcher.ui.corrections import correct
from matcher.ui.pickers import job_labels
from matcher.ui.shell import open_workspace, plain_errors, progress_bar, remember
from matcher.ui.text import inert


def review_uploads(uploads: list[UploadedFile]) -> ImportReport | None:
    """Return the report once the user has confirmed the import."""
    importer, files = open_workspace().importer, [upload.file_id for upload in uploads]
    found = unpack((upload.name, upload.getvalue()) for upload in uploads)
    delivery = remember("delivery", files, lambda progress: importer.read(found, progress=progress))
    summary, choices = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    mappings = correct(delivery, str(hash(tuple(files)))) if delivery.sheets else Mappings()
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
        preview = remember("batch", asked, lambda progress: importer.preview(delivery, options, progress))
        st.write(" ".join(preview.lines()))
        for note in preview.notes:
            st.warning(inert(note))
        if choices.button("Import", type="primary"):
            with progress_bar() as progress:
                return importer.store(delivery, options, progress)
    return None
