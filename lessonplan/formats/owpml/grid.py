"""A table as a grid of cells. It is read once, so a change of shape needs a new `Grid`."""

from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import product

from lessonplan.formats import errors
from lessonplan.formats.owpml.paragraphs import (
    HP,
    Element,
    StyleIds,
    new_paragraphs,
    number,
    objects_in,
    remove,
    splice,
    text_of,
)

MAX_POSITIONS = 50_000
_MIN_ROW_HEIGHT = 5000


@dataclass(frozen=True, eq=False)
class Cell:
    element: Element
    rows: range
    columns: range

    @classmethod
    def of(cls, element: Element) -> "Cell":
        address, span = element.find(f"{HP}cellAddr"), element.find(f"{HP}cellSpan")
        row, column = number(address, "rowAddr"), number(address, "colAddr")
        return cls(
            element,
            range(row, row + max(1, number(span, "rowSpan"))),
            range(column, column + max(1, number(span, "colSpan"))),
        )

    @property
    def paragraphs(self) -> list[Element]:
        return self.element.findall(f"{HP}subList/{HP}p")

    @property
    def text(self) -> str:
        return "\n".join(text_of(paragraph) for paragraph in self.paragraphs).strip()

    @property
    def style(self) -> StyleIds:
        paragraphs = self.paragraphs
        return StyleIds.of(next((p for p in paragraphs if text_of(p).strip()), paragraphs[0]))

    @property
    def width(self) -> int:
        return number(self.element.find(f"{HP}cellSz"), "width")

    @property
    def height(self) -> int:
        return number(self.element.find(f"{HP}cellSz"), "height")

    @property
    def holds_table(self) -> bool:
        return self.element.find(f".//{HP}tbl") is not None

    @property
    def objects(self) -> list[Element]:
        """Its inner tables, pictures and shapes."""
        return [thing for paragraph in self.paragraphs for thing in objects_in(paragraph)]

    def whole_text(self, but: Collection[Element] = ()) -> str:
        """With the text of its boxes and inner tables, each where it stands."""
        return "\n".join(_lines(self.paragraphs, but)).strip()

    def set(self, child: str, name: str, value: object) -> None:
        if (found := self.element.find(HP + child)) is not None:
            found.set(name, str(value))

    def write(self, text: str, style: StyleIds | None = None) -> None:
        """Replace the text. Pictures and inner tables stay."""
        old = self.paragraphs
        for made in new_paragraphs(text, style or self.style):
            old[0].addprevious(made)
        for paragraph in old:
            if next(objects_in(paragraph), None) is None:
                remove(paragraph)
            elif words := text_of(paragraph):
                splice(paragraph, 0, len(words), "")


