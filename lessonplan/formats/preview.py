"""An HWPX file drawn as HTML, from its own XML: its text, tables, merges, shading and pictures.

Pages are not cut: the program that opens the file decides where they break.
"""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from itertools import pairwise

from lxml import etree

from lessonplan.formats.archive import parts_of
from lessonplan.formats.forms.labels import meaning
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.paragraphs import HP, Element, number, piece_text
from lessonplan.formats.owpml.styles import (
    SIDES,
    Border,
    CharacterStyle,
    Fill,
    ParagraphStyle,
    Styles,
)

_A4 = 59528
_PICTURES = {b"\x89PNG": "png", b"\xff\xd8": "jpeg", b"GIF8": "gif", b"BM": "bmp"}
_ALIGN = {"CENTER": "center", "RIGHT": "right", "DISTRIBUTE": "center"}
_VERTICAL = {"TOP": "top", "BOTTOM": "bottom"}


@dataclass(frozen=True)
class Drawing:
    """HTML and its CSS, kept apart because the site allows no inline style."""

    html: str
    css: str
    spare: Mapping[int, str]
    """The cells that can be pointed at, by address, with their text."""


@dataclass(frozen=True)
class Pointing:
    """Gives a button to each cell that is not yet a place. It submits the cell's address."""

    form: str
    label: str
    tables: Mapping[int, range]
    """The rows that are left out, by the address of a cell in their table."""


def draw(
    content: bytes,
    scope: str,
    marks: Mapping[int, str] | None = None,
    pointing: Pointing | None = None,
) -> Drawing:
    """`scope` starts each class name, and `marks` tags the paragraphs at some addresses."""
    renderer = _Renderer(parts_of(content), scope, marks or {}, pointing)
    html = "".join(map(renderer.sheet, renderer.sections))
    styles = "".join(f".{name}{{{css}}}\n" for css, name in renderer.classes.items())
    return Drawing(html, styles, renderer.spare)


