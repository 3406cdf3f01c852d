"""What a page is made of, in no file format: the HWPX, DOCX and PDF writers all draw these.

Lengths are in millimetres, and type sizes in points. Text is plain, and may hold line breaks.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from math import sqrt
from typing import Literal

from lessonplan.engine import blocks
from lessonplan.engine.text import clean

Role = Literal["cover", "cover_line", "title", "heading", "label", "centred", "prose", "caption"]
Pictures = Mapping[str, bytes]
"""PNG or JPEG files, by their keys."""

SHADING = "#E8ECEB"
HIGHLIGHT = "#FFF4CC"
MARGIN_MM, PAGE_MM = 20, (210, 297)
TEXT_WIDTH_MM = PAGE_MM[0] - 2 * MARGIN_MM
PADDING_MM = 1.4
INDENT_MM = 4
MISSING_PICTURE = "(그림 없음)"
TYPED = "typed"
"""The name of a table that is part of a text."""
_PIXELS_TO_A_MM = 150 / 25.4
_MAX_PICTURE_HEIGHT_MM = 80


@dataclass(frozen=True)
class Style:
    size: float
    centred: bool = False
    bold: bool = False
    before: float = 0
    after: float = 0


STYLES: dict[Role, Style] = {
    "cover": Style(26, centred=True, bold=True, before=4, after=4),
    "cover_line": Style(15, centred=True, before=2, after=2),
    "title": Style(17, centred=True, bold=True, after=2.5),
    "heading": Style(11, bold=True, before=3.2, after=1),
    "label": Style(9.5, centred=True, bold=True),
    "centred": Style(9.5, centred=True),
    "prose": Style(9.5),
    "caption": Style(8.5, centred=True, after=1),
}


@dataclass(frozen=True)
class Text:
    """A heading or a title stays on the page of what follows it."""

    text: str
    role: Role = "prose"
    marker: str = ""
    """A list item's number or bullet, which hangs before its text."""
    depth: int = 0
    """How many times it is indented by `INDENT_MM`."""
    space_before: float = 0
    new_page: bool = False

    @property
    def line(self) -> str:
        return f"{self.marker} {self.text}" if self.marker else self.text

    @property
    def hanging(self) -> float:
        """About how wide the marker and its space are."""
        letters = sum(0.5 if letter.isascii() or letter in "•·" else 1 for letter in self.marker)
        return (letters + 0.4) * STYLES[self.role].size * 25.4 / 72 if self.marker else 0


@dataclass(frozen=True)
class Image:
    """It is centred on a line of its own. Its caption follows as a `Text`."""

    content: bytes
    description: str = ""

    def size(self, room: float) -> tuple[float, float]:
        """Its width and height, where there is that much room across."""
        import PIL.Image

        width, height = PIL.Image.open(BytesIO(self.content)).size
        scale = min(1 / _PIXELS_TO_A_MM, room / width, _MAX_PICTURE_HEIGHT_MM / height)
        return width * scale, height * scale


@dataclass(frozen=True)
class Cell:
    blocks: Sequence["Block"]
    rows: int = 1
    columns: int = 1
    fill: str | None = None
    top: bool = False
    """Its content starts at the top, and is not centred between top and bottom."""
    min_height: float = 0
    open_top: bool = False
    open_bottom: bool = False
    """No rule is drawn on that side, as between two turns of one activity."""


@dataclass
class Table:
    widths: Sequence[float]
    """In proportion to one another."""
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    """By the row and column where each starts."""
    height: int = 0
    headed: bool = False
    """Its first row is repeated on each page."""
    share: float = 1
    """How much it takes of the room across."""
    align: Literal["center", "right"] = "center"
    framed: bool = False
    """Its rules are heavy, as round a board plan."""
    name: str = ""
    """It is not printed. Importing knows the table by it."""

    def add(self, *cells: Cell | None) -> None:
        """Add a row. None stands under a cell that reaches down from above."""
        column = 0
        for cell in cells:
            if cell:
                self.cells[self.height, column] = cell
            column += cell.columns if cell else 1
        self.height += 1

    def column_widths(self, room: float) -> list[float]:
        return [room * self.share * width / sum(self.widths) for width in self.widths]


Block = Text | Image | Table


def label(text: str, *, rows: int = 1, columns: int = 1) -> Cell:
    return Cell([Text(text, "label")], rows, columns, fill=SHADING)


def centred(text: str, *, rows: int = 1, columns: int = 1) -> Cell:
    return Cell([Text(text, "centred")], rows, columns)


def headed(columns: Mapping[str, float], name: str = "") -> Table:
    """A table with a header row, from its columns' names and widths."""
    table = Table(list(columns.values()), headed=True, name=name)
    table.add(*map(label, columns))
    return table


def from_markdown(text: str, pictures: Pictures) -> list[Block]:
    return [made for block in blocks.parse(clean(text)) for made in _laid_out(block, pictures)]


def _laid_out(block: blocks.Block, pictures: Pictures) -> Iterator[Block]:
    match block:
        case blocks.Paragraph(text):
            yield Text(text)
        case blocks.Item(marker, text, depth):
            yield Text(text, marker=marker, depth=depth)
        case blocks.Picture(key, caption):
            yield Image(pictures[key], caption) if key in pictures else Text(MISSING_PICTURE)
            if caption:
                yield Text(caption, "caption")
        case blocks.Table():
            yield _typed_table(block)


def _typed_table(typed: blocks.Table) -> Table:
    """Longer text gets a wider column, and an empty column is wide enough to write in."""
    longest = [
        max(map(len, column)) if any(column[typed.headed :]) else 16
        for column in zip(*typed.rows, strict=True)
    ]
    widths = [sqrt(min(max(length, 4), 60)) for length in longest]
    table = Table(widths, headed=typed.headed, name=TYPED)
    for index, row in enumerate(typed.rows):
        cells = (
            Cell([Text(text, "centred" if length <= 16 else "prose")])
            for text, length in zip(row, longest, strict=True)
        )
        table.add(*(map(label, row) if typed.headed and index == 0 else cells))
    return table
