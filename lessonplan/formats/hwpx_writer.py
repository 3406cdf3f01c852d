"""The built-in form, as HWPX."""

from collections.abc import Iterable, Sequence

from hwpx import HwpxDocument
from lxml import etree

from lessonplan.engine.record import LessonPlan, Signature
from lessonplan.formats import package
from lessonplan.formats.builtin_form import blocks_of
from lessonplan.formats.layout import MARGIN_MM, TEXT_WIDTH_MM, Block, Pictures
from lessonplan.formats.owpml.drawing import Drawer
from lessonplan.formats.owpml.paragraphs import HP, Element
from lessonplan.formats.owpml.styles import Styles


def write_hwpx(
    plan: LessonPlan, pictures: Pictures | None = None, signatures: Sequence[Signature] = ()
) -> bytes:
    blocks = blocks_of(plan, pictures, signatures)
    return hwpx_of(blocks, title=plan.topic or plan.title, author=plan.teacher)


def hwpx_of(blocks: Iterable[Block], *, title: str, author: str) -> bytes:
    document = HwpxDocument.new()
    document.page.setup(
        paper_size="A4",
        margins_mm={"left": MARGIN_MM, "right": MARGIN_MM, "top": 10, "bottom": 10},
        header_margin_mm=8,
        footer_margin_mm=10,
    )
    drawer = Drawer(document, Styles(package.header_of(document)))
    section = package.sections_of(document)[0]
    section.extend(drawer.paragraphs(blocks, TEXT_WIDTH_MM))
    _open_with_page_settings(section)
    document.parts.headers[0].mark_dirty()
    return package.save(document, title=title, author=author)


def _open_with_page_settings(section: Element) -> None:
    """Move the page settings from the empty first paragraph to the next; number the pages."""
    empty, first = section[:2]
    settings = empty[0]
    first.insert(0, settings)
    section.remove(empty)
    # As Hancom Office writes it. The library's own page number breaks some readers.
    control = etree.SubElement(settings, f"{HP}ctrl")
    etree.SubElement(control, f"{HP}pageNum", pos="BOTTOM_CENTER", formatType="DIGIT", sideChar="-")