class _Renderer:
    def __init__(
        self,
        parts: dict[str, bytes],
        scope: str,
        marks: Mapping[int, str],
        pointing: Pointing | None,
    ) -> None:
        def xml(name: str) -> Element:
            return etree.fromstring(parts[name], etree.XMLParser(resolve_entities=False))

        manifest = xml("Contents/content.hpf")
        paths = {item.get("id"): item.get("href", "") for item in manifest.iter("{*}item")}
        spine = [paths.get(item.get("idref"), "") for item in manifest.iter("{*}itemref")]
        names = [name for name in spine if name in parts and re.search(r"section\d+\.xml$", name)]
        self.sections = [xml(name) for name in names]
        self.styles = Styles(xml("Contents/header.xml"))
        self.pictures = {key: parts.get(path, b"") for key, path in paths.items()}
        paragraphs = [p for section in self.sections for p in section.iter(f"{HP}p")]
        self.marks = {p: marks[address] for address, p in enumerate(paragraphs) if address in marks}
        self.addresses = {paragraph: address for address, paragraph in enumerate(paragraphs)}
        self.pointing = pointing
        self.spare: dict[int, str] = {}
        self.scope = scope
        self.classes: dict[str, str] = {}
        self.page_width = _A4

    def styled(self, css: str) -> str:
        return self.classes.setdefault(css, f"{self.scope}-{len(self.classes)}")

    def length(self, units: float) -> str:
        return f"{100 * units / self.page_width:.3f}cqw"

    def sheet(self, section: Element) -> str:
        page = section.find(f".//{HP}pagePr")
        turned = page is not None and page.get("landscape") == "NARROWLY"
        self.page_width = number(page, "height" if turned else "width") or _A4
        margin = section.find(f".//{HP}pagePr/{HP}margin")
        top, right, bottom, left = (number(margin, side) for side in SIDES)
        edges = (top + number(margin, "header"), right, bottom + number(margin, "footer"), left)
        padding = self.styled(f"padding:{' '.join(map(self.length, edges))}")
        return (
            f'<div class="hwpx-sheet"><div class="{padding}">{self.paragraphs(section)}</div></div>'
        )

    def paragraphs(self, holder: Element) -> str:
        return "".join(map(self.paragraph, holder.iterfind(f"{HP}p")))

    def paragraph(self, paragraph: Element) -> str:
        shape = self.styles.shapes.get(paragraph.get("paraPrIDRef", ""), ParagraphStyle())
        runs = paragraph.findall(f"{HP}run")
        size = max((self.letters(run).size for run in runs), default=1000)
        hanging = max(0, -shape.indent)
        margins = " ".join(map(self.length, (shape.before, 0, shape.after, shape.left + hanging)))
        css = (
            f"text-align:{_ALIGN.get(shape.align, 'left')};line-height:{shape.line_percent / 100};"
            f"font-size:{self.length(size)};margin:{margins};text-indent:{self.length(shape.indent)}"
        )
        css += ";break-before:page" * (paragraph.get("pageBreak") == "1")
        mark = f"<mark>{escape(self.marks[paragraph])}</mark>" if paragraph in self.marks else ""
        inside = mark + "".join(self.thing(run, thing) for run in runs for thing in run)
        return f'<div class="{self.styled(css)}">{inside or "<br>"}</div>'

    def letters(self, run: Element) -> CharacterStyle:
        return self.styles.letters.get(run.get("charPrIDRef", ""), CharacterStyle())

    def thing(self, run: Element, thing: Element) -> str:
        if thing.tag == f"{HP}t":
            return self.text(piece_text(thing), self.letters(run))
        if thing.tag == f"{HP}tbl":
            return self.table(Grid(thing))
        if thing.tag == f"{HP}pic":
            return self.picture(thing)
        return "".join(map(self.paragraphs, thing.iterfind(f"{HP}drawText/{HP}subList")))

    def text(self, text: str, letters: CharacterStyle) -> str:
        if not text:
            return ""
        css = f"font-size:{self.length(letters.size)};color:{letters.colour}"
        css += ";font-weight:700" * letters.bold + ";font-style:italic" * letters.italic
        css += ";text-decoration:underline" * letters.underline
        css += ";font-family:var(--hwpx-serif)" * letters.serif
        return f'<span class="{self.styled(css)}">{escape(text)}</span>'

    def picture(self, picture: Element) -> str:
        image = picture.find("{*}img")
        data = b"" if image is None else self.pictures.get(image.get("binaryItemIDRef"), b"")
        kind = next((kind for start, kind in _PICTURES.items() if data.startswith(start)), None)
        if kind is None:
            return ""
        width = self.styled(f"width:{self.length(number(picture.find(f'{HP}sz'), 'width'))}")
        source = f"data:image/{kind};base64,{b64encode(data).decode()}"
        return f'<img alt="" class="{width}" src="{source}">'

    def table(self, grid: Grid) -> str:
        widths = _column_widths(grid)
        columns = "".join(f'<col class="{self.styled(f"width:{self.length(w)}")}">' for w in widths)
        rows = [""] * grid.height
        buttons = self.buttons(grid, self.pointing) if self.pointing else {}
        for cell in grid.cells:
            rows[cell.rows.start] += self.cell(cell, buttons.get(cell, ""))
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        holder = next(grid.element.iterancestors(f"{HP}p"))
        shape = self.styles.shapes.get(holder.get("paraPrIDRef", ""), ParagraphStyle())
        margins = {"RIGHT": "auto 0", "CENTER": "auto"}.get(shape.align, "0")
        width = self.styled(f"width:{self.length(sum(widths))};margin-inline:{margins}")
        caption = "".join(map(self.paragraphs, grid.element.iterfind(f"{HP}caption/{HP}subList")))
        return f'{caption}<table class="{width}"><colgroup>{columns}</colgroup>{body}</table>'

    def buttons(self, grid: Grid, pointing: Pointing) -> dict[Cell, str]:
        addresses = {cell: self.addresses[cell.paragraphs[0]] for cell in grid.cells}
        mapped = {row for at in addresses.values() for row in pointing.tables.get(at, ())}
        buttons = {}
        for cell, address in addresses.items():
            is_place = any(paragraph in self.marks for paragraph in cell.element.iter(f"{HP}p"))
            is_place = is_place or meaning(cell.text) is not None
            if not (is_place or cell.holds_table or cell.rows.start in mapped):
                self.spare[address] = " ".join(cell.text.split())
                name = escape(pointing.label)
                buttons[cell] = (
                    f'<button class="point" form="{pointing.form}" name="point" value="{address}" '
                    f'aria-label="{name}" title="{name}">+</button>'
                )
        return buttons

    def cell(self, cell: Cell, button: str) -> str:
        fill = self.styles.fills.get(cell.element.get("borderFillIDRef", ""), Fill())
        inside = cell.element.findall(f"{HP}subList")[0]
        borders = zip(SIDES, fill.borders, strict=True)
        css = "".join(f"border-{side}:{_line(border)};" for side, border in borders if border)
        css += f"vertical-align:{_VERTICAL.get(inside.get('vertAlign', ''), 'middle')};"
        css += f"background:{fill.colour or 'none'};"
        css += f"height:{self.length(cell.height)}" * (len(cell.rows) == 1)
        spans = f'rowspan="{len(cell.rows)}" colspan="{len(cell.columns)}"'
        return f'<td {spans} class="{self.styled(css)}">{button}{self.paragraphs(inside)}</td>'


def _line(border: Border) -> str:
    kind = next((k for k in ("dotted", "dashed") if k[:3].upper() in border.kind), "solid")
    return f"{max(1, round(border.millimetres * 3.8))}px {kind} {border.colour}"


def _column_widths(grid: Grid) -> list[int]:
    """Only cells have widths, so each edge is found from the cells that end at it."""
    edges = {0: 0}
    for cell in sorted(grid.cells, key=lambda cell: cell.columns.start):
        if cell.columns.start in edges:
            edges.setdefault(cell.columns.stop, edges[cell.columns.start] + cell.width)
    known = [edges[max(e for e in edges if e <= column)] for column in range(grid.width + 1)]
    return [max(0, right - left) for left, right in pairwise(known)]
