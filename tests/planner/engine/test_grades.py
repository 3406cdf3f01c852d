"""Grade scales, averages and term dates."""

from datetime import date

import pytest

from handrail.files import BadValue
from planner.engine.catalogue import Catalogue, TermDates
from planner.engine.grades import Graded, Scale, average_mark, gpa
from planner.engine.plan import Plan
from planner.formats import settings

BANDS = "HD 7 from 85\nDN 6 from 75\nCR 5 from 65\nPS 4 from 50\nFL 0 from 0 fail\nSY"
BANDED = Scale(tuple(settings.parse_grades(BANDS)))
ATTEMPTS = [
    Graded("MATH", 4, "F"),
    Graded("CHEM", 3, "B+"),
    Graded("ART", 2, "P"),
    Graded("MATH", 4, "A-"),
    Graded("CHEM", 3, "C"),
    Graded("LAB", 1, "A"),
]


@pytest.mark.parametrize(
    ("policy", "by_hand"),
    [
        ("latest", 3.10),  # (4 × 3.7 + 3 × 2.0 + 1 × 4.0) / 8 = 24.8 / 8
        ("best", 3.59),  # (4 × 3.7 + 3 × 3.3 + 1 × 4.0) / 8 = 28.7 / 8 = 3.5875
        ("all", 2.31),  # (0 + 9.9 + 14.8 + 6.0 + 4.0) / 15 = 34.7 / 15 = 2.3133
    ],
)
def test_the_gpa_equals_a_case_worked_by_hand(policy, by_hand):
    assert gpa(Scale(), policy, ATTEMPTS) == by_hand


def test_a_half_rounds_up():
    # (1 × 4.0 + 7 × 3.0) / 8 = 3.125
    assert gpa(Scale(), "all", [Graded("X", 1, "A"), Graded("Y", 7, "B")]) == 3.13


def test_marks_earn_points_only_where_the_scale_ties_them_to_grades():
    marks = [Graded("X", 6, "85"), Graded("Y", 12, "64")]
    assert gpa(BANDED, "all", marks) == 5.0  # (6 × 7 + 12 × 4) / 18
    assert gpa(Scale(), "all", marks) is None
    assert average_mark(Scale(), "all", marks) == 71.0  # (510 + 768) / 18


@pytest.mark.parametrize(
    ("scale", "grade", "minimum", "meets"),
    [
        (Scale(), "C", "C", True),
        (Scale(), "C-", "c", False),
        (Scale(), "A", "A+", False),
        (Scale(), "P", "C", None),
        (Scale(), "D", "P", True),
        (Scale(), "B", 65, None),
        (Scale(), "70", "C", None),
        (Scale(), "64.5", 65, False),
        (Scale(), "A", "Distinction", None),
        (BANDED, "65", "CR", True),
        (BANDED, "CR", 65, True),
        (BANDED, "CR", 70, None),
        (BANDED, "CR", 75, False),
    ],
)
def test_a_minimum_is_met_failed_or_unknown(scale, grade, minimum, meets):
    assert scale.meets(grade, minimum) is meets


def test_a_scale_is_written_back_as_it_was_typed():
    assert settings.write_grades(BANDED.grades) == BANDS


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (settings.parse_grades, "A 4\na 3\nF 0 fail"),
        (settings.parse_grades, "F 0 from 0 fail\nA 4 from 90"),
        (settings.parse_grades, "A 4\nF 0"),
        (settings.parse_grades, "A 4 from 90\nF 0 fail"),
        (settings.parse_grades, "A is four"),
        (settings.parse_standing, "60, 30"),
        (settings.parse_term_dates, "Fall 25-08 18-12"),
        (settings.parse_term_dates, "Winter 01-05 02-29"),
    ],
)
def test_a_setting_that_would_mislead_is_refused(parse, text):
    with pytest.raises(BadValue):
        parse(text)


def calendar(*names, **more):
    return Catalogue("Dates", {}, {}, names, 12, 4, summer="Summer", **more)


def test_term_names_follow_the_new_year():
    plan = Plan({}, 5, 12, start=1, summers=(2,), start_year=2027)
    names = [plan.term_name(calendar("Fall", "Spring"), term) for term in range(1, 6)]
    assert names == ["Spring 2027", "Summer 2027", "Fall 2027", "Spring 2028", "Fall 2028"]
    plan = Plan({}, 3, 12, start_year=2027)
    assert [plan.calendar_year(calendar("S1", "S2"), t) for t in (1, 2, 3)] == [2027, 2027, 2028]


@pytest.mark.parametrize(
    ("today", "ended"),
    [("2027-01-01", 0), ("2028-02-10", 0), ("2028-02-11", 1), ("2028-09-30", 2), ("2028-10-01", 3)],
)
def test_a_term_is_over_after_its_last_day(today, ended):
    """The first runs over the New Year. The summer has no dates, and ends when the next begins."""
    dates = (TermDates("WS", "10-01", "02-10"), TermDates("SS", "04-01", "07-15"))
    plan = Plan({}, 5, 12, summers=(3,), start_year=2027)
    catalogue = calendar("WS", "SS", term_dates=dates)
    assert plan.terms_ended(catalogue, date.fromisoformat(today)) == ended
