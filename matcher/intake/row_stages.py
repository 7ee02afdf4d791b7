"""Read each row's outcome from a sheet's columns of labels and stages."""

import pandas as pd

from matcher.intake.questions import NeedsAnswerError
from matcher.intake.sheets import Sheet
from matcher.intake.spelling import letters
from matcher.intake.stages import STAGE_MEANINGS, Stages, outcome_of
from matcher.outcomes import GAINS

MAX_UNKNOWN_SHOWN = 20
_LABELS = {letters(label) for label in GAINS}


def stage_names(sheet: Sheet, roles: list[str], stages: Stages) -> dict[int, list[str]]:
    """Return the stages that each row names. A label column in the paper's terms overrules all others."""
    columns = [position for position, role in enumerate(roles) if role in ("label", "stage")]
    cells = sheet.rows[columns].fillna("")
    for position in columns:
        if roles[position] == "label" and _LABELS & set(map(letters, cells[position].unique())):
            cells = cells[[position]]
            break
    names = {cell: stages.names_in(cell) for position in cells for cell in cells[position].unique()}
    found = ([name for cell in row for name in names[cell]] for row in cells.to_numpy())
    return dict(zip(cells.index, found, strict=True))


def row_outcomes(sheet: Sheet, roles: list[str], stages: Stages) -> pd.DataFrame:
    """Return the `outcome` of each row that names a stage and, unless it is a label, any advanced stage `reached`."""
    names = stage_names(sheet, roles, stages)
    _ask_about_unknown(sheet, names, stages)
    found = {}
    for row, listed in names.items():
        if listed:
            reached = next((name for name in listed if stages.meaning(name) == "advanced"), "")
            given = all(letters(name) in _LABELS for name in listed)
            found[row] = outcome_of([stages.meaning(name) for name in listed]), None if given else reached
    return pd.DataFrame(list(found.values()), list(found), ["outcome", "reached"], dtype=object)


def _ask_about_unknown(sheet: Sheet, names: dict[int, list[str]], stages: Stages) -> None:
    unknown: dict[str, int] = {}
    for row, listed in names.items():
        for name in listed:
            if not stages.meaning(name):
                unknown.setdefault(name, row)
    if unknown:
        shown = ", ".join(f"'{name[:40]}' (row {row})" for name, row in list(unknown.items())[:MAX_UNKNOWN_SHOWN])
        raise NeedsAnswerError(
            f"{sheet.name} has labels or stages whose meaning is not known: {shown}; "
            f"map each to one of {', '.join(STAGE_MEANINGS)}.",
            ("stages", next(iter(unknown))[:200], "advanced"),
        )
