from io import BytesIO
from unicodedata import normalize
from zipfile import ZIP_STORED, ZipFile

import docx
import pytest
from lxml import etree, html

from lessonplan.engine.record import Activity, Criterion, LessonPlan, Session
from lessonplan.formats.docx_writer import write_docx
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.formats.owpml.styles import Styles
from lessonplan.formats.preview import draw
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import AWKWARD, detailed, long, water, wordy, written
from tests.lessonplan.reader import in_the_foot_margin, pages_of, unseen


@pytest.mark.parametrize("plan", [water(), detailed()], ids=["brief", "detailed"])
def test_an_independent_reader_draws_all_of_a_plan_and_it_imports_unchanged(plan):
    content = write_hwpx(plan)
    assert inside.plans(content) == [plan]
    assert unseen(written(plan), content) == []


def test_a_brief_plan_is_one_numbered_page_without_the_units_sections():
    (page,) = pages_of(write_hwpx(detailed().model_copy(update={"kind": "brief"})))
    assert "-1-" in page
    assert "단원의개관" not in page


def test_a_detailed_plans_lesson_opens_a_page():
    assert pages_of(write_hwpx(detailed()))[1].startswith("10.본시교수·학습과정안")


def test_an_empty_plan_is_a_blank_form():
    assert "학습목표" in pages_of(write_hwpx(LessonPlan()))[0]


def test_it_is_packed_as_hancom_office_needs_and_names_only_the_teacher():
    content = write_hwpx(water())
    first = ZipFile(BytesIO(content)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", ZIP_STORED)
    metadata = inside.parts(content)["Contents/content.hpf"].decode()
    assert "시범 교사" in metadata
    assert "synthetic" not in metadata


def test_a_long_table_crosses_pages_under_its_header_with_its_stages_merged():
    content = write_hwpx(long())
    flow = inside.tables(content)[1]
    assert [inside.row_span(cell) for at, cell in flow.items() if at[1] == 0] == [1, 1, 30, 1]
    table = flow[0, 0].getparent().getparent()
    assert (table.get("pageBreak"), table.find("{*}pos").get("treatAsChar")) == ("CELL", "0")

    pages = pages_of(content)
    assert len(pages) > 2
    assert all(f"끝{n:02}" in "".join(pages) for n in range(1, 33))
    for number, page in enumerate(pages, 1):
        assert f"-{number}-" in page
        assert "끝" not in page or "자료및유의점" in page


@pytest.mark.parametrize("lines", range(19, 24))
def test_a_table_at_a_pages_foot_leaves_the_margin_to_the_page_number(lines):
    plan = detailed()
    plan.unit_overview = ["개관"] * lines
    plan.unit_schedule = [Session(lesson_number=n, topic="물", content="가\n나\n다") for n in "123"]
    plan.unit_evaluation = [Criterion(content="가\n나\n다", method="관찰")] * 3
    margins = in_the_foot_margin(write_hwpx(plan))
    assert margins == [f"-{number}-" for number in range(1, len(margins) + 1)]


def test_the_reader_notices_a_table_that_runs_off_the_paper():
    content = write_hwpx(long())
    xml = inside.parts(content)["Contents/section0.xml"]
    stuck = xml.replace(b'treatAsChar="0"', b'treatAsChar="1"').replace(b'"CELL"', b'"NONE"')
    assert unseen(["끝32"], inside.repacked(content, {"Contents/section0.xml": stuck}))


@pytest.mark.parametrize("seed", range(4))
def test_very_long_activities_stay_on_the_paper_and_import_whole(seed):
    plan, markers = wordy(seed)
    content = write_hwpx(plan)
    assert inside.plans(content)[0].activities == plan.activities
    assert unseen(markers, content) == []


@pytest.mark.parametrize("count", [30, 70])
def test_long_boxes_of_the_lessons_details_import_whole(count):
    lines = [f"줄 {number}" for number in range(count)]
    plan = water(objectives=lines, intent=lines, materials=lines)
    assert inside.plans(write_hwpx(plan)) == [plan]


def test_no_rule_cuts_through_an_activity_that_takes_several_rows():
    content = write_hwpx(water(activities=[Activity(content="\n".join("가" * 30))]))
    styles = Styles(etree.fromstring(inside.parts(content)["Contents/header.xml"]))
    flow = inside.tables(content)[1]
    borders = [styles.fills[flow[row, 2].get("borderFillIDRef")].borders for row in (1, 2)]
    assert [(bool(top), bool(foot)) for top, _, foot, _ in borders] == [
        (True, False),
        (False, True),
    ]


def test_markup_characters_read_back_the_same_from_title_author_and_cell():
    content = write_hwpx(water(topic=AWKWARD, teacher=AWKWARD))
    parts = inside.parts(content)
    xml = {n: etree.fromstring(parts[n]) for n in parts if n.endswith((".xml", ".hpf", ".rdf"))}
    metadata = xml["Contents/content.hpf"]
    assert metadata.findtext(".//{*}title") == AWKWARD
    assert metadata.findtext(".//{*}meta[@name='creator']") == AWKWARD
    assert inside.texts(content)[0][3, 1] == AWKWARD
    assert unseen([AWKWARD], content) == []


def test_line_breaks_become_paragraphs_and_tabs_become_elements():
    activity = Activity(content="발문\r\n답\t3분", notes="가\v나\0\ud800")
    flow = inside.tables(write_hwpx(water(activities=[activity])))[1]
    content, notes = flow[1, 2], flow[1, 4]
    assert (len(content.findall(".//{*}p")), len(content.findall(".//{*}tab"))) == (2, 1)
    assert list(content.itertext()) == ["발문", "답", "3분"]
    assert inside.text(notes) == "가\n나"


def test_hangul_is_composed_but_numerals_are_not_flattened():
    content = write_hwpx(water(topic=normalize("NFD", "과정안 Ⅰ ①")))
    assert inside.texts(content)[0][3, 1] == "과정안 Ⅰ ①"


def test_docx_has_the_same_text_with_merged_stages_and_a_repeated_header():
    plan = detailed().model_copy(update={"topic": AWKWARD, "worksheet": ["가\v나"]})
    document = docx.Document(BytesIO(write_docx(plan)))
    everything = "\n".join(p.text for p in document.element.body.iter("{*}p"))
    assert [text for text in written(plan) if text.replace("\v", "\n") not in everything] == []
    flow = document.tables[3]
    assert [cell.text for cell in flow.column_cells(0)][1:] == [
        *["도입"] * 2,
        *["전개"] * 3,
        "정리",
    ]
    assert flow.rows[0]._tr.find(".//{*}tblHeader") is not None


def test_the_preview_is_the_files_own_text_and_merges_and_never_markup():
    plan = water(topic="<script>alert(1)</script>")
    drawing = draw(write_hwpx(plan), "x")
    page = html.fromstring(drawing.html)
    shown = page.text_content()
    assert [line for text in written(plan) for line in text.splitlines() if line not in shown] == []
    assert page.xpath("//td[@rowspan=3]")[0].text_content() == "전개"
    assert not page.xpath("//script | //*[@style]")
    assert "#E8ECEB" in drawing.css
