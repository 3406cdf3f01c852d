"""A table's rows, cut into slots that each hold one activity, criterion or session."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from lessonplan.engine.record import LEVELS, STAGES, Stage
from lessonplan.formats.forms.labels import part_of, stage_of
from lessonplan.formats.forms.mapping import Table
from lessonplan.formats.owpml.grid import Cell, Grid


@dataclass
class Slot:
    rows: range
    cells: dict[str, Cell]
    """By part. A merged cell may serve several parts, and several slots."""
    stage: Stage | None = None

    def owns(self, cell: Cell) -> bool:
        """Whether the cell serves no other slot."""
        return self.rows.start <= cell.rows.start and cell.rows.stop <= self.rows.stop


def slots_of(grid: Grid, table: Table) -> list[Slot]:
    rows = range(table.first_row, table.stop_row)
    starts = [row for row in rows if row == rows.start or _starts_slot(grid, table, row)]
    slots = [_slot(grid, table, range(*pair)) for pair in pairwise([*starts, rows.stop])]
    if table.guess == "activities":
        _name_stages(slots)
    return slots


def level_cells(grid: Grid, table: Table, slot: Slot) -> list[Cell]:
    """An activity's further cells under its text, such as one for each level of pupil."""
    column = table.column("content")
    under = range(column.start, column.stop) if column else ()
    further = (cell for cell in grid.within(slot.rows) if cell not in slot.cells.values())
    return [cell for cell in further if cell.columns.start in under]


def _starts_slot(grid: Grid, table: Table, row: int) -> bool:
    lead = table.column("content") or table.column("category") or table.columns[0]
    cell, above = grid.at(row, lead.start), grid.at(row - 1, lead.start)
    if cell is None or above is None or cell is above:
        return False
    # Cells for each level of pupil, under the wide one that names their activity, belong to it.
    step = table.column("step")
    same_step = step is not None and grid.at(row, step.start) is grid.at(row - 1, step.start)
    return not (same_step and len(cell.columns) < len(above.columns))


def _slot(grid: Grid, table: Table, rows: range) -> Slot:
    def cells_in(row: int) -> dict[str, Cell]:
        found = {c.part: grid.at(row, c.start) for c in table.columns if c.part}
        return {part: cell for part, cell in found.items() if cell}

    # Of a slot's rows, the one that gives most parts a cell of their own.
    cells = max(map(cells_in, rows), key=lambda cells: len(set(cells.values())))
    if table.guess.endswith("evaluation") and len(rows) > 1:
        for label in grid.within(rows):
            level, value = part_of(label.text, "evaluation"), grid.right_of(label)
            if level in LEVELS and value:
                cells = {part: cell for part, cell in cells.items() if cell not in (label, value)}
                cells[level] = value
    return Slot(rows, cells)


def _name_stages(slots: list[Slot]) -> None:
    """By the stage cells' words; failing that, by their order. Blank rows get no stage."""
    groups = [(cell, list(s)) for cell, s in groupby(slots, lambda slot: slot.cells.get("stage"))]
    named = [stage_of(cell.text) if cell else None for cell, _ in groups]
    printed = all(cell and cell.text for cell, _ in groups)
    if printed and len(groups) >= len(STAGES) and not {"opening", "development"} & set(named):
        named = ["opening", *[STAGES[1]] * (len(groups) - 2), "closing"]
    stage = None
    for name, (cell, group) in zip(named, groups, strict=True):
        if name is None and stage == "opening" and cell and cell.text:
            name = "development"
        stage = name or stage
        for slot in group:
            slot.stage = stage
