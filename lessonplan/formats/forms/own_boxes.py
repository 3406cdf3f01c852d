"""The boxes and tables that only a school's form has, such as 수업 지원 or a table of pupils."""

import re
from collections.abc import Iterator
from itertools import takewhile

from lessonplan.engine import blocks
from lessonplan.engine.text import fold
from lessonplan.formats.forms.labels import MAX_LABEL_LENGTH, is_blank
from lessonplan.formats.forms.mapping import OWN, Box, Mapping, Table
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.styles import Styles


def add_own_tables(body: Body, mapping: Mapping) -> None:
    """A header over several blank rows is one place, in place of a box for each column."""
    known = {body.paragraphs[place.address] for place in mapping.places if place.guess}
    for grid in body.grids.values():
        mapped = {
            row
            for table in mapping.places
            if isinstance(table, Table) and body.grid(table.address) is grid
            for row in table.rows
        }
        for row in sorted(set(range(grid.height)) - mapped):
            header, rows = grid.across(row), _rows_under(grid, row)
            is_header = len(header) > 1 and all(map(_is_label, header))
            if not is_header or len(rows) < 2 or mapped.intersection(rows):
                continue
            cells = grid.within(range(row, rows.stop))
            if known.intersection(cell.paragraphs[0] for cell in cells):
                continue
            inside = {body.address(cell) for cell in cells}
            columns = [" ".join(cell.text.split()) for cell in header]
            above = grid.across(row - 1)
            label = above[0].text if len(above) == 1 and _is_label(above[0]) else ", ".join(columns)
            box = Box(kind="rows", address=body.address(header[0]), label=" ".join(label.split()))
            box.headers, box.row_span, box.field = columns, (row, rows.stop), OWN
            mapping.places = [place for place in mapping.places if place.address not in inside]
            mapping.add(box)


def _is_label(cell: Cell) -> bool:
    return not is_blank(cell.text) and len(cell.text) <= MAX_LABEL_LENGTH


def _rows_under(grid: Grid, header_row: int) -> range:
    """The rows with the header's columns, which are blank but for a number or a name."""
    columns = [cell.columns for cell in grid.across(header_row)]

    def is_blank_row(row: int) -> bool:
        cells = grid.across(row)
        alike = [cell.columns for cell in cells] == columns
        plain = all(len(cell.rows) == 1 and not cell.holds_table for cell in cells)
        return alike and plain and all(is_blank(cell.text) for cell in cells[1:])

    count = len(list(takewhile(is_blank_row, range(header_row + 1, grid.height))))
    return range(header_row + 1, header_row + 1 + count)


def fill_own_table(grid: Grid, header_row: int, text: str, styles: Styles) -> None:
    """The table grows to fit."""
    rows = _rows_under(grid, header_row)
    values = list(_rows_in(text, [fold(cell.text) for cell in grid.across(header_row)]))
    if len(values) > len(rows):
        grid = grid.repeat(rows[-1:], len(values) - len(rows))
    for row, texts in enumerate(values, rows.start):
        for cell, words in zip(grid.across(row), texts, strict=True):
            if words:
                cell.write(words, styles.for_writing(cell.style, prose=len(words) > 12))


def _rows_in(text: str, headers: list[str]) -> Iterator[list[str]]:
    """A Markdown table, or lines that | or tabs divide. Its header may reorder the columns."""
    order = list(range(len(headers)))
    for row in _typed_rows(text):
        names = [fold(cell) for cell in row]
        if all(name in headers for name in names) and len(set(names)) > 1:
            order = [headers.index(name) for name in names]
        elif any(row):
            texts = [""] * len(headers)
            for position, cell in enumerate(row):  # Cells past the last column join it.
                at = order[min(position, len(order) - 1)]
                texts[at] = f"{texts[at]}\n{cell}".strip()
            yield texts


def _typed_rows(text: str) -> Iterator[list[str]]:
    for block in blocks.parse(text):
        if isinstance(block, blocks.Table):
            yield from map(list, block.rows)
        elif not isinstance(block, blocks.Picture):
            line = blocks.plain(blocks.markdown([block])).strip(" ")
            line = line[1:-1] if line.startswith("|") and line.endswith("|") else line
            yield [cell.strip() for cell in re.split(r"[|\t]", line)]
