"""A spreadsheet's key is what its author meant, however the cell shows it."""

import io

import openpyxl
import pytest

from mastery.engine import grading
from mastery.formats.detect import read_questions


def workbook(answer, number_format, tolerance=None):
    book = openpyxl.Workbook()
    book.active.append(["question", "answer", "tolerance"])
    book.active.append(["How much?", answer, tolerance])
    book.active["B2"].number_format = book.active["C2"].number_format = number_format
    book.save(data := io.BytesIO())
    return read_questions(data.getvalue(), "bank.xlsx")


def is_right(bank, typed):
    return grading.grade(bank.entries[0].question, "s", [typed]).right


@pytest.mark.parametrize("tolerance", [None, 0.5])
@pytest.mark.parametrize(
    "number_format", ["0.0;(0.0)", "#,##0.00_);[Red](#,##0.00)", "$0.00_);($0.00)", "0.0;0.0-"]
)
def test_a_negative_key_keeps_its_sign(number_format, tolerance):
    bank = workbook(-1285.8, number_format, tolerance)
    assert (is_right(bank, "-1285.8"), is_right(bank, "1285.8")) == (True, False)


def test_a_bracketed_key_saved_as_csv_is_negative_and_the_author_is_told():
    bank = read_questions(b"question,answer,unit\nHow much?,(285.8),kJ/mol", "bank.csv")
    assert is_right(bank, "-285.8")
    assert "was read as -285.8" in str(bank.problems[0])


@pytest.mark.parametrize(
    ("held", "number_format", "tolerance", "key", "is_warned"),
    [
        (0.000018, "0.00", "1%", "0.000018 ± 1%", True),
        (3.14159, "0.00", None, "3.14", True),
        (3.14159, "0.00", 0.002, "3.14 ± 0.002", False),
        (0.25, "0%", None, "25 %", False),
        (0.888, "0.0%", 0.005, "88.8% ± 0.5% of that", True),
    ],
)
def test_digits_that_a_cell_hides_are_not_lost_in_silence(
    held, number_format, tolerance, key, is_warned
):
    bank = workbook(held, number_format, tolerance)
    assert (grading.key(bank.entries[0].question), bool(bank.problems)) == ([key], is_warned)


@pytest.mark.parametrize(
    ("cell", "capitals_pass", "is_warned"),
    [("yes", False, False), ("no", True, False), ("", True, True)],
)
def test_case_can_be_made_to_matter_and_a_symbol_prompts_for_it(cell, capitals_pass, is_warned):
    bank = read_questions(f"question,answer,case sensitive\nCobalt?,Co,{cell}".encode(), "b.csv")
    assert (is_right(bank, "Co"), is_right(bank, "CO")) == (True, capitals_pass)
    assert bool(bank.problems) == is_warned
