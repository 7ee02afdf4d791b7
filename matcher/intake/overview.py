"""Lay out how a delivery's tables are understood, for someone who is to correct that."""

from collections import Counter
from contextlib import suppress

import pandas as pd

from matcher.errors import MatcherError
from matcher.intake.delivery import Delivery
from matcher.intake.tables.columns import column_names
from matcher.intake.tables.consent import Consents
from matcher.intake.tables.grids import MAX_COLUMNS
from matcher.intake.tables.mappings import Mappings, layout_of
from matcher.intake.tables.questions import NeedsAnswerError
from matcher.intake.tables.roles import rivals_of, roles_of
from matcher.intake.tables.row_stages import stage_names
from matcher.intake.tables.sheets import RawSheet, Sheet
from matcher.intake.tables.stages import Stages
from matcher.intake.tables.table import read_table

PREVIEW_ROWS, PREVIEW_CHARACTERS = 10, 200


def unusable(delivery: Delivery, mappings: Mappings) -> dict[str, str]:
    """Return why each table that cannot be used is left out. Unlike an import, this goes on past a question."""
    reasons = {problem.path: problem.reason for problem in delivery.problems}
    for raw in delivery.in_use(mappings):
        try:
            with suppress(NeedsAnswerError):
                read_table(raw.sheet(mappings), mappings)
        except MatcherError as error:
            reasons[raw.name] = str(error)
    return {
        name: reason if name in reason else f"{name}: {reason}"
        for name, reason in reasons.items()
        if not mappings.skips(name)
    }


def columns_of(sheet: Sheet, mappings: Mappings) -> pd.DataFrame:
    """List the columns, each with an example and its role. Rivals for a role have none until one is chosen."""
    roles = roles_of(sheet, mappings)
    rivals = {position for positions in rivals_of(sheet, roles).values() for position in positions}
    rows = [
        (name, next(filter(None, sheet.rows[position]), "")[:80], None if position in rivals else roles[position])
        for position, name in enumerate(column_names(sheet.headers))
    ]
    return pd.DataFrame(rows, columns=["column", "example", "role"], dtype=object)


def first_rows(raw: RawSheet, mappings: Mappings) -> pd.DataFrame:
    """Return the top of a sheet as it is in the file, down to some rows below the header."""
    header_row = raw.header_row(mappings)
    end = sum(number <= header_row for number, _ in raw.rows) + PREVIEW_ROWS
    top = {number: [cell[:PREVIEW_CHARACTERS] for cell in cells[:MAX_COLUMNS]] for number, cells in raw.rows[:end]}
    return pd.DataFrame(list(top.values()), list(top)).fillna("").rename(columns=lambda position: str(position + 1))


def alike(delivery: Delivery, raw: RawSheet, mappings: Mappings) -> list[str]:
    """Name the other tables that have this one's headers but not the roles chosen for it."""
    headers = raw.headers(mappings)
    layout, roles = layout_of(headers), mappings.own_roles(raw.name, headers)
    return [
        other.name
        for other in delivery.sheets
        if layout_of(other.headers(mappings)) == layout
        and not roles.items() <= mappings.own_roles(other.name, headers).items()
    ]


def stages_of(delivery: Delivery, mappings: Mappings) -> pd.DataFrame:
    """List the stage names, with how many rows have each and its meaning, if that is known."""
    stages, counts = Stages(mappings.stages), Counter[str]()
    for sheet in _sheets(delivery, mappings):
        paths = stage_names(sheet, roles_of(sheet, mappings), stages).values()
        counts.update(name for path in paths for name in path)
    return _with_meanings(counts, stages, "stage")


def consents_of(delivery: Delivery, mappings: Mappings) -> pd.DataFrame:
    """List the answers on consent in the same way."""
    consents, counts = Consents(mappings.consent), Counter[str]()
    for sheet in _sheets(delivery, mappings):
        if "consent" in (roles := roles_of(sheet, mappings)):
            counts.update(filter(consents.is_stated, sheet.rows[roles.index("consent")].fillna("")))
    return _with_meanings(counts, consents, "answer")


def _sheets(delivery: Delivery, mappings: Mappings) -> list[Sheet]:
    sheets = []
    for raw in delivery.in_use(mappings):
        with suppress(MatcherError):
            sheets.append(raw.sheet(mappings))
    return sheets


def _with_meanings(counts: Counter[str], vocabulary: Stages | Consents, heading: str) -> pd.DataFrame:
    """Put first the values that Matcher does not know. An answer must not move the rows under the pointer."""
    usual = type(vocabulary)({})
    rows = [(value, count, vocabulary.meaning(value)) for value, count in counts.most_common()]
    rows.sort(key=lambda row: usual.meaning(row[0]) is not None)
    return pd.DataFrame(rows, columns=[heading, "rows", "meaning"], dtype=object)
