"""Reading activities, criteria and sessions out of a filled table."""

from collections import defaultdict
from collections.abc import Collection

from lessonplan.engine.blocks import trimmed
from lessonplan.engine.record import LEVELS, STAGE_NAMES, STAGES, Activity, Criterion, Session, Turn
from lessonplan.engine.sections import Row, holds_markdown
from lessonplan.engine.text import clean
from lessonplan.formats.field_text import STUDENTS, lines, minutes_text, turns_in
from lessonplan.formats.forms import labels
from lessonplan.formats.forms.mapping import Table
from lessonplan.formats.forms.minutes import USUAL_PERIODS, minutes_in, split_own, times_in
from lessonplan.formats.forms.slots import Slot, level_cells, slots_of
from lessonplan.formats.owpml.drawing import NEXT_TURN
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.heights import CONTINUED
from lessonplan.formats.owpml.reading import MarkdownReader

_NAMES = ("step", "category")
_TEXTS = ("content", "students", "notes")


class TableReader:
    def __init__(self, grid: Grid, table: Table, reader: MarkdownReader) -> None:
        self.grid, self.table, self.reader = grid, table, reader
        self.slots = slots_of(grid, table)
        self.unread = dict.fromkeys(grid.within(range(table.first_row, table.stop_row)))
        self.boxes: list[tuple[str, str]] = []
        """Fields of the plan that have a column here, with their text."""
        self.minutes = 0
        """What the table's times add up to."""
        self._lost: list[str] = []

    @property
    def left_out(self) -> list[str]:
        """Once it has been read: the text that found no field."""
        texts = [*self._lost, *map(self._text, self.unread)]
        printed = ("levels", *LEVELS)
        return [
            text
            for text in texts
            if not labels.is_blank(text) and labels.part_of(text, "evaluation") not in printed
        ]

    def sessions(self) -> list[Session]:
        rows = map(self._parts, self.slots)
        return [Session(**parts) for parts in rows if parts.get("topic") or parts.get("content")]

    def criteria(self) -> list[Criterion]:
        found = []
        for parts in map(self._parts, self.slots):
            if any(text for part, text in parts.items() if part != "category"):
                found.append(Criterion(**_unmarked(parts)))
        return found

    def activities(self, period: int | None) -> list[Activity]:
        """`period` is the lesson's length, if the file states it."""
        found: list[Activity] = []
        time_cells: defaultdict[Cell | None, list[Activity]] = defaultdict(list)
        stage = STAGES[1]
        turns: list[Turn] = []
        for slot in self.slots:
            parts = self._parts(slot)
            levels = map(self._take, level_cells(self.grid, self.table, slot))
            parts["content"] = lines(parts.get("content", ""), *levels)
            for name in ("lesson_number", "materials"):
                if text := parts.pop(name, ""):
                    self.boxes.append((name, text))
            stage = slot.stage or stage
            texts = {name: parts.get(name, "") for name in _TEXTS}
            names = {cell.element.get("name") for cell in slot.cells.values()}
            if found and names & {CONTINUED, NEXT_TURN}:
                _extend(found[-1], texts, turns, new_turn=NEXT_TURN in names)
            elif any(texts.values()):
                row = {**texts, "stage": stage, "step": parts.get("step", "")}
                found.append(Activity.model_validate(row))
                turns = [Turn(texts["content"], texts["students"])]
                time_cells[_time_cell(slot)].append(found[-1])
            elif step := parts.get("step"):
                self._lost.append(step)
        self._share_minutes(time_cells, [period] if period else USUAL_PERIODS)
        for activity in found:
            self._take_marked_parts(activity)
        return found

    def _take_marked_parts(self, activity: Activity) -> None:
        """A part with no column of its own was written into the content, after a mark."""
        mark = f"\n{labels.ACTIVITY_MARKS['notes']}"
        if not self.table.column("notes") and mark in activity.content:
            content, _, notes = activity.content.partition(mark)
            if not any(line.startswith(STUDENTS) for line in notes.split("\n")):
                activity.content, activity.notes = content, notes.strip()
        if not self.table.column("students") and len(activity.turns) == 1:
            activity.set_turns(turns_in(activity.content))

    def _share_minutes(
        self, time_cells: dict[Cell | None, list[Activity]], periods: Collection[int]
    ) -> None:
        """Give activities their minutes. A shared time that cannot be divided is left out."""
        texts = {cell: _time_text(cell) for cell in time_cells if cell}

        def total(unmarked: bool) -> int:
            return sum(minutes_in(text, unmarked_total=unmarked) or 0 for text in texts.values())

        # 10, 3, 7 in one cell may be three times or a total and its parts. The period decides.
        unmarked = total(False) not in periods and total(True) in periods
        for cell, activities in time_cells.items():
            text = texts[cell] if cell else ""
            minutes = minutes_in(text, unmarked_total=unmarked)
            if len(activities) > 1 or minutes is None:
                for activity in activities:
                    _take_own_minutes(activity, has_step=self.table.column("step") is not None)
            untimed = [each for each in activities if each.minutes is None]
            given = sum(each.minutes or 0 for each in activities)
            self.minutes += max(minutes or 0, given)
            if minutes is None:
                self._lost += [text] if any(map(str.isdigit, text)) else []
            elif len(untimed) == 1 and minutes > given:
                untimed[0].minutes = minutes - given
            elif not given and len(times := times_in(text)) == len(untimed):
                for activity, time in zip(untimed, times, strict=True):
                    activity.minutes = round(time) or None
            elif minutes != given:
                self._lost.append(f"{STAGE_NAMES[activities[0].stage]}: {minutes_text(minutes)}")

    def _parts(self, slot: Slot) -> dict[str, str]:
        """A cell that several slots share is read once, except for one that names them all."""
        return {
            part: self._take(cell, part) or (self._text(cell) if part in _NAMES else "")
            for part, cell in slot.cells.items()
        }

    def _take(self, cell: Cell, part: str = "content") -> str:
        if cell not in self.unread:
            return ""
        del self.unread[cell]
        if holds_markdown("activities", part) or part == "materials":
            return trimmed(self.reader.text(cell.paragraphs).strip("\n"))
        return self._text(cell)

    def _text(self, cell: Cell) -> str:
        return clean(cell.whole_text(self.reader.apart))


