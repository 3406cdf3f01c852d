"""Forms of our own making. tests/lessonplan/formats/test_real_files.py has schools' real ones."""

from functools import cache

import pytest

from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import detailed, long, water, written
from tests.lessonplan.formats.school_forms import FORMS, build, school_form
from tests.lessonplan.reader import pages_of, unseen


@cache
def filled(name, format="hwpx"):
    return fill(*detect_form(school_form(name, format)), detailed())


@pytest.mark.parametrize("name", FORMS)
def test_every_value_is_drawn_on_a_page_or_listed(name):
    result = filled(name)
    listed = "\n".join(value.text for value in result.unplaced)
    assert "activities" not in {value.field for value in result.unplaced}
    assert [
        line for line in unseen(written(detailed()), result.content) if line not in listed
    ] == []


@pytest.mark.parametrize("format", ["hwpx", "hwp"])
def test_it_fills_teacher_and_student_columns_and_levels_in_rows(format):
    content = filled("teacher and students", format).content
    facts, flow, criteria = inside.texts(content)
    assert [facts[0, column] for column in (1, 3, 5)] == ["과학", "4학년 2반", "시범 교사"]
    assert (facts[1, 5], facts[3, 2], facts[4, 2]) == ("3/11", "시험관, 얼음, 소금\n전자저울", "")
    assert [flow[4, column] for column in (0, 1, 3, 4)] == [
        "전 개",
        "활동 1 (10분)",
        "높이를 표시하고 예상한다.",
        "28분",
    ]
    assert [inside.row_span(inside.tables(content)[1][row, 0]) for row in (2, 4, 7)] == [2, 3, 1]
    assert (criteria[2, 1], criteria[2, 2]) == ("중", "안내를 받아 잰다.")
    assert (criteria[4, 1], criteria[4, 3]) == ("상", "동료 평가")
    assert pages_of(content)[0].startswith("과학과교수·학습과정안")


def test_it_fills_boxes_under_their_labels_and_times_inside_stage_cells():
    facts, flow = inside.texts(filled("values below").content)
    assert [facts[1, column] for column in range(1, 5)] == ["4학년 2반", "과학", "3/11", ""]
    assert facts[3, 0] == water().topic
    assert [flow[row, 0] for row in (1, 3, 6)] == ["도입\n(7분)", "전개\n(28분)", "마무리(5′)"]
    assert (flow[1, 3], flow[3, 4]) == ("시험관, 얼음, 소금\n전자저울", water().activities[2].notes)


def test_rows_grow_in_the_middle_of_a_form_that_is_one_table():
    (table,) = inside.texts(filled("one table").content)
    assert table[2, 1] == "\n".join(water().objectives)
    assert [table[row, 0] for row in range(4, 11)] == [
        *["도입"] * 2,
        *["전개"] * 3,
        "정리",
        "평가 계획",
    ]
    assert table[11, 1] == "물 → 얼음: 부피가 는다"


def test_it_fills_headings_lines_and_a_teaching_models_own_stages():
    content = filled("headings and lines").content
    page = "".join(pages_of(content))
    assert "일시:2026.5.12.(화)3교시장소:과학실○지도교사:시범교사Ⅰ.단원명2.물의상태변화Ⅱ." in page
    goals, schedule, flow = inside.texts(content)
    assert (goals[0, 0], schedule[2, 1]) == (detailed().unit_objectives[0], "물이 얼 때")
    stages = [text for (row, column), text in flow.items() if row and not column]
    assert stages == ["탐색 및 문제 파악", "자료 제시 및 관찰", "규칙성 발견", "적용 및 응용"]
    assert flow[6, 1] == "배움 정리\n한 문장으로 말하기"


@pytest.mark.parametrize("name", ["teacher and students", "values below", "one table"])
def test_a_forms_table_grows_over_pages(name):
    content = fill(*detect_form(school_form(name)), long()).content
    assert inside.tables(content)
    assert unseen([f"끝{n:02}" for n in range(1, 33)], content) == []


@pytest.mark.parametrize("name", FORMS)
def test_a_filled_form_imports_with_its_stages(name):
    (plan,) = inside.plans(filled(name).content)
    assert plan.objectives == water().objectives
    assert "언 페트병 살펴보기" in plan.in_stage("opening")[0].content
    assert "한 문장으로 말하기" in plan.in_stage("closing")[0].content


def test_activities_of_a_stage_that_the_form_lacks_are_listed():
    form = build(["단계 | 교수·학습 활동\n도입 |\n전개 |"])
    result = fill(*detect_form(form), water())
    left = [value.text for value in result.unplaced if value.field == "activities"]
    assert left == ["배움 정리 (5분)\n한 문장으로 말하기"]
