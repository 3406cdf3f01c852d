"""A unit's schedule, and copying it into each of its lessons' plans."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.http import Http404
from django.utils.translation import gettext as _

from handrail.actions import Call, Refusal, Viewer
from handrail.history.access import lock
from handrail.history.models import Document
from lessonplan.engine.enrichment import Source
from lessonplan.engine.lesson_numbers import runs_of
from lessonplan.engine.sections import FROM_THE_UNIT, MAX_MINUTES, Section
from lessonplan.events import Renamed, ScheduleFollowed
from lessonplan.models import Unit, UnitLesson, labels
from lessonplan.services import editing
from lessonplan.state import PlanState
from lessonplan.workbench import lessonplan

MAX_LESSONS = 40
_SHARED_WITH_A_NEW_PLAN = ("subject", "grade", "teacher", "place", "school")

Given = dict[Section, list[dict[str, str]]]


def unit_of(viewer: Viewer[PlanState]) -> Unit | None:
    """Raises a refusal if the plan is in someone else's unit."""
    unit = Unit.objects.filter(lessons__plan=viewer.document).first()
    if unit and unit.owner_id != viewer.user.pk:
        reason = _("This plan is in another teacher's unit.")
        raise Refusal.of("unit", reason, _("Ask that teacher, or copy the plan."))
    return unit


def numbers(lessons: Sequence[UnitLesson]) -> list[str]:
    return runs_of([lesson.periods for lesson in lessons])


def open_plan(viewer: Viewer[PlanState], id: int) -> Viewer[PlanState] | None:
    """One of the plans that this person is an author of."""
    if id == viewer.document.pk:
        return viewer
    try:
        other = lessonplan.open(viewer.user, id, draft=False)
    except Http404:
        return None
    return other if other.member.role == lessonplan.owner_role else None


def held_in(state: PlanState) -> Given:
    """What a plan now has in the places that a unit writes."""
    header = {field: text for field in FROM_THE_UNIT if (text := state.header.text(field))}
    return {
        "header": [header],
        "standards": [line.values for line in state.lines("standards")],
        "unit_schedule": [line.values for line in state.lines("unit_schedule")],
    }


def save(call: Call[PlanState], unit: Unit, lessons: Sequence[UnitLesson]) -> None:
    """Store the schedule, start the plans that it lacks, and bring every plan into line."""
    unit.save()
    unit.lessons.all().delete()
    runs, total = numbers(lessons), sum(lesson.periods for lesson in lessons)
    schedule = [_session(lesson, run) for lesson, run in zip(lessons, runs, strict=True)]
    for position, (lesson, run) in enumerate(zip(lessons, runs, strict=True)):
        number = f"{run}/{total}"
        header = {"unit": unit.name, "lesson_number": number, "topic": lesson.topic}
        given: Given = {
            "header": [_filled(header | {"pages": lesson.pages})],
            "standards": [_filled(row) for row in lesson.standards],
            "unit_schedule": schedule,
        }
        is_new = lesson.plan_id is None
        plan_id = lesson.plan_id or _start_plan(call, f"{number} {lesson.topic}").pk
        with _editing(call, plan_id) as plan:
            if plan and is_new:
                _share_details(call.state, plan, lesson.periods)
            if plan:
                _follow(plan, unit, given)
        lesson.unit, lesson.position, lesson.plan_id = unit, position, plan_id if plan else None
    UnitLesson.objects.bulk_create(lessons)
    if not lessons:
        unit.delete()


def _filled(row: dict[str, str]) -> dict[str, str]:
    return {field: text for field, text in row.items() if text}


def _session(lesson: UnitLesson, run: str) -> dict[str, str]:
    codes = "\n".join(f"[{row['code']}]" for row in lesson.standards if row.get("code"))
    row = {"topic": lesson.topic, "content": lesson.content, "pages": lesson.pages}
    return _filled({"lesson_number": run, **row, "standards": codes})


def _start_plan(call: Call[PlanState], title: str) -> Document:
    words = f"{call.state.header.text('subject')} {title}".split()
    return lessonplan.create(call.user, " ".join(words)[:200])


def _share_details(state: PlanState, plan: Call[PlanState], periods: int) -> None:
    for field in _SHARED_WITH_A_NEW_PLAN:
        if cell := state.header.cells.get(field):
            editing.write(plan, "header", plan.state.header, {field: cell.text}, mark=cell.mark)
    if (cell := state.header.cells.get("period_minutes")) and cell.text:
        minutes = min(state.record().period_minutes * periods // state.periods, MAX_MINUTES)
        values = {"period_minutes": str(minutes)}
        editing.write(plan, "header", plan.state.header, values, mark=cell.mark)


@contextmanager
def _editing(call: Call[PlanState], id: int) -> Iterator[Call[PlanState] | None]:
    """Another plan, within this call's transaction. None if the teacher has given it up."""
    if id == call.document.pk:
        yield call
        return
    lock(id)
    viewer = open_plan(call, id)
    other = Call.by(viewer, call.action, call.log) if viewer else None
    yield other
    if other and other.events:
        lessonplan.stream.append(other.document, other.events, other.state)


def _follow(plan: Call[PlanState], unit: Unit, given: Given) -> None:
    state, held = plan.state, held_in(plan.state)
    changed = {section: rows for section, rows in given.items() if rows != held[section]}
    if not changed and not is_unsettled(state):
        return
    _require_changeable(plan, [*changed])
    mark = editing.caller_provenance(plan)
    mark = mark.model_copy(update={"source": Source(kind="unit", name=unit.name), "pending": False})
    plan.record(ScheduleFollowed(rows=given, mark=mark, first_line=editing.next_id(plan)))
    title = old = plan.document.title
    for field in ("lesson_number", "topic"):
        was = held["header"][0].get(field, "")
        if was and f" {was} " in f" {title} ":
            title = f" {title} ".replace(f" {was} ", f" {given['header'][0][field]} ", 1).strip()
    if title != old:
        plan.record(Renamed(old=old, new=title[:200]))
        editing.save_title(plan, title[:200])


def is_unsettled(state: PlanState) -> bool:
    """Whether a review, or a choice between two edits, could yet change what the unit gave."""
    cells = [cell for field, cell in state.header.cells.items() if field in FROM_THE_UNIT]
    lines = [*state.sections.get("standards", []), *state.sections.get("unit_schedule", [])]
    cells += [cell for line in lines for cell in line.cells.values()]
    return any(line.pending for line in lines) or any(c.mark.pending or c.rivals for c in cells)


def _require_changeable(plan: Call[PlanState], sections: Sequence[Section]) -> None:
    names = {"title": plan.document.title}
    if plan.document.archived:
        reason = _("“%(title)s” is archived, so it cannot follow the schedule.") % names
        raise Refusal.of("unit", reason, _("Restore that plan, or take it out of the unit."))
    for section in sections:
        if section in plan.state.locked:
            names["section"] = str(labels.SECTIONS[section])
            reason = _("In “%(title)s”, %(section)s is locked, and this would change it.") % names
            raise Refusal.of("locked", reason, _("Unlock it in that plan first."))