class Grid:
    def __init__(self, element: Element) -> None:
        self.element = element
        self.lines = element.findall(f"{HP}tr")
        self.cells = [Cell.of(cell) for cell in element.iterfind(f"{HP}tr/{HP}tc")]
        self.height = len(self.lines)
        self.width = max((cell.columns.stop for cell in self.cells), default=0)
        if any(
            not cell.paragraphs
            or min(cell.rows.start, cell.columns.start) < 0
            or cell.rows.stop > self.height
            for cell in self.cells
        ):
            raise errors.unusable(errors.DAMAGED)
        if self.width * self.height > MAX_POSITIONS:
            raise errors.unusable(errors.TOO_LARGE)
        self._at: dict[tuple[int, int], Cell] = {}
        for cell in self.cells:
            for position in product(cell.rows, cell.columns):
                if self._at.setdefault(position, cell) is not cell and cell.text:
                    raise errors.unusable(errors.DAMAGED)

    def at(self, row: int, column: int) -> Cell | None:
        """The cell that covers a position."""
        return self._at.get((row, column))

    def across(self, row: int) -> list[Cell]:
        """Every cell that covers some of a row, from the left."""
        cells = (self.at(row, column) for column in range(self.width))
        return list(dict.fromkeys(cell for cell in cells if cell))

    def within(self, rows: range) -> list[Cell]:
        return list(dict.fromkeys(cell for row in rows for cell in self.across(row)))

    def right_of(self, cell: Cell) -> Cell | None:
        return self.at(cell.rows.start, cell.columns.stop)

    def below(self, cell: Cell) -> Cell | None:
        return self.at(cell.rows.stop, cell.columns.start)

    def merge(self, rows: range, columns: range) -> None:
        """Join unmerged cells into their first, and drop the others' text."""
        first, *covered = (self._at[position] for position in product(rows, columns))
        first.set("cellSz", "width", sum(self._at[rows.start, c].width for c in columns))
        first.set("cellSz", "height", sum(self._at[r, columns.start].height for r in rows))
        first.set("cellSpan", "rowSpan", len(rows))
        first.set("cellSpan", "colSpan", len(columns))
        for cell in covered:
            remove(cell.element)

    def repeat(self, rows: range, times: int, stretch: Collection[Cell] = ()) -> "Grid":
        """Add blank copies of `rows` under them.

        A cell in `stretch`, or one that reaches outside the rows, grows over the copies instead.
        Tall rows share their height with their copies.
        """
        added = len(rows) * times
        copied = set()
        for cell in self.cells:
            if cell.rows.start >= rows.stop:
                cell.set("cellAddr", "rowAddr", cell.rows.start + added)
            elif cell.rows.stop <= rows.start:
                continue
            elif cell in stretch or cell.rows.start < rows.start or cell.rows.stop > rows.stop:
                cell.set("cellSpan", "rowSpan", len(cell.rows) + added)
            else:
                share = max(cell.height // (times + 1), _MIN_ROW_HEIGHT * len(cell.rows))
                cell.set("cellSz", "height", min(cell.height, share))
                copied.add(cell.element)
        for copy in range(times, 0, -1):
            for row in reversed(rows):
                line = self.lines[row].makeelement(f"{HP}tr")
                originals = (cell for cell in self.lines[row] if cell in copied)
                line.extend(_blank_copy(cell, row + copy * len(rows)) for cell in originals)
                self.lines[rows.stop - 1].addnext(line)
        self.element.set("rowCnt", str(self.height + added))
        return Grid(self.element)

    def let_cross_pages(self) -> None:
        """Let the table break across pages. An inline table is cut off at the end of its page."""
        for table in (self.element, *self.element.iterancestors(f"{HP}tbl")):
            table.set("pageBreak", "CELL")
            table.set("noAdjust", "0")
            if table.getparent() is not None and (position := table.find(f"{HP}pos")) is not None:
                position.attrib.update({"treatAsChar": "0", "flowWithText": "1"})

    def repeat_header(self, rows: range) -> None:
        self.element.set("repeatHeader", "1")
        for cell in self.within(rows):
            cell.element.set("header", "1")


def _blank_copy(element: Element, row: int) -> Element:
    cell = Cell.of(deepcopy(element))
    for thing in cell.objects:
        remove(thing)
    cell.write("")
    cell.set("cellAddr", "rowAddr", row)
    return cell.element


def _lines(paragraphs: Iterable[Element], but: Collection[Element]) -> Iterator[str]:
    for paragraph in paragraphs:
        inner = [line for thing in objects_in(paragraph) for line in _lines_in(thing, but)]
        if text_of(paragraph).strip() or not inner:
            yield text_of(paragraph)
        yield from inner


def _lines_in(thing: Element, but: Collection[Element]) -> Iterator[str]:
    """A table gives a line for each row, and a shape its paragraphs."""
    if thing in but:
        return
    if thing.tag == f"{HP}subList":
        yield from _lines(thing.iterfind(f"{HP}p"), but)
    elif thing.tag == f"{HP}tr":
        texts = ("\n".join(_lines_in(cell, but)).strip() for cell in thing)
        yield from filter(None, [" / ".join(filter(None, texts))])
    else:
        for child in thing:
            yield from _lines_in(child, but)


def cells_around(element: Element) -> Iterator[Element]:
    """The cells that hold an element, from the inside out."""
    return element.iterancestors(f"{HP}tc")
