"""Finding the tables of a form that have a row for each activity, criterion or session."""

from collections.abc import Iterator

from lessonplan.engine.record import LEVELS, STAGES
from lessonplan.engine.text import fold
from lessonplan.formats.forms.labels import COLUMNS, meaning, part_of
from lessonplan.formats.forms.mapping import Column, Table
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.paragraphs import text_of


def tables_in(body: Body, grid: Grid) -> Iterator[Table]:
    """One grid may hold several, under one another."""
    row = 0
    while row < grid.height:
        heading = _heading_above(body, _starting(grid, row))
        header = _header_at(grid, row, heading)
        if header is None:
            row += 1
            continue
        field, first, columns = header
        stop = next((r for r in range(first, grid.height) if _ends(grid, r, columns)), grid.height)
        if stop > first:
            yield Table(
                address=body.address(_starting(grid, row)[0]),
                label=" | ".join(column.label for column in columns),
                guess=heading if (field, heading) == ("evaluation", "unit_evaluation") else field,
                header_row=row,
                first_row=first,
                stop_row=stop,
                columns=columns,
            )
        row = max(stop, row + 1)


def _starting(grid: Grid, row: int) -> list[Cell]:
    return [cell for cell in grid.across(row) if cell.rows.start == row]


def _heading_above(body: Body, cells: list[Cell]) -> str:
    """The field that the text just before a row names."""
    address = body.address(cells[0]) if cells else 0
    before = body.paragraphs[max(0, address - 4) : address]
    texts = (text_of(paragraph) for paragraph in reversed(before))
    named = meaning(next(filter(str.strip, texts), ""))
    return named.field if named else ""


def _header_at(grid: Grid, row: int, heading: str) -> tuple[str, int, list[Column]] | None:
    cells = _starting(grid, row)
    if len(cells) < 2 or not all(cell.text for cell in cells[1:]):
        return None
    # A first cell that reaches further down than the rest names the table and heads no column.
    if cells[0].rows.stop > max(cell.rows.stop for cell in cells[1:]) and _is_title(cells[0]):
        cells = cells[1:]
    first = max(cell.rows.stop for cell in cells)
    if {"content", "students"} <= {part_of(c.text, "activities") for c in _starting(grid, first)}:
        first += all(len(cell.text) < 12 for cell in _starting(grid, first))
    for field in sorted(COLUMNS, key=lambda field: field != heading):
        columns = [column for cell in cells for column in _columns(grid, cell, first - 1, field)]
        known = sum(bool(column.part) for column in columns)
        if field == "activities":
            _settle_activities(grid, first, columns)
        if (known > 2 or known * 2 > len(columns)) and _is_table_of(field, columns):
            _keep_first_of_each(columns)
            return field, first, columns
    return None


def _is_title(cell: Cell) -> bool:
    named = meaning(cell.text)
    return named is not None and named.field in (*COLUMNS, "unit_evaluation")


def _columns(grid: Grid, top: Cell, last_row: int, field: str) -> list[Column]:
    """The columns under one header cell: its subheads if they mean something, else itself."""

    def column(cell: Cell) -> Column:
        label, part = " ".join(cell.text.split()), part_of(cell.text, field)
        return Column(start=cell.columns.start, stop=cell.columns.stop, label=label, part=part)

    subheads = [column(c) for c in grid.across(last_row) if c.columns.start in top.columns]
    return subheads if sum(bool(subhead.part) for subhead in subheads) > 1 else [column(top)]


def _settle_activities(grid: Grid, first_row: int, columns: list[Column]) -> None:
    """Decide the columns whose meaning depends on their neighbours."""

    def having(part: str) -> list[Column]:
        return [column for column in columns if column.part == part]

    for column in having("step") + having(""):
        cell = grid.at(first_row, column.start)
        if not having("stage") and cell and fold(cell.text).startswith("도입"):
            column.part = "stage"
    for column in having("stage")[1:]:
        column.part = "step"
    if not having("content") and (candidates := having("activity") or having("step")):
        max(candidates, key=lambda column: _width(grid, first_row, column)).part = "content"
    for column in having("activity"):
        after = any(content.start < column.start for content in having("content"))
        column.part = "students" if after else "step"
    if any("유의" in fold(column.label) for column in having("notes")):
        for column in having("notes"):
            if "유의" not in fold(column.label):
                column.part = "" if "비고" in fold(column.label) else "materials"


def _width(grid: Grid, row: int, column: Column) -> int:
    cell = grid.at(row, column.start)
    return cell.width if cell else 0


def _is_table_of(field: str, columns: list[Column]) -> bool:
    parts = {column.part for column in columns} - {""}
    if field == "activities":
        return "content" in parts and bool(parts & {"stage", "minutes", "students"})
    if field == "evaluation":
        named = any("평가" in fold(column.label) for column in columns)
        return len(parts) > 1 and (named or parts >= set(LEVELS))
    return "lesson_number" in parts and len(parts) > 1


def _keep_first_of_each(columns: list[Column]) -> None:
    seen = set()
    for column in columns:
        if column.part in seen:
            column.part = ""
        seen.add(column.part)


def _ends(grid: Grid, row: int, columns: list[Column]) -> bool:
    """Whether a row belongs to whatever comes after the table."""
    cells = _starting(grid, row)
    if not cells or cells[0].columns.start > columns[0].start:
        return False
    if cells[0].columns.stop >= columns[-1].stop:
        return True
    named = meaning(cells[0].text)
    if named and named.field in STAGES:
        return False
    edges = {cell.columns.start for cell in grid.across(row)}
    if named and not all(column.start in edges for column in columns):
        return True
    labels = [part_of(cell.text, "evaluation") for cell in cells if "평가" in fold(cell.text)[:2]]
    return len(set(labels) - {""}) > 1 and all(len(cell.text) < 12 for cell in cells)
