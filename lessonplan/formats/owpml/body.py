"""A document's contents, with an address for everything in it."""

from collections.abc import Sequence

from lessonplan.formats import errors
from lessonplan.formats.owpml.grid import Cell, Grid, cells_around
from lessonplan.formats.owpml.paragraphs import HP, Element
from lessonplan.formats.owpml.styles import Styles

MAX_PARAGRAPHS = 30_000


class Body:
    """An address is a paragraph's number as the file was read; a cell's is that of its first."""

    def __init__(self, header: Element, sections: Sequence[Element]) -> None:
        self.styles = Styles(header)
        self.sections = sections
        self.paragraphs = [p for section in sections for p in section.iter(f"{HP}p")]
        if len(self.paragraphs) > MAX_PARAGRAPHS:
            raise errors.unusable(errors.TOO_LARGE)
        self.grids = {t: Grid(t) for section in sections for t in section.iter(f"{HP}tbl")}
        self._addresses = {paragraph: index for index, paragraph in enumerate(self.paragraphs)}
        self._cells = {cell.element: cell for grid in self.grids.values() for cell in grid.cells}

    def address(self, thing: Element | Cell) -> int:
        return self._addresses[thing.paragraphs[0] if isinstance(thing, Cell) else thing]

    def cell(self, address: int) -> Cell:
        return self._cells[next(cells_around(self.paragraphs[address]))]

    def grid(self, address: int) -> Grid:
        return self.grids[next(self.paragraphs[address].iterancestors(f"{HP}tbl"))]
