"""Drawing laid-out text, pictures and tables as the paragraphs of an HWPX document."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import cast

from hwpx import HwpxDocument
from lxml import etree

from lessonplan.engine.text import clean
from lessonplan.formats import layout
from lessonplan.formats.layout import INDENT_MM, PADDING_MM, STYLES, Block, Image, Table, Text
from lessonplan.formats.owpml.grid import Cell, Grid, cells_around
from lessonplan.formats.owpml.heights import ease_page_breaks, fit_rows, reserve_line
from lessonplan.formats.owpml.paragraphs import (
    HP,
    Element,
    StyleIds,
    forget_layout,
    new_paragraphs,
    number,
    remove,
    units,
)
from lessonplan.formats.owpml.styles import SIDES, Styles

NEXT_TURN = "turn"
"""The name of a cell that holds a further turn of the activity above."""

_FONT = "함초롬돋움"
_ROW_HEIGHT = 2000
_SHORT = 18_000  # a quarter of a page


class Drawer:
    def __init__(
        self, document: HwpxDocument, styles: Styles, pictures: layout.Pictures | None = None
    ) -> None:
        self.document, self.styles, self.pictures = document, styles, pictures or {}
        self._style = cache(self._new_style)
        self._fill = cache(self._new_fill)
        self._stored = cache(self._store)

    def paragraphs(
        self,
        blocks: Iterable[Block],
        room: float,
        like: StyleIds | None = None,
        *,
        in_cell: bool = False,
    ) -> list[Element]:
        """Paragraphs to put where there are `room` mm across. `like` is a school form's style."""
        made: list[Element] = []
        above: Block | None = None
        for block in blocks:
            match block:
                case Text():
                    made += self._text(block, like)
                case Image():
                    made.append(self._image(block, room, like))
                case Table():
                    made.append(self._table(block, room, like, in_cell=in_cell))
                    if isinstance(above, Text) and above.role == "heading" and not above.new_page:
                        flush = replace(above, space_before=-STYLES["heading"].before)
                        _as_caption(self._text(flush, like), made[-1])
                        del made[-2 - above.text.count("\n") : -1]
                    if not in_cell and like is None:
                        reserve_line(made[-1], units(room), self.styles)
            above = block
        return made

    def write(self, cell: Cell, blocks: Iterable[Block], like: StyleIds | None = None) -> None:
        """Replace a cell's text. The pictures and tables that it had stay."""
        cell.write("", like)
        blank = cell.paragraphs[0]
        if made := self.paragraphs(blocks, _room_in(cell), like, in_cell=True):
            for paragraph in made:
                blank.addprevious(paragraph)
            remove(blank)

    def write_markdown(self, cell: Cell, text: str, like: StyleIds) -> None:
        self.write(cell, layout.from_markdown(text, self.pictures), like)

    def add_after(self, paragraph: Element, text: str, like: StyleIds) -> None:
        """Add some Markdown under a paragraph, which may be in a cell."""
        cell = next(cells_around(paragraph), None)
        room = _text_width(paragraph) if cell is None else _room_in(Cell.of(cell))
        blocks = layout.from_markdown(text, self.pictures)
        for made in reversed(self.paragraphs(blocks, room, like, in_cell=cell is not None)):
            paragraph.addnext(made)

    def _text(self, text: Text, like: StyleIds | None) -> list[Element]:
        blank = replace(text, text="", new_page=False)
        made = new_paragraphs(text.line, self._style(blank, like))
        for further in made[1:] if text.space_before else ():
            further.set("paraPrIDRef", self._style(replace(blank, space_before=0), like).paragraph)
        made[0].set("pageBreak", str(int(text.new_page)))
        return made

    def _new_style(self, text: Text, like: StyleIds | None, align: str = "") -> StyleIds:
        if like and text == Text("") and not align:
            return like
        style = STYLES[text.role]
        margins = {
            "prev": units(style.before + text.space_before),
            "next": units(style.after),
            "left": units(text.depth * INDENT_MM),
            "intent": -units(text.hanging),
        }
        shape = self.document.parts.headers[0].ensure_paragraph_format(
            base_para_pr_id=like.paragraph if like else 0,
            alignment=align or ("CENTER" if style.centred else "LEFT"),
            line_spacing_percent=100 if align else None if like else 140,
            margins=margins,
            break_setting={"keep_with_next": text.role in ("title", "heading")},
        )
        letters = (
            like.letters
            if like
            else self.document.styles.ensure_run(bold=style.bold, size=style.size, font=_FONT)
        )
        self.styles.reread()
        return StyleIds(shape, letters)

    def _new_fill(self, colour: str | None, framed: bool) -> str:
        made = self.document.styles.ensure_border_fill(
            border_color="#555555",
            border_width="0.7 mm" if framed else "0.12 mm",
            fill_color=colour,
        )
        self.styles.reread()
        return made

    def _store(self, picture: bytes) -> str:
        kind = "png" if picture.startswith(b"\x89PNG") else "jpg"
        return str(self.document.media.add_image(picture, kind))

    def _holder(self, thing: Element, style: StyleIds) -> Element:
        """A paragraph for what the library has just put at the end of the document."""
        remove(next(thing.iterancestors(f"{HP}p")))
        (paragraph,) = new_paragraphs("", style)
        paragraph[0].insert(0, thing)
        return paragraph

    def _image(self, image: Image, room: float, like: StyleIds | None) -> Element:
        width, height = image.size(room)
        made = self.document.add_paragraph("", include_run=False).add_picture(
            self._stored(image.content), width=units(width), height=units(height)
        )
        picture = cast(Element, made.element)
        for old in picture.findall(f"{HP}shapeComment"):
            remove(old)
        if image.description:
            etree.SubElement(picture, f"{HP}shapeComment").text = clean(image.description)
        return self._holder(picture, self._style(Text("", space_before=1), like, "CENTER"))

    def _table(self, table: Table, room: float, like: StyleIds | None, *, in_cell: bool) -> Element:
        made = self.document.add_table(
            table.height,
            len(table.widths),
            width=units(room * table.share),
            height=table.height * _ROW_HEIGHT,
            border_fill_id_ref=self._fill(None, table.framed),
        )
        made.set_column_widths(table.widths)
        element = cast(Element, made.element)
        element.findall(f"{HP}inMargin")[0].attrib.update(
            dict.fromkeys(SIDES, str(units(PADDING_MM)))
        )
        element.findall(f"{HP}outMargin")[0].set("bottom", str(units(PADDING_MM if in_cell else 3)))
        holder = self._holder(element, self._style(Text(""), like, table.align.upper()))
        grid = Grid(element)
        for (row, column), cell in table.cells.items():
            grid.merge(range(row, row + cell.rows), range(column, column + cell.columns))
        for place in Grid(element).cells:
            cell = table.cells[place.rows.start, place.columns.start]
            self._cell(place, cell, like, framed=table.framed)
        grid = Grid(element)
        grid.cells[0].element.set("name", table.name)
        if table.headed:
            grid.repeat_header(range(1))
        kept_whole = _SHORT * (2 if table.framed else 1)
        # An inline table moves to the next page whole, and the heading above it goes too.
        if not in_cell and table.share == 1 and fit_rows(grid, self.styles) > kept_whole:
            grid.let_cross_pages()
            if table.name != layout.TYPED:
                grid = ease_page_breaks(grid, self.styles)
        fit_rows(grid, self.styles)
        return holder

    def _cell(self, place: Cell, cell: layout.Cell, like: StyleIds | None, *, framed: bool) -> None:
        self.write(place, cell.blocks or [Text("")], like)
        for paragraph in place.paragraphs:
            forget_layout(paragraph)
        place.element.set("borderFillIDRef", self._fill(cell.fill, framed))
        place.set("cellSz", "height", max(place.height, units(cell.min_height)))
        if cell.top:
            place.set("subList", "vertAlign", "TOP")
        if cell.open_top:
            place.element.set("name", NEXT_TURN)
            self.styles.open_side(place.element, "top")
        if cell.open_bottom:
            self.styles.open_side(place.element, "bottom")


