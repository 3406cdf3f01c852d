"""Files that schools saved with Hancom Office. They are not ours to ship."""

import re

import pytest
from lxml import etree

from handrail.files import UnusableFile
from lessonplan.engine.record import FormBox
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.forms.mapping import Box, Mapping
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import long, water, wordy, written
from tests.lessonplan.reader import pages_of, unseen
from tests.support import shared


def real(name):
    return shared(f"lessonplan/hwpx/{name}").read_bytes()


@pytest.fixture(scope="module")
def blank():
    return real("gwajeongan-special-ed-blank.hwpx")


@pytest.fixture(scope="module")
def form(blank):
    return detect_form(blank)


@pytest.fixture(scope="module")
def filled(form):
    return fill(*form, water())


@pytest.fixture(scope="module")
def twelve():
    return real("jidoan-12-lessons-filled.hwpx")


def test_each_value_is_beside_its_label(filled):
    title, facts, aims, _, _, flow, criteria = inside.texts(filled.content)
    assert title[0, 0].endswith("( 과학 )과 교수·학습 과정안")
    assert (facts[2, 2], facts[2, 3]) == ("차 시", "3/11")
    assert [facts[at] for at in ((0, 3), (0, 5), (1, 3))] == ["4학년 2반", "시범 교사", "과학실"]
    assert aims[0, 1].startswith("[4과10-02] 물이 얼 때")
    assert aims[2, 2].count("■") == 2
    assert "■ 협력적 소통 역량" in aims[2, 2]
    assert [flow[row, 0] for row in (2, 4, 10)] == ["도입\n(7´)", "전개\n(28´)", "정리\n(5´)"]
    assert (flow[8, 1], flow[8, 2]) == ("활동 3 (6분)", "모둠의 결과 견주기")
    assert (criteria[3, 0], criteria[3, 2]) == ("과정·기능", "스스로 정확히 잰다.")
    assert (criteria[2, 2], criteria[5, 0]) == ("", "협력")


def test_what_is_not_drawn_is_listed(filled):
    fields = [value.field for value in filled.unplaced]
    assert fields == ["topic", "pages", "teaching_model", "materials"]
    assert unseen(written(water(), but=fields), filled.content) == []


def test_all_else_stays_as_it_was(blank, filled):
    before, after = inside.parts(blank), inside.parts(filled.content)
    assert {name for name in before if before[name] != after[name]} == {
        "Contents/section0.xml",
        "Contents/content.hpf",
        "Preview/PrvImage.png",
        "Preview/PrvText.txt",
    }
    old, new = (list(inside.section(file).iter("{*}tbl")) for file in (blank, filled.content))
    for untouched in (3, 4):
        assert etree.tostring(new[untouched]) == etree.tostring(old[untouched])


def test_only_the_paragraphs_that_changed_lose_their_cached_layout(blank):
    form, _ = detect_form(blank)
    tables = inside.tables(form)
    empty, three_lines = tables[1][0, 1], tables[4][3, 1]
    assert len(three_lines.findall(".//{*}linesegarray")) == 3
    address = list(empty.getroottree().iter("{*}p")).index
    mapping = Mapping(
        places=[
            Box(kind="cell", address=address(cell.find(".//{*}p")), label="", field=field)
            for cell, field in ((empty, "topic"), (three_lines, "place"))
        ]
    )

    tables = inside.tables(fill(form, mapping, water(place="물", topic="가" * 200)).content)
    for cell, text in ((tables[4][3, 1], "물"), (tables[1][0, 1], "가" * 200)):
        assert inside.text(cell) == text
        assert cell.find(".//{*}linesegarray") is None
    assert len(tables[4][3, 2].findall(".//{*}linesegarray")) == 3


def test_its_table_grows_over_pages_under_its_header(form):
    content = fill(*form, long()).content
    assert inside.row_span(inside.tables(content)[5][3, 0]) == 60
    pages = pages_of(content)
    assert all(f"끝{n:02}" in "".join(pages) for n in range(1, 33))
    assert all("가수준" in page for page in pages if "끝" in page)


