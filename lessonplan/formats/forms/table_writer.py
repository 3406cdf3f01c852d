"""Writing activities, criteria and sessions into a form's table, which grows to fit."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from lessonplan.engine import blocks
from lessonplan.engine.record import (
    LEVELS,
    STAGE_NAMES,
    STAGES,
    Activity,
    Criterion,
    LessonPlan,
    Turn,
)
from lessonplan.engine.sections import holds_markdown
from lessonplan.engine.text import fold
from lessonplan.formats.field_text import activity_text, dialogue, lines, marked, minutes_text
from lessonplan.formats.forms.labels import ACTIVITY_MARKS, CRITERION_MARKS, MINUTES, is_blank
from lessonplan.formats.forms.mapping import Table
from lessonplan.formats.forms.slots import Slot, level_cells, slots_of
from lessonplan.formats.owpml.drawing import NEXT_TURN, Drawer
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.paragraphs import (
    Element,
    StyleIds,
    forget_layout,
    remove,
    splice,
    text_of,
)

_PROSE = {"content", "students", "notes", "materials", "levels", *LEVELS}
# The form's own text in these columns stays, unless the plan has a value for them.
_PRINTED = {"stage", "step", "category"}
_MARKS = ACTIVITY_MARKS | CRITERION_MARKS


class TableWriter:
    def __init__(
        self, grid: Grid, table: Table, drawer: Drawer, needed: Collection[Element]
    ) -> None:
        self.grid = grid
        self.table = table.model_copy()
        self.drawer, self.styles = drawer, drawer.styles
        self.later_turns: list[tuple[Slot, list[Turn]]] = []
        self.slots = slots_of(grid, table)
        self.texts: dict[Cell, list[str]] = defaultdict(list)
        self.unplaced: list[str] = []
        for slot in self.slots:
            self._clear_sample(slot, needed)

    def _clear_sample(self, slot: Slot, needed: Collection[Element]) -> None:
        """A sample activity's boxes and pictures go with it, and so do its step and levels."""
        cells = [cell for part, cell in slot.cells.items() if part not in _PRINTED]
        content = slot.cells.get("content")
        if self.table.field == "activities" and content and not is_blank(content.whole_text()):
            step = slot.cells.get("step")
            named = [step] if step and step is not slot.cells.get("stage") else []
            for cell in [*named, *level_cells(self.grid, self.table, slot)]:
                cell.write("")
                cells.append(cell)
        for thing in [thing for cell in cells for thing in cell.objects if thing not in needed]:
            remove(thing)

    def fill(self, plan: LessonPlan) -> list[str]:
        """Returns the texts for which the table has no room."""
        if self.table.field == "activities":
            self._fill_activities(plan)
        elif self.table.field == "unit_schedule":
            self._grow(self.slots, len(plan.unit_schedule))
            for slot, session in zip(self.slots, plan.unit_schedule, strict=False):
                self._place(slot, session.model_dump())
        else:
            self._fill_criteria(getattr(plan, self.table.field))
        self._write()
        self.grid.let_cross_pages()
        if self.table.header_row <= 1:
            self.grid.repeat_header(range(self.table.first_row))
        return [blocks.plain(text) for text in self.unplaced]

    def _grow(self, slots: Sequence[Slot], wanted: int) -> None:
        """Copy the last of `slots` until there are as many as are wanted."""
        if not slots or wanted <= len(slots):
            return
        last, times = slots[-1], wanted - len(slots)
        stretch = [last.cells["stage"]] if last.stage and "stage" in last.cells else []
        levels = [
            (cell.rows.start, cell.columns.start, cell.text)
            for cell in self.grid.within(last.rows)
            if cell.text and self.grid.right_of(cell) in map(last.cells.get, LEVELS)
            if cell not in last.cells.values() and self.grid.right_of(cell)
        ]
        self.grid = self.grid.repeat(last.rows, times, stretch)
        for copy in range(1, times + 1):
            for row, column, text in levels:
                if cell := self.grid.at(row + copy * len(last.rows), column):
                    cell.write(text)
        self.table.stop_row += times * len(last.rows)
        self.slots = slots_of(self.grid, self.table)

    def _fill_activities(self, plan: LessonPlan) -> None:
        pairs: list[tuple[Slot, Activity]] = []
        if any(slot.stage for slot in self.slots):
            for stage in STAGES:
                self._grow(self._in_stage(stage), len(plan.in_stage(stage)))
            for stage in STAGES:
                slots, activities = self._in_stage(stage), plan.in_stage(stage)
                pairs += zip(slots, activities, strict=False)
                self.unplaced += map(activity_text, activities[len(slots) :])
        else:
            self._grow(self.slots, len(plan.activities))
            pairs += zip(self.slots, plan.activities, strict=False)
        minutes: dict[Cell, int] = defaultdict(int)
        sharing = Counter(time_cell for slot, _ in pairs for time_cell in _time_cells(slot))
        for slot, activity in pairs:
            time_cells = _time_cells(slot)
            for time_cell in time_cells if activity.minutes else ():
                minutes[time_cell] += activity.minutes or 0
            timed = any(sharing[time_cell] == 1 for time_cell in time_cells)
            self._place(slot, _parts_of(self._first_turn(activity, slot), slot, timed=timed))
        self._place_minutes(minutes)
        for part, text in (("lesson_number", plan.lesson_number), ("materials", plan.materials)):
            if cell := self.slots[0].cells.get(part):
                self.texts[cell] += [text] if isinstance(text, str) else text

    def _first_turn(self, activity: Activity, slot: Slot) -> Activity:
        """Where the two sides have cells of their own, the other turns get rows under them."""
        first, *later = activity.turns
        teacher, students = slot.cells.get("content"), slot.cells.get("students")
        if not later:
            return activity
        if teacher and students and teacher is not students and teacher.rows == students.rows:
            self.later_turns.append((slot, later))
        else:
            first = Turn(dialogue(activity.turns), "")
        return activity.model_copy(update={"content": first.teacher, "students": first.students})

    def _write_later_turns(self, styles: dict[str, StyleIds]) -> None:
        for slot, turns in reversed(self.later_turns):
            sides = {part: slot.cells[part] for part in ("content", "students")}
            rows, own = sides["content"].rows, [cell.element for cell in sides.values()]
            others = [cell for cell in self.grid.within(rows) if cell.element not in own]
            self.grid = self.grid.repeat(rows, len(turns), others)
            for side, (part, above) in enumerate(sides.items()):
                for count, turn in enumerate(turns, 1):
                    cell = self.grid.at(rows.start + count * len(rows), above.columns.start)
                    assert cell, "It has just been copied."
                    self.drawer.write_markdown(cell, turn[side], styles[part])
                    cell.element.set("name", NEXT_TURN)
                    above.set("cellSz", "height", 0)
                    for each in (above, cell):
                        each.set("subList", "vertAlign", "TOP")
                    self.styles.open_side(above.element, "bottom")
                    self.styles.open_side(cell.element, "top")
                    above = cell

    def _in_stage(self, stage: str) -> list[Slot]:
        return [slot for slot in self.slots if slot.stage == stage]

    def _place_minutes(self, minutes: dict[Cell, int]) -> None:
        in_column = {slot.cells.get("minutes") for slot in self.slots}
        for cell in dict.fromkeys(
            time_cell for slot in self.slots for time_cell in _time_cells(slot)
        ):
            if cell in in_column:
                self.texts[cell].append(minutes_text(minutes.get(cell)))
                continue
            for paragraph in cell.paragraphs:
                if match := MINUTES.search(text_of(paragraph)):
                    old, new = match[match.lastgroup or 0], str(minutes.get(cell, "  "))
                    if old != new:
                        splice(paragraph, *match.span(match.lastgroup or 0), new)
                        for other in cell.paragraphs:
                            forget_layout(other)
                    break

    def _fill_criteria(self, criteria: Sequence[Criterion]) -> None:
        """A criterion takes the row that is printed with its category, or else a blank one."""

        def category(slot: Slot) -> str:
            return fold(slot.cells["category"].text) if "category" in slot.cells else ""

        free = dict(enumerate(map(category, self.slots)))
        chosen, count = [], len(free)
        for criterion in criteria:
            wanted = (fold(criterion.category), "")
            index = next((i for name in wanted for i in free if free[i] == name), count)
            count += free.pop(index, None) is None
            chosen.append(index)
        self._grow(self.slots, count)
        for index, criterion in zip(chosen, criteria, strict=True):
            parts = criterion.model_dump()
            if category(self.slots[index]) == fold(criterion.category):
                del parts["category"]
            self._place(self.slots[index], parts)

    def _place(self, slot: Slot, parts: dict[str, str]) -> None:
        cells = slot.cells
        spare = cells.get("content") or cells.get("method") or cells.get("topic")
        for part, text in parts.items():
            own = cells.get(part)
            text = text if holds_markdown("activities", part) else blocks.escape(text)
            shared = own is spare and ("content" in cells or parts.get("content"))
            joins_content = shared and part in _MARKS and part != "content"
            if own and not joins_content:
                self.texts[own].append(text)
            elif home := (cells.get("levels") if part in LEVELS else None) or spare:
                mark = "" if self.table.field == "unit_schedule" else _MARKS.get(part, "")
                self.texts[home].append((marked(mark, text) if mark else text).strip())
            elif text.strip():
                self.unplaced.append(text)

    def _write(self) -> None:
        parts = {cell: part for slot in self.slots for part, cell in slot.cells.items()}
        cell_styles: dict[str, StyleIds] = {}
        for cell, part in parts.items():
            # One style down a column: a blank form's unseen styles often differ from row to row.
            if part not in cell_styles:
                cell_styles[part] = self.styles.for_writing(cell.style, prose=part in _PROSE)
            texts = self.texts[cell]
            text = lines(*(dict.fromkeys(texts) if part in _PRINTED else texts))
            stale = part not in _PRINTED and not is_blank(cell.text)
            if (text or stale) and text != cell.text:
                self.drawer.write_markdown(cell, text, cell_styles[part])
        self._write_later_turns(cell_styles)


def _time_cells(slot: Slot) -> list[Cell]:
    """The cells that show a slot's time: its own column's, and the stage's, as in 도입 (5´)."""
    stage = slot.cells.get("stage")
    timed = stage and slot.stage and MINUTES.search(stage.text)
    return list(dict.fromkeys(filter(None, [slot.cells.get("minutes"), stage if timed else None])))


def _parts_of(activity: Activity, slot: Slot, *, timed: bool) -> dict[str, str]:
    """The text for each column. With no time cell of its own (`timed`), minutes join the text."""
    time = "" if timed or activity.minutes is None else f"({minutes_text(activity.minutes)})"
    step, content = activity.step, activity.content
    cell = slot.cells.get("step")
    if cell is None or (slot.owns(cell) and (step or not cell.text)):
        step = f"{step} {time}".strip()
    else:
        content = lines(time, content)
    return {
        "stage": "" if slot.stage else STAGE_NAMES[activity.stage],
        "step": step,
        "content": content,
        "students": activity.students,
        "notes": activity.notes,
    }
