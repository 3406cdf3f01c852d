"""The PDF, read back by another library."""

from io import BytesIO

import PIL.Image
import pytest
from pypdf import PdfReader

from lessonplan.engine.record import Activity
from lessonplan.formats.pdf_writer import write_pdf
from tests.lessonplan.formats.plans import long, water, wordy, written

MARGIN = 50  # In points: a little under the page's own.


def squeezed(text):
    return "".join(text.split())


def pages_of(content):
    """The text of each page, without what starts outside the margins."""
    pages = []
    for page in PdfReader(BytesIO(content)).pages:
        pages.append("")

        def keep(text, canvas, line, *_font, box=page.mediabox):
            x = line[4] * canvas[0] + line[5] * canvas[2] + canvas[4]
            y = line[4] * canvas[1] + line[5] * canvas[3] + canvas[5]
            if MARGIN <= x <= box.width - MARGIN and MARGIN <= y <= box.height - MARGIN:
                pages[-1] += squeezed(text)

        page.extract_text(visitor_text=keep)
    return pages


def test_it_holds_the_plans_text_in_fonts_that_it_embeds():
    plan = water()
    content = write_pdf(plan)
    text = "".join(pages_of(content))
    assert [each for each in written(plan, but=["standards"]) if squeezed(each) not in text] == []
    for font in PdfReader(BytesIO(content)).pages[0]["/Resources"]["/Font"].values():
        descriptor = font["/DescendantFonts"][0]["/FontDescriptor"]
        assert "NotoSans" in descriptor["/FontName"]
        assert {"/FontFile2", "/FontFile3"} & set(descriptor)


def test_a_long_table_repeats_its_header_on_each_page():
    pages = [page for page in pages_of(write_pdf(long())) if "끝" in page]
    assert len(pages) > 2
    assert all("교수·학습활동" in page for page in pages)
    assert [n for n in range(1, 33) if f"끝{n:02}" not in "".join(pages)] == []


@pytest.mark.parametrize("seed", range(3))
def test_no_line_runs_off_the_paper(seed):
    plan, marks = wordy(seed)
    plan.activities[0].notes += "\n비고" * 70 + "끝줄"
    text = "".join(pages_of(write_pdf(plan)))
    assert [mark for mark in [*marks, "끝줄"] if mark not in text] == []


@pytest.mark.parametrize(
    "text",
    [
        '#read("/plan.json") $x^2$ *굵게* <a> @b // c \\n Q&A',
        "똠얌꿍 뷁 學校 敎育 ◉ ※ ① ㉠ ㈎ Ⅰ ℃ ㎖ 😀 ☑ Việt Привет",
    ],
)
def test_a_teachers_text_is_printed_as_it_was_typed(text):
    assert squeezed(text) in "".join(pages_of(write_pdf(water(topic=text, materials=[text]))))


def test_the_turns_of_a_short_activity_stay_on_one_page():
    turns = [
        Activity(stage="development", content=f"처음{n:02}\n---\n줄\n줄\n---\n마침{n:02}")
        for n in range(30)
    ]
    pages = pages_of(write_pdf(water(activities=turns)))
    assert len(pages) > 3
    assert [page.count("처음") for page in pages] == [page.count("마침") for page in pages]


def test_a_word_wider_than_its_column_breaks_into_lines():
    plan = water(activities=[Activity(stage="opening", content="보기", notes="w" * 150)])
    lines = PdfReader(BytesIO(write_pdf(plan))).pages[0].extract_text().splitlines()
    assert sum(line.count("w") for line in lines) == 150
    assert max(line.count("w") for line in lines) < 20


def test_a_picture_is_on_the_page_of_its_caption_wherever_the_page_ends():
    file = BytesIO()
    PIL.Image.new("RGB", (400, 300), "teal").save(file, "JPEG")
    places = set()
    for count in range(30, 48, 4):
        lines = ["줄"] * count + [f"![실험 장치](picture:{'a' * 16})"]
        content = write_pdf(water(kind="detailed", learners=lines), {"a" * 16: file.getvalue()})
        (place,) = (n for n, page in enumerate(PdfReader(BytesIO(content)).pages) if page.images)
        assert "실험장치" in pages_of(content)[place]
        places.add(place)
    assert places == {0, 1}
