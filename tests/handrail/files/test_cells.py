import io
from pathlib import Path

import openpyxl
import pytest

from handrail.files import Column, parse_number, read_sheets, read_table

SHOWN = [
    (0.25, "General", "0.25"),
    (0.25, "0%", "25%"),
    (0.075, "0.00%", "7.50%"),
    (7, "000", "007"),
    (3.1, "0.00", "3.10"),
    (2.5, "0", "3"),
    (10 / 3, "0.00", "3.33"),
    (1.5, "0.0##", "1.5"),
    (1200.5, '"$"#,##0.00', "$1,200.50"),
    (10030, "[$₩-412]#,##0", "₩10,030"),
    (12.5, '_-"£"* #,##0.00_-;\\-"£"* #,##0.00_-;_-"£"* "-"??_-;_-@_-', "£12.50"),
    (-12, "#,##0;(#,##0)", "(12)"),
    (-12, "0;[Red]0", "-12"),
    (-0.5, "0.0", "-0.5"),
    (9.8, '0.0" kg (100%)"', "9.8 kg (100%)"),
    (6.02e23, "0.00E+00", "6.02E+23"),
    (1.5, "# ?/?", "1 1/2"),
    (0.75, "# ??/??", "3/4"),
    (0.5, "?/8", "4/8"),
    (1234567, "000-0000", "1234567"),
    (42, "@", "42"),
]


@pytest.mark.parametrize(("value", "number_format", "text"), SHOWN)
def test_a_number_reads_as_its_cell_shows_it_and_keeps_its_value(value, number_format, text):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["answer", "question"])
    book.active.append([None, "Q1"])
    book.active.cell(2, 1, value).number_format = number_format
    book.save(saved)
    (row,) = read_table(saved.getvalue(), "a.xlsx", [Column("answer")]).rows
    assert row["answer"] == text
    assert row.number("answer") == parse_number(row["answer"]) == pytest.approx(value)


def test_a_print_setting_that_excel_forgives_does_not_stop_the_reading():
    data = Path(__file__).with_name("empty-print-setting.xlsx").read_bytes()
    (sheet,) = read_sheets(data, "staff.xlsx")
    assert len(sheet.rows) == 3


def test_a_number_may_have_an_exponent():
    assert parse_number("1.250E+01") == parse_number("1,250E+01") == 12.5
