"""Spreadsheets in which text stays text: no cell that a user typed can run as a formula."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Value = str | int | float | Decimal | dt.date | None
"""A Decimal is shown with as many decimal places as it has, as money should be."""
Rows = Iterable[Sequence[Value]]

FORMULA = re.compile(r"'*[=+\-@]")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs. The first row is the header.

    Text is trimmed, and if it starts with = + - or @ it gets a leading apostrophe, which
    `read_table` takes off again. Pass numbers as numbers, so that -3 stays one. A lone "-" is
    no formula and stays as it is, since other programs read it as "no value".
    """
    out = io.StringIO()
    csv.writer(out).writerows([_guarded(value) for value in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _guarded(value: Value) -> Value:
    if not isinstance(value, str):
        return value
    text = value.strip()
    return f"'{text}" if FORMULA.match(text) and text != "-" else text


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """A workbook with a sheet for each title. Each first row is a header: bold, and kept in view.

    Text is stored as text whatever it starts with. A datetime is written as its wall-clock time.
    """
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(re.sub(r"[\\/*?:\[\]]", " ", title)[:31].strip("' ") or "Sheet")
        sheet.freeze_panes = "A2"
        widths: dict[int, int] = {}
        for down, row in enumerate(rows, 1):
            for across, value in enumerate(row, 1):
                cell = sheet.cell(down, across, _storable(value))
                if isinstance(value, str):
                    cell.data_type = "s"
                    cell.quotePrefix = bool(FORMULA.match(value))
                elif isinstance(value, Decimal):
                    cell.number_format = re.sub(r"\d", "0", f"{abs(value) % 1:f}")
                if down == 1:
                    cell.font = Font(bold=True)
                widths[across] = max(widths.get(across, 8), len(str(value)))
        for across, width in widths.items():
            sheet.column_dimensions[get_column_letter(across)].width = min(width + 2, 60)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _storable(value: Value) -> Value:
    if isinstance(value, dt.datetime):
        return value.replace(tzinfo=None)
    return NOT_XML.sub("", value) if isinstance(value, str) else value
