"""Making rows tall enough for their text. Some readers trust a stored height, and clip."""

import re
from itertools import pairwise
from math import ceil
from unicodedata import east_asian_width

from lxml import etree

from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.paragraphs import HP, Element, StyleIds, number, remove, text_of
from lessonplan.formats.owpml.styles import CharacterStyle, ParagraphStyle, Styles

CONTINUED = "continued"
"""The name of a cell that holds the rest of the text of the one above."""

_TALL = 28_000  # two fifths of a page
_ROWS_THAT_BREAK = 4
_WHOLE_LINE = 0x60000  # both the first and the last segment of its line


def fit_rows(grid: Grid, styles: Styles) -> int:
    """Raise each row that its new text has outgrown, and return the table's height."""
    heights = [0] * grid.height
    for cell in sorted(grid.cells, key=lambda cell: len(cell.rows)):
        needed = cell.height if len(cell.rows) == 1 else 0
        if any(paragraph.find(f"{HP}linesegarray") is None for paragraph in cell.paragraphs):
            needed = max(needed, _text_height(grid, cell, styles))
        heights[cell.rows.start] += max(0, needed - sum(heights[row] for row in cell.rows))
    for cell in grid.cells:
        if (height := sum(heights[row] for row in cell.rows)) > cell.height or len(cell.rows) > 1:
            cell.set("cellSz", "height", height)
    if (size := grid.element.find(f"{HP}sz")) is not None:
        size.set("height", str(sum(heights)))
    return sum(heights)


def reserve_line(holder: Element, width: int, styles: Styles) -> None:
    """Store the height of the line that an inline table stands in, with its caption and margins.

    Otherwise rhwp counts only the rows towards the page, and draws what follows past its foot.
    """
    for table in _inline_objects(holder):
        margin = table.find(f"{HP}outMargin")
        height = number(table.find(f"{HP}sz"), "height")
        height += number(margin, "top") + number(margin, "bottom")
        if (caption := table.find(f"{HP}caption")) is not None:
            height += number(caption, "gap")
            height += sum(_paragraph_height(p, width, styles) for p in caption.iter(f"{HP}p"))
        line = {
            "textpos": 0,
            "vertpos": 1,  # 0 would say that it starts a page.
            "vertsize": height,
            "textheight": height,
            "baseline": height * 85 // 100,
            "spacing": 400,
            "horzpos": 0,
            "horzsize": width,
            "flags": _WHOLE_LINE,
        }
        lines = etree.SubElement(holder, f"{HP}linesegarray")
        etree.SubElement(lines, f"{HP}lineseg", {name: str(value) for name, value in line.items()})


def ease_page_breaks(grid: Grid, styles: Styles) -> Grid:
    """Continue long rows in further ones, where a reader would draw them past the page's foot.

    rhwp does so with a very tall row, and with two or three tall rows that a merged cell ties
    together. No rule is drawn between a row and its continuation.
    """
    row = 0
    while row < grid.height:
        own = (cell for cell in grid.across(row) if len(cell.rows) == 1)
        if any(_can_be_halved(c) and _text_height(grid, c, styles) > _TALL for c in own):
            grid = _continue_row(grid, row, styles)
        else:
            row += 1
    for block in reversed(_blocks(grid)):
        while 1 < len(block) < _ROWS_THAT_BREAK:
            heights = {row: _row_text_height(grid, row, styles) for row in block}
            merged = [_text_height(grid, c, styles) for c in grid.within(block) if len(c.rows) > 1]
            if max([sum(heights.values()), *merged]) < _TALL:
                break
            grid = _continue_row(grid, max(heights, key=heights.__getitem__), styles)
            block = range(block.start, block.stop + 1)
    return grid


def _blocks(grid: Grid) -> list[range]:
    """The runs of rows that merged cells tie together."""
    tied = {row for cell in grid.cells for row in cell.rows[1:]}
    edges = [row for row in range(grid.height + 1) if row not in tied]
    return [range(start, stop) for start, stop in pairwise(edges)]


def _row_text_height(grid: Grid, row: int, styles: Styles) -> int:
    own = (cell for cell in grid.across(row) if len(cell.rows) == 1)
    return max((_text_height(grid, cell, styles) for cell in own), default=0)


def _can_be_halved(cell: Cell) -> bool:
    return len(cell.paragraphs) > 4


def _continue_row(grid: Grid, row: int, styles: Styles) -> Grid:
    grid = grid.repeat(range(row, row + 1), 1)
    for cell in grid.across(row):
        if len(cell.rows) > 1 or (rest := grid.below(cell)) is None:
            continue
        rest.element.set("name", CONTINUED)
        rest.set("cellSz", "height", 0)
        styles.open_side(cell.element, "bottom")
        styles.open_side(rest.element, "top")
        paragraphs, blank = cell.paragraphs, rest.paragraphs[0]
        if _can_be_halved(cell):
            half = len(paragraphs) // 2
            half += paragraphs[half - 1].find(f"{HP}run/{HP}pic") is not None  # for its caption
            for paragraph in paragraphs[half:]:
                blank.addprevious(paragraph)
            remove(blank)
    return grid


def _text_height(grid: Grid, cell: Cell, styles: Styles) -> int:
    own = cell.element.get("hasMargin") == "1"
    margin = cell.element.find(f"{HP}cellMargin") if own else grid.element.find(f"{HP}inMargin")
    width = cell.width - number(margin, "left") - number(margin, "right")
    text = sum(_paragraph_height(paragraph, width, styles) for paragraph in cell.paragraphs)
    return text + number(margin, "top") + number(margin, "bottom")


def _paragraph_height(paragraph: Element, width: int, styles: Styles) -> int:
    style = StyleIds.of(paragraph)
    shape = styles.shapes.get(style.paragraph, ParagraphStyle())
    size = max(100, styles.letters.get(style.letters, CharacterStyle()).size)
    count = _count_lines(text_of(paragraph), (width - shape.left - abs(shape.indent)) / size)
    text = count * size * max(100, shape.line_percent) // 100
    things = sum(number(thing.find(f"{HP}sz"), "height") for thing in _inline_objects(paragraph))
    return max(text, things) + shape.before + shape.after


def _inline_objects(paragraph: Element) -> list[Element]:
    return paragraph.findall(f"{HP}run/*/{HP}pos[@treatAsChar='1']/..")


def _count_lines(text: str, room: float) -> int:
    """An estimate, without the font, for lines that are `room` Hangul letters wide."""
    room, count = max(room, 1), 0
    for line in text.split("\n"):
        count, used = count + 1, 0.0
        for word in re.findall(r"\S+|\s", line.replace("\t", " " * 8).rstrip()):
            width = sum(1 if east_asian_width(letter) in "WFA" else 0.55 for letter in word)
            if used + width > room and word.strip():
                count += ceil(width / room) - (used == 0)
                used = width % room or room
            else:
                used += width
    return count