def _extend(activity: Activity, texts: Row, turns: list[Turn], *, new_turn: bool) -> None:
    """Add a further row of an activity to it, and to `turns`, which are its turns so far."""
    last = Turn("", "") if new_turn else turns.pop()
    turns.append(
        Turn(lines(last.teacher, texts["content"]), lines(last.students, texts["students"]))
    )
    activity.set_turns(turns)
    activity.notes = lines(activity.notes, texts["notes"])


def _time_cell(slot: Slot) -> Cell | None:
    own, stage = slot.cells.get("minutes"), slot.cells.get("stage")
    if own and own.text:
        return own
    return stage if stage and labels.MINUTES.search(stage.text) else None


def _time_text(cell: Cell) -> str:
    """Of a stage's cell, such as "전개 2 (30´)", only the time."""
    match = labels.MINUTES.search(cell.text)
    is_stage = any(letter.isalpha() and letter not in "분총합계약" for letter in cell.text)
    return match[0] if match and is_stage else cell.text


def _take_own_minutes(activity: Activity, *, has_step: bool) -> None:
    if (own := split_own(activity.step)) and not own[2]:
        activity.step, activity.minutes, _rest = own
    elif (own := split_own(activity.content)) and own[2]:
        step, activity.minutes, rest = own
        if not (step and has_step):
            activity.step, activity.content = step or activity.step, rest


def _unmarked(parts: dict[str, str]) -> dict[str, str]:
    """Move lines that start with a mark such as "방법:" to the part that the mark names."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for column, text in parts.items():
        part = "content" if column == "levels" else column
        marks = {
            mark: name
            for name, mark in labels.CRITERION_MARKS.items()
            if name == column or not parts.get(name)
        }
        for line in text.split("\n") if text else ():
            if mark := next(filter(line.startswith, marks), ""):
                part = marks[mark]
            found[part].append(line.removeprefix(mark).lstrip() if mark else line)
    return {part: "\n".join(texts) for part, texts in found.items()}
