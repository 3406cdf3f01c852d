"""A form often comes filled with a sample. None of that may be handed in as the teacher's."""

import re
from pathlib import Path

import pytest

from lessonplan.engine.record import Activity
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import detailed, water
from tests.lessonplan.formats.school_forms import build, school_form
from tests.lessonplan.reader import pages_of

FLOW = "단계 | 교수·학습 활동\n|"


def drawn(form, plan):
    return "".join(pages_of(fill(*detect_form(form), plan).content))


def test_a_box_inside_a_sample_activity_goes_with_it():
    form = (Path(__file__).parent / "files/box-inside-activity.hwpx").read_bytes()
    page = drawn(form, water())
    assert "손전등" not in page
    assert "모둠의결과견주기" in page


@pytest.mark.parametrize(
    "blocks",
    [
        ["( 견본 )과 교수·학습 과정안", FLOW],
        ["견본과 교수·학습 과정안", FLOW],
        ["Ⅰ. 단원의 개관", "견본 하나", "견본 둘", FLOW],
        ["Ⅰ. 수업 의도", "견본", FLOW],
        ["학습 목표: 견본 하나", "견본 둘", FLOW],
        ["학습 목표 |\n학습 문제 | 견본", FLOW],
        ["단계 | 학습 과정 | 교수·학습 활동\n도입 | 견본 이름 | 견본\n전개 | 견본 이름 | 견본"],
    ],
)
def test_no_sample_text_is_left(blocks):
    plan = water(subject="", activities=[Activity(stage="opening", content="인사하기")])
    page = drawn(build(blocks), plan)
    assert "견본" not in page
    assert "인사하기" in page


@pytest.mark.parametrize(
    ("named", "ticked", "unplaced"),
    [
        (["공동체"], ["공동체"], []),
        (["의사소통 역량"], ["의사소통"], []),
        (["공동체 역량, 협력적 소통 역량"], ["공동체", "협력적"], []),
        (["공동체 역량: 모둠 토의"], ["공동체"], ["공동체 역량: 모둠 토의"]),
        (["탐구 능력"], [], ["탐구 능력"]),
    ],
)
def test_just_the_plans_competencies_are_ticked(named, ticked, unplaced):
    boxes = """
        핵심역량 | 2015 개정 | ■ 자기관리 역량 □ 의사소통 역량 □ 공동체 역량
        ^ | 2022 개정 | □ 자기관리 역량 □ 공동체 역량 □ 협력적 소통 역량
    """
    form = build([boxes, "집단 | ■ 전체 □ 모둠", FLOW])
    result = fill(*detect_form(form), water(competencies=named))
    text = " ".join(text for table in inside.texts(result.content) for text in table.values())
    assert re.findall(r"■ (\S+)", text) == ticked
    assert [value.text for value in result.unplaced if value.field == "competencies"] == unplaced


def test_a_stages_sample_time_is_replaced_beside_a_column_of_times():
    form = build(["단계 | 교수·학습 활동 | 시간\n도입(9분) | |\n전개(9분) | |\n정리(9분) | |"])
    assert "9분" not in drawn(form, water())


def test_a_brief_plan_hands_in_nothing_that_it_hides():
    plan = detailed().model_copy(update={"kind": "brief"})
    assert "부피가는다" not in drawn(school_form("one table"), plan)
