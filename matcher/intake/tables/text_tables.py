"""Tell Excel's Unicode text, or a CSV called .txt, from a CV."""

from matcher.errors import MatcherError
from matcher.intake.decoding import decode
from matcher.intake.sources import Source
from matcher.intake.tables.columns import JOB_ROLES
from matcher.intake.tables.grids import HEADER_SEARCH_ROWS, SEPARATORS
from matcher.intake.tables.mappings import Mappings
from matcher.intake.tables.sheets import known_roles

TOP_BYTES = 5000
_NO_CV_HAS = JOB_ROLES - {"job_title"} | {"candidate_id", "candidate_resume", "resume_file", "label", "stage"}


def looks_like_table(source: Source, mappings: Mappings) -> bool:
    """Tell whether a text file has a table's header near its top."""
    if b"\t" in source.content[:TOP_BYTES] and _is_tab_separated(source, mappings):
        return True
    # Headers are matched on their plain letters, which spares decoding every CV twice.
    top = source.content[:TOP_BYTES].replace(b"\0", b"").decode("ascii", "ignore").splitlines()[:HEADER_SEARCH_ROWS]
    for cells in (line.split(separator) for line in top for separator in SEPARATORS if separator in line):
        roles = known_roles(source.path, cells, mappings)
        if len(roles) >= 2 and roles & _NO_CV_HAS:
            return True
    return False


def _is_tab_separated(source: Source, mappings: Mappings) -> bool:
    """Tell whether known headers stand over rows that all have their width, as no CV's lines do."""
    try:
        lines = decode(source.path, source.content).splitlines()[:HEADER_SEARCH_ROWS]
    except MatcherError:
        return False
    rows = [line.split("\t") for line in lines if line.strip()]
    return any(
        {len(row) for row in rows[number + 1 :]} == {len(header)}
        and len(known_roles(source.path, header, mappings)) >= 2
        for number, header in enumerate(rows)
    )