@pytest.mark.parametrize("seed", range(2))
def test_long_values_are_not_clipped_by_the_forms_boxes(form, seed):
    plan, markers = wordy(seed)
    assert unseen(markers, fill(*form, plan).content) == []


def test_twelve_lessons_are_refused_as_a_form(twelve):
    with pytest.raises(UnusableFile, match="several lessons"):
        detect_form(twelve)


def test_the_first_of_them_as_a_form_hands_in_none_of_its_sentences(twelve):
    section = inside.section(twelve)
    del section[13:]
    one = inside.repacked(twelve, {"Contents/section0.xml": etree.tostring(section)})
    texts = {"".join(piece.itertext()).strip() for piece in section.iter("{*}t")}
    after = "".join(inside.section(fill(*detect_form(one), water()).content).itertext())
    assert [text for text in texts if len(text) > 12 and text in after] == []
    assert water().topic in after


def test_its_own_box_and_its_table_of_pupils_are_filled(form):
    pupils = "\n".join(f"학생 {n} | 특성 {n} | 목표 | 지원 | 그림 카드 {n}" for n in range(1, 7))
    boxes = {"수업 지원": "실무사 1명", "대상 학생 특성 및 개별적 지원 계획": pupils}
    plan = water(form_boxes=[FormBox(label=name, content=text) for name, text in boxes.items()])
    content = fill(*form, plan).content
    _, facts, _, table, *_ = inside.texts(content)
    assert (facts[1, 5], table[2, 0], table[7, 4]) == ("실무사 1명", "학생 1", "그림 카드 6")
    assert unseen(["실무사 1명", "그림 카드 6"], content) == []


def test_twelve_filled_lessons_import_as_twelve_plans(twelve):
    lessons = read_plans(twelve)
    plans = [lesson.plan for lesson in lessons]
    assert [plan.lesson_number for plan in plans] == [str(n) for n in range(1, 13)]
    for plan, table in zip(plans, inside.texts(twelve)[1:], strict=True):
        assert (plan.topic, plan.objectives) == (table[6, 5], [table[7, 5]])
        assert [(a.stage, a.minutes, a.content, a.notes) for a in plan.activities] == [
            ("opening", 5, table[9, 4], table[9, 6]),
            ("development", 30, table[10, 4], table[10, 6]),
            ("closing", 5, table[11, 4], table[11, 6]),
        ]
    for number, lesson in enumerate(lessons, 1):
        headings = [text for text in lesson.left_out if re.match(r"\d+차시  ", text)]
        assert headings == [f"{number}차시  {lesson.plan.topic}"]
    assert "비판적 사고" in lessons[0].left_out


def test_the_filled_form_imports_with_each_activitys_minutes_and_each_criterions_content(filled):
    (plan,) = inside.plans(filled.content)
    assert [(a.step, a.minutes) for a in plan.activities] == [
        (a.step, a.minutes) for a in water().activities
    ]
    assert (plan.evaluation, plan.period_minutes) == (water().evaluation, 40)


def test_the_forms_own_subject_and_tick_are_not_handed_in(form):
    result = fill(*form, water(subject="", competencies=["의사소통 역량"]))
    title, _, aims, *_ = inside.texts(result.content)
    assert "진로와 직업" not in title[0, 0]
    assert re.findall(r"■ (\S+)", aims[1, 2] + aims[2, 2]) == ["의사소통"]
    assert "competencies" not in {value.field for value in result.unplaced}


def test_a_blank_form_holds_no_plan(blank):
    with pytest.raises(UnusableFile, match="No filled lesson plan"):
        read_plans(blank)


@pytest.mark.parametrize(
    "name", ["teaching-and-assessment-plan-form.hwpx", "simple-table.hwpx", "binary-table.hwp"]
)
def test_other_documents_are_not_taken_for_a_form_or_a_plan(name):
    with pytest.raises(UnusableFile, match="not look like a lesson plan form"):
        detect_form(real(name))
    with pytest.raises(UnusableFile, match="No filled lesson plan"):
        read_plans(real(name))
