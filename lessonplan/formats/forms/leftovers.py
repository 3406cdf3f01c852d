"""A form that is someone's filled plan: finding that lesson's text outside the known places."""

import re
from collections.abc import Collection, Iterator

from lessonplan.engine.record import STAGES
from lessonplan.formats.forms import labels
from lessonplan.formats.forms.mapping import EMPTIED, OWN, Box, Mapping, Table
from lessonplan.formats.forms.slots import slots_of
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.grid import Cell, Grid, cells_around
from lessonplan.formats.owpml.paragraphs import HP, Element, text_of

_MAX_PRINTED_LENGTH = 12
_LETTERHEAD = re.compile(r"[^\d]{0,24}(과정안|지도안|설계안|세안|약안|학교|유치원)\W*")


def holds_a_lesson(body: Body, mapping: Mapping) -> bool:
    """Whether something is written in its activities."""
    for place in mapping.places:
        if isinstance(place, Table) and place.guess == "activities":
            slots = slots_of(body.grid(place.address), place)
            cells = [slot.cells["content"] for slot in slots if "content" in slot.cells]
        elif place.kind == "cell" and place.guess in (*STAGES, "activities"):
            cells = [body.cell(place.address)]
        else:
            continue
        if not all(labels.is_blank(cell.text) for cell in cells):
            return True
    return False


def leftovers(body: Body, mapping: Mapping, taken: Collection[Element]) -> Iterator[Box]:
    """All that is neither a place, a label nor a letterhead. It is proposed for removal."""
    for grid in body.grids.values():
        for cell in grid.cells:
            if cell.element in taken or cell.holds_table or _is_printed(cell.text):
                continue
            if _is_label(body, grid, cell):
                continue
            left = grid.at(cell.rows.start, cell.columns.start - 1)
            named = left if left and left.text and _is_label(body, grid, left) else None
            label, field = (named.text, OWN) if named else (cell.text, EMPTIED)
            yield Box(kind="cell", address=body.address(cell), label=_start(label), field=field)
    last = max(place.address for place in mapping.places if place.guess)
    for address, paragraph in enumerate(body.paragraphs):
        cell_around = next(cells_around(paragraph), None)
        in_a_shape = next(paragraph.iterancestors(f"{HP}drawText"), None) is not None
        if paragraph in taken or cell_around in taken:
            continue
        if cell_around is not None and not (in_a_shape or Cell.of(cell_around).holds_table):
            continue
        text = text_of(paragraph)
        # A picture before the lesson is the school's emblem. One after it is the lesson's.
        has_picture = address > last and paragraph.find(f"{HP}run/{HP}pic") is not None
        if has_picture or not _is_printed(text):
            yield Box(kind="text", address=address, label=_start(text) or "그림", field=EMPTIED)


def _is_printed(text: str) -> bool:
    text = " ".join(text.split())
    return bool(labels.is_blank(text) or labels.meaning(text) or _LETTERHEAD.fullmatch(text))


def _is_label(body: Body, grid: Grid, cell: Cell) -> bool:
    """A short shaded cell; in a table with no shading, a short cell that starts its row."""
    if len(cell.text) > labels.MAX_LABEL_LENGTH or re.search(r"\d\s*차시", cell.text):
        return False
    if any(body.styles.shading(each.element) for each in grid.cells):
        return bool(body.styles.shading(cell.element))
    starts = cell.columns.start == 0 and grid.right_of(cell) is not None
    return starts and len(cell.text) <= _MAX_PRINTED_LENGTH


def _start(text: str) -> str:
    return " ".join(text.split())[: labels.MAX_LABEL_LENGTH]
