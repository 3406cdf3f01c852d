"""A plan as lines of text, for replies."""

from collections.abc import Callable, Iterable, Iterator

from django.utils.translation import gettext as _

from handrail.actions import Viewer, untrusted
from lessonplan.engine.record import LessonPlan, Standard
from lessonplan.engine.sections import FIELDS, SECTIONS, Section
from lessonplan.models import labels
from lessonplan.services import form_boxes
from lessonplan.state import Cell, Edit, Line, PlanState
from lessonplan.workbench import lessonplan, locks

PAGE_CHARACTERS = 1100
PIECE_CHARACTERS = 700

Wanted = Callable[[Line, str], bool]
"""Takes a line, and in the header the name of one of its fields."""


def outline(viewer: Viewer[PlanState]) -> list[str]:
    """The plan as a person reads it, for a before-and-after view."""
    state = viewer.state
    lines = [
        f"{labels.SECTIONS[section]}: " + f"{label} {text}".strip()
        for section in SECTIONS
        for label, text, _cells in _entries(state, section)
    ]
    return [str(labels.KINDS[state.kind]), *lines, *locks(state).values()]


lessonplan.outline = outline


def section_lines(viewer: Viewer[PlanState], section: Section) -> list[str]:
    """A heading, and then each line with its number and its writer."""
    heading, *lines = some_lines(viewer, section, lambda line, field: True)
    if section == "form_boxes":
        lines += map(_blank_box, form_boxes.blank(viewer))
    return [heading, *lines] if lines else [f"{heading} {_('(empty)')}"]


def some_lines(viewer: Viewer[PlanState], section: Section, wanted: Wanted) -> list[str]:
    """The same, of the lines and header fields that are wanted."""
    state = viewer.state
    lines = [f"## {labels.SECTIONS[section]} (`{section}`)"]
    if section in state.locked:
        lines[0] += " " + _("(locked)")
    for label, text, cells in _entries(state, section, wanted):
        marks = "; ".join(dict.fromkeys(mark(viewer, cell) for cell in cells))
        pieces = quote(viewer, text, cells)
        lines += [f"{label} {pieces[0]}", *pieces[1:]]
        lines[-1] += f" <{marks}>"
        for rival in (rival for cell in cells for rival in cell.rivals):
            lines.append("  " + _("Another edit, kept for the teacher to choose:"))
            lines += ["  " + piece for piece in quote(viewer, rival.text, [rival])]
    return lines


def _blank_box(box: form_boxes.OwnBox) -> str:
    name = f"{box.name} (| {' | '.join(box.columns)} |)" if box.columns else box.name
    return "- " + _("Blank, for fill_form_box: %(name)s") % {"name": untrusted(name)}


def quote(viewer: Viewer[PlanState], text: str, edits: Iterable[Edit]) -> list[str]:
    """The text in pieces that fit a page, each marked if someone else wrote it."""
    foreign = any(each.author_id != viewer.user.pk or each.mark.is_foreign for each in edits)
    starts = range(0, max(len(text), 1), PIECE_CHARACTERS)
    pieces = [text[start : start + PIECE_CHARACTERS] for start in starts]
    return [untrusted(piece) if foreign else piece.replace("\n", "\n   ") for piece in pieces]


def mark(viewer: Viewer[PlanState], edit: Edit) -> str:
    """Who wrote it. The name of a source that someone else chose is marked as untrusted."""
    of = edit.mark
    named_by_others = of.source and of.source.kind in ("file", "copy") and not of.own_words
    if of.source and (named_by_others or edit.author_id != viewer.user.pk):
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
    """A warning about the minutes. It is blank if they fill the period, or none are given."""
    return "" if plan.minutes in (0, plan.period_minutes) else minutes(plan)


def _entries(
    state: PlanState, section: Section, wanted: Wanted = lambda line, field: True
) -> Iterator[tuple[str, str, list[Cell]]]:
    if section == "header":
        for field in FIELDS[section]:
            cell = state.header.cells.get(field)
            if cell and (cell.text or cell.rivals) and wanted(state.header, field):
                yield f"{labels.FIELDS[field]}:", cell.text, [cell]
        return
    for number, line in enumerate(state.lines(section), 1):
        if not wanted(line, ""):
            continue
        stage = f" [{labels.STAGES[line.stage]}]" if line.stage else ""
        moved = f" ({_('moved by the agent')})" if line.moved else ""
        yield f"{number}.{stage}{moved}", text_of(section, line), list(line.cells.values())


def text_of(section: Section, line: Line) -> str:
    values = line.values
    if "text" in FIELDS[section]:
        return str(Standard(**values))
    filled = (field for field in FIELDS[section] if field in values)
    return " | ".join(f"{labels.FIELDS[field]}: {values[field]}" for field in filled)
