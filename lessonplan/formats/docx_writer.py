"""The built-in form, as DOCX."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.table import _Cell
from lxml.etree import _Element

from lessonplan.engine.record import LessonPlan, Signature
from lessonplan.engine.text import clean
from lessonplan.formats.builtin_form import blocks_of
from lessonplan.formats.layout import (
    INDENT_MM,
    MARGIN_MM,
    PAGE_MM,
    STYLES,
    TEXT_WIDTH_MM,
    Block,
    Cell,
    Image,
    Pictures,
    Table,
    Text,
)

_FONT = "맑은 고딕"
_NAMED_STYLES = {"title": "Title", "heading": "Heading 1"}
_MAX_PROPERTY_LENGTH = 255
_CELL_MARGINS_MM = 4


def write_docx(
    plan: LessonPlan, pictures: Pictures | None = None, signatures: Sequence[Signature] = ()
) -> bytes:
    blocks = blocks_of(plan, pictures, signatures)
    return docx_of(blocks, title=plan.topic or plan.title, author=plan.teacher)


def docx_of(blocks: Iterable[Block], *, title: str, author: str) -> bytes:
    document = docx.Document()
    _set_up(document)
    properties = document.core_properties
    properties.title = clean(title)[:_MAX_PROPERTY_LENGTH]
    properties.author = clean(author)[:_MAX_PROPERTY_LENGTH]
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    _draw(document, blocks, TEXT_WIDTH_MM)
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


def _draw(place: Document | _Cell, blocks: Iterable[Block], room: float) -> None:
    for block in blocks:
        match block:
            case Text():
                _add_text(place, block)
            case Image():
                _add_image(place, block, room)
            case Table():
                _add_table(place, block, room)


def _add_text(place: Document | _Cell, text: Text) -> None:
    style = STYLES[text.role]
    for index, line in enumerate(clean(text.line).split("\n")):
        paragraph = place.add_paragraph(style=_NAMED_STYLES.get(text.role))
        run, shape = paragraph.add_run(line), paragraph.paragraph_format
        run.bold, run.font.size = style.bold, Pt(style.size)
        if text.new_page and not index:
            shape.page_break_before = True
        if text.role in _NAMED_STYLES:
            shape.keep_with_next = True
        if style.centred:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        if before := style.before + text.space_before:
            shape.space_before = Mm(before)
        if text.marker or text.depth:
            shape.left_indent = Mm(text.depth * INDENT_MM + text.hanging)
            shape.first_line_indent = Mm(-text.hanging)


def _add_image(place: Document | _Cell, image: Image, room: float) -> None:
    paragraph = place.add_paragraph()
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next = bool(image.description)
    run = paragraph.add_run()
    run.add_picture(BytesIO(image.content), *map(Mm, image.size(room)))
    next(run._r.iter(qn("wp:docPr"))).set("descr", clean(image.description))


def _add_table(place: Document | _Cell, table: Table, room: float) -> None:
    made = place.add_table(0, len(table.widths))
    made.style, made.autofit = "Table Grid", False
    made.alignment = WD_TABLE_ALIGNMENT[table.align.upper()]
    widths = table.column_widths(room)
    for column, width in zip(made.columns, widths, strict=True):
        column.width = Mm(width)
    rows = [made.add_row().cells for _ in range(table.height)]
    for (row, start), cell in table.cells.items():
        box = rows[row][start]
        if cell.rows * cell.columns > 1:
            box = box.merge(rows[row + cell.rows - 1][start + cell.columns - 1])
        if cell.min_height:
            made.rows[row].height = Mm(cell.min_height)
        blank = box.paragraphs[0]._p
        inside = sum(widths[start : start + cell.columns]) - _CELL_MARGINS_MM
        _draw(box, cell.blocks or [Text("")], max(inside, 1))
        box._tc.remove(blank)
        _decorate(box, cell, framed=table.framed)
    if table.headed:
        first_row: _Element = made.rows[0]._tr.get_or_add_trPr()
        first_row.append(_element("tblHeader"))


def _decorate(box: _Cell, cell: Cell, *, framed: bool) -> None:
    properties: _Element = box._tc.get_or_add_tcPr()
    borders = _element("tcBorders")
    sides = {"top": cell.open_top, "left": False, "bottom": cell.open_bottom, "right": False}
    for side, is_open in sides.items():
        if is_open or framed:
            borders.append(_element(side, val="nil" if is_open else "single", sz="16"))
    if len(borders):
        properties.append(borders)
    if cell.fill:
        properties.append(_element("shd", val="clear", fill=cell.fill[1:]))
    if not cell.top:
        box.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
