"""The order of a section's lines, and putting back those that an agent has moved."""

from lessonplan.engine.record import STAGES, Stage
from lessonplan.engine.sections import Section
from lessonplan.state import Line, Move, Sheet


def place(lines: list[Line], line: Line, before: int | None) -> None:
    lines.insert(next((n for n, each in enumerate(lines) if each.id == before), len(lines)), line)
    lines.sort(key=lambda each: STAGES.index(each.stage) if each.stage else 0)


def move(lines: list[Line], line: Line, stage: Stage | None, before: int | None) -> None:
    lines.remove(line)
    line.stage = stage
    place(lines, line, before)


def remember_place(sheet: Sheet, section: Section, line: Line) -> None:
    """Call it before a move that will wait for review."""
    if line.moved:
        return
    lines = sheet.sections[section]
    if not any(each.moved for each in lines):
        sheet.order_before[section] = [each.id for each in lines]
    order = sheet.order_before[section]
    if line.id not in order:
        later = (each for each in lines[lines.index(line) :] if each.id in order and not each.moved)
        order.insert(next((order.index(each.id) for each in later), len(order)), line.id)
    line.moved = Move(from_stage=line.stage)


def forget_place(sheet: Sheet, section: Section, line: Line) -> None:
    """The line stays where it now is, and no other is put back beside it."""
    line.moved = None
    if line.id in sheet.order_before.get(section, ()):
        sheet.order_before[section].remove(line.id)


def put_back(sheet: Sheet, section: Section, line: Line) -> None:
    """In whatever order moves are reverted, the section ends as it was before them."""
    if line.moved is None:
        return
    lines, order = sheet.sections[section], sheet.order_before[section]
    unmoved = {each.id for each in lines if not each.moved}
    before = next((id for id in order[order.index(line.id) :] if id in unmoved), None)
    move(lines, line, line.moved.from_stage, before)
    line.moved = None
