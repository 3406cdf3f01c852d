"""A plan with lists, tables, pictures and turns comes back from its file as it went in."""

from io import BytesIO
from random import Random

import docx
import pytest

from lessonplan.engine import blocks
from lessonplan.engine.record import STAGES, Activity, Criterion, Session, Signature, Turn
from lessonplan.engine.sections import FREE_TEXT, pictures_in
from lessonplan.formats.docx_writer import write_docx
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.hwpx_writer import write_hwpx
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import AWKWARD, open_class, stored_pictures, water
from tests.lessonplan.formats.school_forms import FORMS, build
from tests.lessonplan.reader import pages_of

WORDS = ["물이 언다", AWKWARD, "준비물: 가위", "학습 목표", "a | b", "높이를 잰다 " * 6 + "끝"]
LOOKALIKES = ["- 빼기", "| x |", "---", "1. 하나", "![a](picture:0123456789abcdef)", "\\- 둘"]


def random_plan(random, keys):
    def table():
        width = random.randint(1, 4)
        rows = [
            random.choices([*WORDS, "", "위\n아래"], k=width) for _ in range(random.randint(2, 3))
        ]
        return [blocks.Table(tuple(map(tuple, rows)), random.random() < 0.7), *paragraph()]

    def paragraph():
        return [blocks.Paragraph(random.choice(WORDS + LOOKALIKES))]

    def items():
        markers = ["가.", "1)", "•"][: random.randint(1, 3)]
        found = [blocks.Item(m, random.choice(WORDS), depth) for depth, m in enumerate(markers)]
        return [*found, *paragraph()]

    def picture():
        return [blocks.Picture(random.choice(keys), random.choice(["", "그림 1", AWKWARD]))]

    def text():
        kinds = random.choices([table, paragraph, items, picture], k=random.randint(1, 2))
        return blocks.markdown([blocks.Paragraph("처음"), *(b for kind in kinds for b in kind())])

    def activity(stage):
        made = Activity(stage=stage, step="1. 활동", minutes=random.randint(1, 9), notes=text())
        count = random.randint(1, 3)
        made.set_turns([Turn(text(), random.choice(["", text()])) for _ in range(count)])
        return made

    levels = "\n".join(f"{n}수준: {random.choice(WORDS)}" for n in range(random.randint(1, 6)))
    sections = random.sample([*FREE_TEXT, "objectives", "unit_objectives"], 5)
    return water(
        kind="detailed",
        **random.choice([{}, {"cover": "공개 수업", "school": "시범초등학교"}]),
        approvers=random.choice(["", "담임, 교감"]),
        activities=[activity(stage) for stage in STAGES],
        evaluation=[Criterion(content=text(), method="관찰", levels=levels)],
        unit_schedule=[Session(lesson_number=n, topic="물", content=text()) for n in "23"],
        **{section: blocks.lines_of(text()) for section in sections},
    )


@pytest.mark.parametrize("seed", range(6))
def test_export_then_import_gives_the_same_plan_and_pictures(seed):
    pictures = stored_pictures()
    plan = random_plan(Random(seed), list(pictures))
    (lesson,) = read_plans(write_hwpx(plan, pictures))
    assert lesson.plan.model_dump() == plan.model_dump()
    assert lesson.pictures == {key: pictures[key] for key in pictures_in(plan)}
    assert (lesson.left_out, lesson.pictures_left_out) == ([], 0)


def test_an_open_class_plan_has_a_cover_a_marked_lesson_and_a_worksheet_page():
    plan, pictures = open_class()
    signed = Signature(title="부장", name="시범 부장", decision="승인")
    cover, *pages, worksheet = pages_of(write_hwpx(plan, pictures, [signed]))
    assert "담임부장교감승인시범부장" in cover
    assert cover.endswith("시범초등학교-1-")
    assert "2~3(본시)물이얼때" in "".join(pages)
    assert worksheet.startswith("14.활동지")
    assert not {"|", "!"} & set("".join(pages))


def test_a_detailed_plan_prints_no_heading_for_an_empty_section():
    content = write_hwpx(water(kind="detailed", learners=["", " "]))
    drawn = "".join(pages_of(content))
    assert "3.본시교수·학습과정안" in drawn
    assert not any(heading in drawn for heading in ("실태", "판서계획", "차시별", "활동지"))
    assert inside.plans(content) == [water(kind="detailed")]


@pytest.mark.parametrize("name", FORMS)
def test_turns_tables_and_pictures_come_back_from_a_schools_form(name):
    plan, pictures = open_class()
    sent = plan.activities[2]
    filled = fill(*detect_form(build(FORMS[name])), plan, pictures)
    inside.tables(filled.content)
    (lesson,) = read_plans(filled.content)
    turns = [turn for activity in lesson.plan.activities for turn in activity.turns]
    answered = [turn for turn in turns if turn.students]
    assert len(answered) == len(sent.turns)
    for found, wanted in zip(answered, sent.turns, strict=True):
        assert found.teacher.endswith(wanted.teacher)
        assert found.students.startswith(wanted.students)
    assert next(iter(pictures)) in lesson.pictures


def test_docx_has_the_pictures_and_a_row_for_each_turn():
    plan, pictures = open_class()
    document = docx.Document(BytesIO(write_docx(plan, pictures)))
    assert len(document.inline_shapes) == 3
    flow = next(table for table in document.tables if table.cell(0, 0).text == "단계")
    second = flow.rows[4].cells
    assert (second[2].paragraphs[0].text, second[3].text) == (
        "왜 그럴까요?",
        "- 병이 부풀었습니다.",
    )
    assert second[2].tables[0].cell(1, 1).text == "21명"
