"""Tables for spreadsheets, in which users' text stays text."""

import io
import re

import pandas as pd

_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?!\d+$)|[\t\r]")


def to_csv(table: pd.DataFrame) -> str:
    """Write CSV, with an apostrophe before each cell that could be taken for a formula."""

    def as_text(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    texts = table.select_dtypes(exclude=["number", "bool"])
    return table.assign(**texts.map(as_text)).to_csv(index=False, lineterminator="\n")


def to_excel_csv(table: pd.DataFrame) -> bytes:
    """Write CSV with the byte order mark that Excel needs to read it as UTF-8."""
    return to_csv(table).encode("utf-8-sig")


def to_xlsx(table: pd.DataFrame) -> bytes:
    """Write a workbook in which 007 keeps its zeros, and nothing becomes a formula or a link."""
    from xlsxwriter import Workbook

    packed = io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Shortlist")
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, list(table.columns), book.add_format({"bold": True}))
        for number, row in enumerate(table.to_dict("split")["data"], 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit(400)
    return packed.getvalue()
