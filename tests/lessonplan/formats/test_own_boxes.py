"""The boxes, tables and click-here fields that only a school's form has."""

from io import BytesIO

import pytest
from hwpx import HwpxDocument

from lessonplan.engine.record import FormBox
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from lessonplan.formats.hwpx_writer import write_hwpx
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import water
from tests.lessonplan.formats.school_forms import build
from tests.lessonplan.reader import pages_of, unseen

FLOW = "단계 | 교수·학습 활동\n|"
PUPILS = "#개별 지원 | < | <\n#학생 | #특성 | #지원\n| |\n| |"


def with_boxes(**boxes):
    return water(form_boxes=[FormBox(label=name, content=text) for name, text in boxes.items()])


@pytest.mark.parametrize(
    "typed",
    [
        "| 학생 | 특성 | 지원 |\n|-|-|-|\n| 가 | 느림 | 짝 |\n| 나 | | |\n| 다 | 빠름 | 심화 |",
        "| 지원 | 학생 | 특성 |\n|-|-|-|\n| 짝 | 가 | 느림 |\n| | 나 | |\n| 심화 | 다 | 빠름 |",
        "가 | 느림 | 짝\n나\n\n다\t빠름\t심화",
    ],
)
def test_a_forms_own_table_grows_to_take_its_rows(typed):
    result = fill(*detect_form(build([PUPILS, FLOW])), with_boxes(개별지원=typed))
    table = inside.texts(result.content)[0]
    rows = [[table[row, column] for column in range(3)] for row in (2, 3, 4)]
    assert rows == [["가", "느림", "짝"], ["나", "", ""], ["다", "빠름", "심화"]]


def test_a_box_that_the_form_lacks_is_listed_and_the_built_in_form_prints_it():
    plan = with_boxes(수업지원="실무사 1명", 협의="목요일")
    result = fill(*detect_form(build(["#수업 지원 |", FLOW])), plan)
    assert inside.texts(result.content)[0][0, 1] == "실무사 1명"
    assert [each.text for each in result.unplaced if each.field == "form_boxes"] == ["협의: 목요일"]
    assert unseen(["실무사 1명", "목요일"], write_hwpx(plan)) == []


def test_click_here_fields_are_filled_by_name_and_read_back():
    document = HwpxDocument.open(BytesIO(build(["#장소 |\n#단원 |", FLOW])))
    for name in ("학습주제", "협력 교사", "학습주제"):
        document.fields.add(name, prompt="여기를 누르세요", paragraph=document.add_paragraph("▷"))
    table = next(table for paragraph in document.paragraphs for table in paragraph.tables)
    document.fields.add("칸1", prompt="누르세요", paragraph=table.cell(0, 1).paragraphs[0])
    content = fill(*detect_form(document.to_bytes()), with_boxes(협력교사="둘째 교사")).content

    fields = HwpxDocument.open(BytesIO(content)).fields.all
    assert [field.value for field in fields] == [water().topic, "둘째 교사", water().topic]
    assert inside.texts(content)[0][0, 1] == water().place
    assert "누르세요" not in "".join(pages_of(content))
    assert inside.plans(content)[0].topic == water().topic


def test_a_filled_plan_used_as_a_form_hands_in_nothing_of_its_lesson():
    form = [
        "예시초등학교",
        "3차시 견본 제목",
        "#학습 주제 | 견본\n#학습 목표 | 견본\n#탐구 질문 | 견본 질문",
        "단계 | 교수·학습 활동\n도입 | 견본\n전개 | 견본\n정리 | 견본",
        "단계 | 교수·학습 활동\n전개 | 견본 이어서",
        "견본 활동지: 그림자를 그려 봅시다.",
    ]
    kept, mapping = detect_form(build(form))
    mapping.places[mapping.repeated()["activities"][0]].field = "activities"
    drawn = "".join(pages_of(fill(kept, mapping, water()).content))
    assert "견본" not in drawn
    assert all(text in drawn for text in ("예시초등학교", "탐구질문", "모둠의결과견주기"))
