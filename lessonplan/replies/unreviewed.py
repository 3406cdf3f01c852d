"""What waits for the teacher's review, as sentences for the page and for an export's card."""

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from lessonplan.engine.record import Kind
from lessonplan.engine.sections import Section
from lessonplan.models import labels
from lessonplan.replies import plan_text
from lessonplan.state import HEADER, Line, PlanState, Setting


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
            text = cell.text or _("(empty)")
            found.append(f"{labels.FIELDS[field]}: {text} ({labels.mark(cell.mark)})")
    waiting = (each for each in state.shown_lines(kind) if each[1].pending)
    return found + [_sentence(section, line) for section, line in waiting if line.id != HEADER]


def _sentence(section: Section, line: Line) -> str:
    how = [labels.mark(mark) for mark in line.marks if mark.pending]
    if line.moved:
        how.append(_("moved by the agent"))
    if line.removed:
        how = [_("removed by the agent")]
    where = labels.STAGES[line.stage] if line.stage else labels.SECTIONS[section]
    return f"{where}: {plan_text.text_of(section, line).strip() or _('(empty)')} ({'; '.join(how)})"
