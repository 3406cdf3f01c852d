"""A plan on the built-in form, as DOCX."""

from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph
from lxml.etree import _Element

from lessonplan.engine.record import LessonPlan
from lessonplan.engine.text import clean
from lessonplan.formats.layout import MARGIN_MM, PAGE_MM, SHADING, Table, Text, blocks_of

_FONT = "맑은 고딕"
_STYLES = {"title": "Title", "heading": "Heading 1"}
_MAX_PROPERTY_LENGTH = 255


def write_docx(plan: LessonPlan) -> bytes:
    document = docx.Document()
    _set_up(document)
    properties = document.core_properties
    properties.title = clean(plan.topic or plan.title)[:_MAX_PROPERTY_LENGTH]
    properties.author = clean(plan.teacher)[:_MAX_PROPERTY_LENGTH]
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for block in blocks_of(plan):
        if isinstance(block, Table):
            _add_table(document, block)
            continue
        for line in clean(block.text).split("\n"):
            _write(document.add_paragraph(style=_STYLES.get(block.role)), line, block)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()


def _element(name: str, **attributes: str) -> _Element:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})


def _set_up(document: Document) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(PAGE_MM[0]), Mm(PAGE_MM[1])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    for name, size, space in (("Normal", 9.5, 1), ("Heading 1", 11, 6), ("Title", 17, 8)):
        style = document.styles[name]
        style.font.size, style.font.color.rgb = Pt(size), RGBColor(0, 0, 0)
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(space)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()
        fonts.attrib.update({qn(f"w:{script}"): _FONT for script in ("ascii", "hAnsi", "eastAsia")})
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    page_number = _element("fldSimple", instr="PAGE")
    page_number.append(footer.add_run("1")._r)
    footer._p.append(page_number)


def _write(paragraph: Paragraph, line: str, text: Text) -> None:
    paragraph.add_run(line).bold = text.role in ("title", "heading", "label")
    if text.new_page:
        paragraph.paragraph_format.page_break_before = True
    if text.role in ("title", "label", "centred"):
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER


def _add_table(document: Document, table: Table) -> None:
    made = document.add_table(0, len(table.widths), style="Table Grid")
    made.autofit = False
    for column, share in zip(made.columns, table.widths, strict=True):
        column.width = Mm((PAGE_MM[0] - 2 * MARGIN_MM) * share / sum(table.widths))
    rows = [made.add_row().cells for _ in range(table.height)]
    for (row, start), text in table.cells.items():
        cell = rows[row][start]
        if text.rows * text.columns > 1:
            cell = cell.merge(rows[row + text.rows - 1][start + text.columns - 1])
        _fill(cell, text)
    if table.headed:
        made.rows[0]._tr.get_or_add_trPr().append(_element("tblHeader"))


def _fill(cell: _Cell, text: Text) -> None:
    for index, line in enumerate(clean(text.text).split("\n")):
        _write(cell.add_paragraph() if index else cell.paragraphs[0], line, text)
    if text.role == "label":
        properties: _Element = cell._tc.get_or_add_tcPr()
        properties.append(_element("shd", val="clear", fill=SHADING[1:]))
    if text.role != "prose":
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
