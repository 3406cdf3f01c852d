"""The columns of real catalogues: credit ranges, subjects, attributes and years."""

import pytest

from handrail.files import UnusableFile
from planner.engine.catalogue import Years
from planner.engine.resolve import resolve
from planner.engine.rules import Assumed, Prerequisite
from planner.formats.importing import read_catalogue
from planner.formats.offerings import parse_years, write_years
from planner.formats.parsed import read_paths
from tests.planner.small import DATA


def courses(name):
    return read_catalogue(read_paths([DATA / "wording" / f"{name}.csv"])).catalogue.courses


def read(*tables):
    return read_catalogue({f"{n}.csv": text.encode() for n, text in enumerate(tables)})


def amounts(course):
    return course.credits, course.max_credits, course.credit_options


def test_variable_credits_are_ranges_or_choices():
    found = [amounts(course) for course in courses("variable-credits").values()]
    assert found == [(3, None, ()), (1, 4, ()), (2, 4, (2, 4)), (1, 3, ())]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1,5", (1.5, None, ())),
        ("1,5–3 ECTS", (1.5, 3, ())),
        ("1, 2, or 4", (1, 4, (1, 2, 4))),
        ("3 undergraduate hours. 4 graduate hours.", (3, 4, (3, 4))),
        ("0.000 OR 4.000 Credit hours", (4, None, ())),
        ("4-4-4", (4, None, ())),
    ],
)
def test_credits_are_read_as_catalogues_print_them(cell, expected):
    assert amounts(read(f'code,credits\nA1,"{cell}"\n').catalogue.courses["A1"]) == expected


@pytest.mark.parametrize("cell", ["4-1", "3-0-2", "1/2", "varies", "3.1"])
def test_credits_that_are_no_range_are_refused(cell):
    with pytest.raises(UnusableFile, match="row 2"):
        read(f"code,credits\nA1,{cell}\n")


def test_a_quarter_shown_to_one_decimal_is_restored_and_reported():
    reading = read("code,credits\nA1,0.8\n")
    assert reading.catalogue.courses["A1"].credits == 0.75
    assert any('"0.8" is rounded' in problem.text for problem in reading.problems)


def test_a_subject_and_a_number_make_the_code():
    assert list(courses("subject-and-number")) == ["GEO 101", "BIO 101"]
    assert courses("subject-and-course-number")["GEO 201"].requires == Prerequisite("GEO 101")


@pytest.mark.parametrize(
    ("table", "code"),
    [
        ("Subject Code,Course Number,Credits\nGEO,101,3", "GEO 101"),
        ("Course ID,Subject,Catalog Nbr,Units\n004711,GEO,101,3", "GEO 101"),
        ("Subject,Number,Credits\nGEO.,101.0,3", "GEO 101"),
        ("Code,Subject,Credits\nGEO 101,GEO,3", "GEO 101"),
        ("Code,Subject,Credits\n10101,Geology,3", "10101"),
        ("Number,Subject Code,Credits\n1,GEO101,3", "GEO101"),
    ],
)
def test_a_subject_is_added_only_to_a_bare_number(table, code):
    assert list(read(table).catalogue.courses) == [code]


def test_a_cross_listed_course_stands_in_and_cannot_be_taken_twice():
    table = 'code,credits,cross-listed\nGEO 101,3,"BIO 101, 102. [3-0-0]"\nBIO 101,3,\n'
    catalogue = read(table).catalogue
    assert catalogue.courses["GEO 101"].cross_listed == ("BIO 101", "BIO 102")
    assert catalogue.stand_ins("BIO 101") == ("BIO 101", "GEO 101")
    assert catalogue.conflicts("BIO 101") == ("GEO 101",)


def test_a_requirement_can_name_an_attribute():
    table = "code,credits,attributes\nA1,3,Writing Intensive; Arts\nB1,3,Arts\nC1,3,\n"
    tracks = "track,credits,courses\nW,3,@writing intensive\nA,3,@Arts\n"
    found = resolve(read(table, tracks).catalogue).tracks
    assert (found["W"].courses, found["A"].courses) == (("A1",), ("A1", "B1"))


def offered(written):
    table = f'code,credits,terms\nA1,6,"Fall, Spring"\nB1,6,"{written}"\n'
    catalogue = read(table).catalogue
    assert catalogue.calendar == ("Fall", "Spring")
    return catalogue.courses["B1"]


@pytest.mark.parametrize(
    ("written", "runs"),
    [
        ("Fall (odd years)", "F27 F29"),
        ("Fall odd years", "F27 F29"),
        ("Fall - even years only", "F28"),
        ("Fall (odd years), Spring (even years)", "F27 S28 F29"),
        ("Fall; Spring of odd years", "F27 S27 F28 F29 S29"),
        ("Spring, last offered in 2028", "S27 S28"),
        ("Fall from 2028", "F28 F29"),
    ],
)
def test_a_course_runs_only_in_its_years(written, runs):
    course = offered(written)
    terms = [(term, year) for year in (2027, 2028, 2029) for term in ("Fall", "Spring")]
    assert " ".join(f"{t[0]}{y % 100}" for t, y in terms if course.runs_in(t, y)) == runs
    assert course.requires is None
    assert parse_years(write_years(course.years), ("Fall", "Spring")) == course.years


@pytest.mark.parametrize(
    "written", ["Fall, alternate years", "Fall, Spring (odd years)", "Fall until 2028-29"]
)
def test_years_that_cannot_be_told_are_a_condition(written):
    course = offered(written)
    assert (course.years, course.requires) == ((), Assumed(f"Offered: {written}"))


def test_years_may_have_a_column():
    course = read("code,credits,years\nA1,3,even years until 2030\n").catalogue.courses["A1"]
    assert course.years == (Years("", "even", None, 2030),)
