"""Read each row's outcome from a sheet's columns of labels and stages."""

import pandas as pd

from matcher.intake.spelling import letters
from matcher.intake.tables.questions import unknown_values
from matcher.intake.tables.sheets import Sheet
from matcher.intake.tables.stages import STAGE_MEANINGS, Stages, outcome_of
from matcher.outcomes import GAINS

_LABELS = {letters(label) for label in GAINS}


def stage_names(sheet: Sheet, roles: list[str], stages: Stages) -> dict[int, tuple[str, ...]]:
    """Return the stages that each row names. A label column in the paper's terms overrules all others."""
    columns = [position for position, role in enumerate(roles) if role in ("label", "stage")]
    cells = sheet.rows[columns].fillna("")
    for position in columns:
        if roles[position] == "label" and _LABELS & set(map(letters, cells[position].unique())):
            cells = cells[[position]]
            break
    names = {cell: stages.names_in(cell) for position in cells for cell in cells[position].unique()}
    found = (tuple(name for cell in row for name in names[cell]) for row in cells.to_numpy())
    return dict(zip(cells.index, found, strict=True))


def row_outcomes(sheet: Sheet, roles: list[str], stages: Stages) -> pd.DataFrame:
    """Return the `outcome` of each row that names a stage and, unless it is a label, the stage `reached`."""
    paths = {row: path for row, path in stage_names(sheet, roles, stages).items() if path}
    _ask_about_unknown(sheet, paths, stages)
    judged = {path: _judge(path, stages) for path in set(paths.values())}
    found = [judged[path] for path in paths.values()]
    return pd.DataFrame(found, list(paths), ["outcome", "reached"], dtype=object)


def _judge(path: tuple[str, ...], stages: Stages) -> tuple[str, str | None]:
    """Return the outcome, and the furthest stage that is advanced or hired."""
    last_with = {stages.meaning(name): name for name in path}
    if all(letters(name) in _LABELS for name in path):
        return outcome_of(last_with), None
    return outcome_of(last_with), last_with.get("hired") or last_with.get("advanced", "")


def _ask_about_unknown(sheet: Sheet, paths: dict[int, tuple[str, ...]], stages: Stages) -> None:
    first_rows: dict[str, int] = {}
    for row, path in paths.items():
        for name in path:
            first_rows.setdefault(name, row)
    if unknown := {name: row for name, row in first_rows.items() if not stages.meaning(name)}:
        raise unknown_values(f"{sheet.name} has labels or stages", unknown, "stages", STAGE_MEANINGS)