def _as_caption(heading: list[Element], holder: Element) -> None:
    """Not every reader keeps a paragraph with the next, but a caption stays with its table."""
    (table,) = holder.findall(f"{HP}run/{HP}tbl")
    width = str(number(table.find(f"{HP}sz"), "width"))
    caption = etree.Element(
        f"{HP}caption", side="TOP", fullSz="0", width=width, gap=str(units(3)), lastWidth=width
    )
    inside = table.findall(f"{HP}tr/{HP}tc/{HP}subList")[0]
    etree.SubElement(caption, f"{HP}subList", dict(inside.attrib), vertAlign="TOP").extend(heading)
    (margin,) = table.findall(f"{HP}outMargin")
    margin.set("top", str(units(STYLES["heading"].before)))
    margin.addnext(caption)


def _room_in(cell: Cell) -> float:
    return max(cell.width / units(1) - 2 * PADDING_MM - 1, 5)


def _text_width(paragraph: Element) -> float:
    page = paragraph.getroottree().find(f".//{HP}pagePr")
    if page is None:
        return layout.TEXT_WIDTH_MM
    width = number(page, "height" if page.get("landscape") == "NARROWLY" else "width")
    margins = sum(number(page.find(f"{HP}margin"), side) for side in ("left", "right"))
    return max((width - margins) / units(1), 5)
