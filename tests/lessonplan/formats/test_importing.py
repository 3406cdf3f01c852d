"""What a filled file says is what its plan says, and the rest is listed."""

from pathlib import Path

import pytest

from lessonplan.engine.record import Criterion
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.hwpx_writer import write_hwpx
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import detailed, water
from tests.lessonplan.formats.school_forms import build, school_form

FILES = Path(__file__).parent / "files"


def lesson(*blocks):
    (found,) = read_plans(build(list(blocks)))
    return found


def minutes(plan):
    return [activity.minutes for activity in plan.activities]


def test_times_in_one_cell_add_up_even_if_one_equals_the_others():
    (plan,) = inside.plans((FILES / "minutes-2-5-3.hwpx").read_bytes())
    assert (minutes(plan), plan.period_minutes) == ([10, 25, 5], 40)


@pytest.mark.parametrize(
    "cell",
    [
        r"5\n2\n3",
        r"10\n(3)\n(7)",
        "10(5+5)",
        r"3분\n7분\n총 10분",
        r"10\n3\n7",
        r"2~3\n7",
        r"2.5\n7.5",
        "(10′)",
    ],
)
def test_ten_minutes_are_read_however_they_are_written(cell):
    found = lesson(
        "수업 시간 | 40분", f"단계 | 교수·학습 활동 | 시간\n도입 | 가 | {cell}\n전개 | 나 | 30"
    )
    assert minutes(found.plan) == [10, 30]


def test_a_time_that_activities_share_goes_to_none_of_them_and_is_listed():
    found = lesson("단계 | 교수·학습 활동\n도입(10분) | 가\n전개(30분) | 나\n^ | 다")
    assert (minutes(found.plan), found.plan.period_minutes) == ([10, None, None], 40)
    assert found.left_out == ["전개: 30분"]


def test_a_shared_cell_with_a_time_for_each_activity_is_parted():
    found = lesson("단계 | 교수·학습 활동 | 시간\n전개 | 나 | 25\\n15\n^ | 다 | ^")
    assert minutes(found.plan) == [25, 15]


@pytest.mark.parametrize("name", ["teacher and students", "values below", "headings and lines"])
def test_each_activity_keeps_its_minutes_through_a_form(name):
    filled = fill(*detect_form(school_form(name)), water())
    assert minutes(inside.plans(filled.content)[0]) == minutes(water())


def test_a_criterion_keeps_its_parts_through_a_form_without_their_columns():
    criterion = Criterion(category="태도", content="돕는가?", method="관찰", high="먼저 돕는다.")
    form = build(["학습 목표 |", "단계 | 교수·학습 활동\n|", "평가 항목 | 평가 방법\n|"])
    filled = fill(*detect_form(form), water(evaluation=[criterion]))
    assert inside.plans(filled.content)[0].evaluation == [criterion]


def test_a_box_inside_an_activity_is_part_of_it():
    (found,) = read_plans((FILES / "box-inside-activity.hwpx").read_bytes())
    text = "아래 차례대로 해 본다.\n손전등을 켜고 인형을 가까이 옮긴다."
    assert (found.plan.activities[1].content, found.left_out) == (text, [])


def test_a_worksheet_keeps_its_blank_lines_and_indents():
    plan = detailed().model_copy(update={"worksheet": ["1. 까닭은?", "", "", "  (1) 그림", "끝"]})
    assert inside.plans(write_hwpx(plan)) == [plan]


def test_left_out_text_is_listed_with_its_own_lesson():
    def blocks(n):
        return [
            f"머리말 {n}",
            f"학습 목표 | 목표 {n}",
            f"단계 | 교수·학습 활동 | 담당\n도입 | 가 | 곁{n}",
        ]

    lessons = read_plans(build([*blocks(1), *blocks(2), "학습 목표 |\n장소 | 강당"]))
    assert [each.left_out for each in lessons] == [
        ["머리말 1", "곁1"],
        ["머리말 2", "곁2", "장소: 강당"],
    ]
