"""Cells of check boxes, such as "□ 자기관리 역량  □ 공동체 역량"."""

import re
from collections.abc import Collection, Sequence

from lessonplan.engine.text import fold
from lessonplan.formats.forms.labels import TICK, TICKED
from lessonplan.formats.owpml.grid import Cell
from lessonplan.formats.owpml.paragraphs import HP, splice, text_of


def ticked(cell: Cell) -> list[str]:
    return [name.strip() for mark, name in TICK.findall(cell.text) if mark in TICKED]


def tick(cells: Sequence[Cell], text: str) -> list[str]:
    """Tick exactly the boxes that the text names, and return what the ticks do not say.

    A name is ticked once: in the cell that has most of the names, or the first of such cells.
    """
    offered = {cell: {_key(name) for _mark, name in TICK.findall(cell.text)} for cell in cells}
    known = set().union(*offered.values())
    items = [item for line in text.splitlines() for item in _items(line, known)]
    wanted = {_key(item) if _key(item) in known else _key(_name(item)) for item in items}
    for cell in sorted(cells, key=lambda cell: -len(offered[cell] & wanted)):
        _set_ticks(cell, wanted)
        wanted -= offered[cell]
    return [item for item in items if _key(item) not in known]


def _key(name: str) -> str:
    return fold(name).removesuffix("역량")


def _name(item: str) -> str:
    """Without a remark, as in "공동체 역량: 모둠 토의"."""
    return re.split(r"[:：(]| - ", item)[0]


def _items(line: str, known: Collection[str]) -> list[str]:
    """Split a line at its commas, if one of the parts then names a check box."""
    parts = [part.strip() for part in re.split("[,，、/;]", line) if part.strip()]
    return parts if _key(line) not in known and any(_key(p) in known for p in parts) else [line]


def _set_ticks(cell: Cell, keys: Collection[str]) -> None:
    for paragraph in cell.paragraphs:
        layout = paragraph.findall(f"{HP}linesegarray")
        for box in TICK.finditer(text_of(paragraph)):
            if (bool(_key(box[2])) and _key(box[2]) in keys) != (box[1] in TICKED):
                splice(paragraph, *box.span(1), "□" if box[1] in TICKED else "■")
        paragraph.extend(layout)  # One box is as wide as another, so its lines break as before.
