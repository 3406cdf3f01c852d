"""A plan as lines of text, for replies."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Viewer, untrusted
from lessonplan.engine.record import LessonPlan, Standard
from lessonplan.engine.sections import FIELDS, Row, Section
from lessonplan.models import labels
from lessonplan.state import Cell, Line, Sheet, Writing

PAGE_CHARACTERS = 1100
PIECE_CHARACTERS = 700
EXCERPT_CHARACTERS = 30


class Excerpt(BaseModel, frozen=True):
    """The start of a line, as the history quotes it. Events store it."""

    text: str
    foreign: bool = False

    @classmethod
    def of(cls, values: Row, *, foreign: bool) -> "Excerpt | None":
        main = values.get("text") or values.get("content") or " ".join(values.values())
        text = " ".join(main.split())
        if len(text) > EXCERPT_CHARACTERS:
            text = text[:EXCERPT_CHARACTERS] + "…"
        return cls(text=text, foreign=foreign) if text else None

    def __str__(self) -> str:
        return f"“{untrusted(self.text) if self.foreign else self.text}”"


def plain_lines(sheet: Sheet, section: Section) -> list[str]:
    return [f"{label} {text}".strip() for label, text, _cells in _entries(sheet, section)]


def section_lines(viewer: Viewer[Sheet], section: Section) -> list[str]:
    """A heading, and then each line with its number and its writer."""
    sheet = viewer.state
    lines = [f"## {labels.SECTIONS[section]} (`{section}`)"]
    if section in sheet.locked:
        lines[0] += " " + _("(locked)")
    for label, text, cells in _entries(sheet, section):
        marks = "; ".join(dict.fromkeys(mark(viewer, cell) for cell in cells))
        pieces = quote(viewer, text, cells)
        lines += [f"{label} {pieces[0]}", *pieces[1:]]
        lines[-1] += f" <{marks}>"
        for rival in (rival for cell in cells for rival in cell.rivals):
            lines.append("  " + _("Another edit, kept for the teacher to choose:"))
            lines += ["  " + piece for piece in quote(viewer, rival.text, [rival])]
    return lines if len(lines) > 1 else [f"{lines[0]} {_('(empty)')}"]


def quote(viewer: Viewer[Sheet], text: str, writings: Iterable[Writing]) -> list[str]:
    """The text in pieces that fit a page, each marked if someone else wrote it."""
    foreign = any(each.author_id != viewer.user.pk or each.mark.is_foreign for each in writings)
    starts = range(0, max(len(text), 1), PIECE_CHARACTERS)
    pieces = [text[start : start + PIECE_CHARACTERS] for start in starts]
    return [untrusted(piece) if foreign else piece.replace("\n", "\n   ") for piece in pieces]


def mark(viewer: Viewer[Sheet], writing: Writing) -> str:
    """A file's or a plan's name is other people's text too."""
    of = writing.mark
    if of.source and (of.source.kind in ("file", "copy") or writing.author_id != viewer.user.pk):
        named = of.source.model_copy(update={"name": untrusted(of.source.name[:40])})
        of = of.model_copy(update={"source": named})
    return labels.mark(of)


def minutes(plan: LessonPlan) -> str:
    over = plan.minutes - plan.period_minutes
    numbers = {"sum": plan.minutes, "period": plan.period_minutes, "gap": abs(over)}
    if over > 0:
        return _("Activities take %(sum)d of %(period)d minutes: %(gap)d over.") % numbers
    if over < 0:
        return _("Activities take %(sum)d of %(period)d minutes: %(gap)d left.") % numbers
    return _("Activities take %(sum)d of %(period)d minutes.") % numbers


def mistimed(plan: LessonPlan) -> str:
    """Blank if the activities fill the period, or are given no minutes at all."""
    return "" if plan.minutes in (0, plan.period_minutes) else minutes(plan)


def pages(lines: Iterable[str]) -> list[list[str]]:
    found: list[list[str]] = [[]]
    for line in lines:
        if found[-1] and sum(len(each) + 1 for each in found[-1]) + len(line) > PAGE_CHARACTERS:
            found.append([])
        found[-1].append(line)
    return found


def _entries(sheet: Sheet, section: Section) -> Iterator[tuple[str, str, list[Cell]]]:
    if section == "header":
        for field in FIELDS[section]:
            if (cell := sheet.header.cells.get(field)) and (cell.text or cell.rivals):
                yield f"{labels.FIELDS[field]}:", cell.text, [cell]
        return
    for number, line in enumerate(sheet.lines(section), 1):
        stage = f" [{labels.STAGES[line.stage]}]" if line.stage else ""
        moved = f" ({_('moved by the agent')})" if line.moved else ""
        yield f"{number}.{stage}{moved}", text_of(section, line), list(line.cells.values())


def text_of(section: Section, line: Line) -> str:
    values = line.values
    if "text" in FIELDS[section]:
        return str(Standard(**values))
    filled = (field for field in FIELDS[section] if field in values)
    return " | ".join(f"{labels.FIELDS[field]}: {values[field]}" for field in filled)
