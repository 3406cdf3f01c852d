"""Reading paragraphs back as Markdown, with their lists, tables and pictures."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from hwpx import HwpxDocument

from handrail.files import UnusableFile
from lessonplan.engine import blocks
from lessonplan.engine.text import clean
from lessonplan.formats import pictures
from lessonplan.formats.layout import INDENT_MM, TYPED
from lessonplan.formats.owpml.grid import Grid
from lessonplan.formats.owpml.paragraphs import (
    HP,
    Element,
    StyleIds,
    objects_in,
    remove,
    text_of,
    units,
)
from lessonplan.formats.owpml.styles import ParagraphStyle, Styles

_DEPTHS = {units(depth * INDENT_MM): depth for depth in range(blocks.MAX_DEPTH + 1)}


class MarkdownReader:
    def __init__(self, document: HwpxDocument, styles: Styles, *, built_in: bool) -> None:
        """On the built-in form a list item hangs, so a line that only looks like one does not."""
        self.pictures: dict[str, bytes] = {}
        """Those that have been read, by key."""
        self.apart: Collection[Element] = ()
        """The tables that are read by themselves, even inside a cell."""
        self._built_in = built_in
        self._styles = styles
        self._package = document.package
        self._paths = {each.item_id: each.href for each in document.media.images}
        self._keys: dict[str, str] = {}
        self._detached: defaultdict[Element, list[Element]] = defaultdict(list)

    def detach(self, thing: Element) -> None:
        """Hide a table or a picture from the search for labels. It is still read as text."""
        self._detached[next(thing.iterancestors(f"{HP}p"))].append(thing)
        remove(thing)

    def text(self, paragraphs: Iterable[Element]) -> str:
        return clean("\n".join(self._lines(paragraphs)))

    def _lines(self, paragraphs: Iterable[Element]) -> Iterator[str]:
        caption = ""
        for paragraph in paragraphs:
            things = [*objects_in(paragraph), *self._detached.get(paragraph, ())]
            inner = [line for thing in things for line in self._inside(thing)]
            text = text_of(paragraph)
            if (text.strip() or not inner) and not (caption and text == caption):
                yield from (self._line(line, paragraph) for line in clean(text).split("\n"))
            yield from inner
            caption = _caption(things[-1]) if inner else ""

    def _line(self, line: str, paragraph: Element) -> str:
        shape = self._styles.shapes.get(StyleIds.of(paragraph).paragraph, ParagraphStyle())
        is_item = blocks.is_item(line) and not line.lstrip().startswith("*")
        if is_item and shape.indent < 0:
            return "  " * _DEPTHS.get(shape.left, 0) + line
        return line if is_item and not self._built_in else blocks.escape(line)

    def _inside(self, thing: Element) -> Iterator[str]:
        if thing in self.apart:
            return
        if thing.tag == f"{HP}pic" and (key := self._key(thing)):
            yield blocks.markdown([blocks.Picture(key, _caption(thing))])
        elif thing.tag == f"{HP}tbl" and (table := self._table(Grid(thing))):
            yield blocks.markdown([table])
        elif thing.tag == f"{HP}subList":
            yield from self._lines(thing.iterfind(f"{HP}p"))
        else:
            for child in thing:
                yield from self._inside(child)

    def _table(self, grid: Grid) -> blocks.Table | None:
        """None for one that only frames or arranges things. Its cells are read one by one."""
        if not grid.cells or grid.width > blocks.MAX_COLUMNS:
            return None
        arranges = len(grid.cells) == 1 or grid.element.find(f".//{HP}pic") is not None
        if arranges and grid.cells[0].element.get("name") != TYPED:
            return None
        rows = [[""] * grid.width for _ in range(grid.height)]
        for cell in grid.cells:
            rows[cell.rows.start][cell.columns.start] = clean(cell.whole_text(self.apart))
        first = grid.cells[0].element
        headed = first.get("header") == "1" or self._styles.shading(first) is not None
        return blocks.Table(tuple(map(tuple, rows)), headed)

    def _key(self, picture: Element) -> str:
        """Blank for a picture that is missing, or that cannot be read."""
        image = picture.find("{*}img")
        path = "" if image is None else self._paths.get(image.get("binaryItemIDRef", ""), "")
        if path not in self._keys:
            self._keys[path] = ""
            if path and self._package.has_part(path):
                with suppress(UnusableFile):
                    content = pictures.prepare(self._package.read(path))
                    self._keys[path] = pictures.key_of(content)
                    self.pictures[self._keys[path]] = content
        return self._keys[path]


def _caption(thing: Element) -> str:
    """Ours is both the picture's description and the next line. Hancom's names the source file."""
    description = " ".join((thing.findtext(f"{HP}shapeComment") or "").split())
    is_ours = thing.tag == f"{HP}pic" and not description.startswith("그림입니다")
    return description if is_ours else ""
