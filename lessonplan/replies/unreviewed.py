"""What waits for the teacher's review, as sentences for the page and for an export's card."""

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from handrail.actions import Viewer
from lessonplan.engine.record import Kind
from lessonplan.engine.sections import FIELDS, Section
from lessonplan.models import labels
from lessonplan.replies import plan_text
from lessonplan.state import HEADER, Cell, Line, PlanState, Setting


def settings(viewer: Viewer[PlanState]) -> dict[Setting, str]:
    before, found = viewer.state.settings_before, dict[Setting, str]()
    if "title" in before:
        names = {"old": before["title"], "new": viewer.document.title}
        found["title"] = _("The agent renamed the plan from “%(old)s” to “%(new)s”.") % names
    if "kind" in before:
        kind = {"kind": labels.KINDS[viewer.state.kind]}
        found["kind"] = _("The agent changed the kind of plan to: %(kind)s.") % kind
    return found


def sentences(viewer: Viewer[PlanState], kind: Kind) -> list[str]:
    """One for each change that `PlanState.unreviewed_in` counts."""
    state = viewer.state
    found = list(settings(viewer).values())
    for field, cell in state.header.cells.items():
        if cell.mark.pending:
            found.append(_change(labels.FIELDS[field], cell.text, [labels.mark(cell.mark)], [cell]))
    waiting = (each for each in state.shown_lines(kind) if each[1].pending)
    return found + [_sentence(section, line) for section, line in waiting if line.id != HEADER]


def _sentence(section: Section, line: Line) -> str:
    how = [labels.mark(mark) for mark in line.marks if mark.pending]
    if line.moved:
        how.append(_("moved by the agent"))
    if line.removed:
        how = [_("removed by the agent")]
    where = labels.STAGES[line.stage] if line.stage else labels.SECTIONS[section]
    return _change(where, _text(section, line), how, [] if line.removed else [*line.cells.values()])


def _text(section: Section, line: Line) -> str:
    if "text" in FIELDS[section]:
        return plan_text.text_of(section, line)
    others = (field for field in FIELDS[section] if field != "content" and line.text(field))
    parts = [line.text("content"), *(f"{labels.FIELDS[f]} {line.text(f)}" for f in others)]
    return " · ".join(filter(None, parts))


def _change(where: StrOrPromise, text: str, how: list[str], cells: list[Cell]) -> str:
    sentence = f"{where}: {text.strip() or _('(empty)')} ({'; '.join(how)})"
    replaced = " · ".join(cell.before.text for cell in cells if cell.before and cell.before.text)
    return f"{sentence} {_('Before:')} {replaced}" if replaced else sentence
