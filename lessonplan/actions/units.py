"""A unit: its schedule, which is written once for all its lessons, and its one file."""

from collections.abc import Sequence
from typing import Annotated

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import (
    Answer,
    Call,
    Fault,
    Input,
    Invalid,
    Next,
    PageNumber,
    Refusal,
    paginate_lines,
    untrusted,
)
from handrail.history.models import Origin
from lessonplan.actions.arguments import Short, Text
from lessonplan.engine.lesson_numbers import LessonNumber
from lessonplan.engine.record import Standard
from lessonplan.engine.text import file_name
from lessonplan.models import Unit, UnitExport, UnitLesson
from lessonplan.replies import plan_text
from lessonplan.replies.readiness import assess
from lessonplan.services import standards, units
from lessonplan.services.editing import tidy
from lessonplan.state import PlanState
from lessonplan.tasks import UnitRequest, make_unit_file
from lessonplan.workbench import lessonplan

NEW_PLAN = 0
MAX_FAULTS = 8


class LessonRow(Input):
    plan: Annotated[
        int | None,
        Field(ge=0, description="Its plan's id; 0 starts one. By default, the plan in this place."),
    ] = None
    topic: Annotated[
        Short | None, Field(description="학습 주제. Empty text takes the lesson out of the unit.")
    ] = None
    content: Annotated[Text | None, Field(description="주요 내용 및 활동")] = None
    standards: Annotated[
        list[Text] | None, Field(max_length=10, description="Each is a code, a text, or both.")
    ] = None
    pages: Annotated[Short | None, Field(description="교과서 쪽수")] = None
    periods: Annotated[
        int | None, Field(ge=1, le=6, description="How many periods it takes; at first, 1.")
    ] = None
    order: Annotated[
        int | None, Field(ge=0, description="Its new place. By default, its place in this list.")
    ] = None


class Schedule(Input):
    name: Annotated[Short | None, Field(description="단원명. By default it stays.")] = None
    lessons: Annotated[
        list[LessonRow],
        Field(
            max_length=units.MAX_LESSONS,
            description="Every lesson, in order. A field that is left out stays as it is.",
        ),
    ]


class UnitPage(Input):
    page: PageNumber = 1


class ShownLesson(BaseModel):
    plan: int | None
    lesson_number: str
    topic: str
    content: str
    standards: list[str]
    pages: str


class ShownUnit(BaseModel):
    name: str | None
    """Null if the plan is in no unit."""
    lessons: list[ShownLesson]


class UnitFile(BaseModel):
    filename: str
    url: str
    lessons: int


@lessonplan.action(gettext_lazy("Read the unit"), writes=False, untrusted=True, text_says_all=True)
def read_unit(call: Call[PlanState], args: UnitPage) -> Answer[ShownUnit]:
    """The schedule of the unit that this plan is in, with the id of each lesson's plan."""
    return _shown(units.unit_of(call), args.page)


@lessonplan.action(gettext_lazy("Save the schedule"), writes=True, approval=True, untrusted=True)
def write_unit(call: Call[PlanState], args: Schedule) -> Answer[ShownUnit]:
    """Write the schedule (차시별 지도 계획) of this plan's unit, or start a unit from this plan.
    The schedule gives each lesson's plan its unit, number, topic, standards and pages, and a
    lesson with no plan gets one. A plan that is left out leaves the unit, and is kept. The
    teacher approves it first."""
    unit = units.unit_of(call) or Unit(owner=call.user, name=call.state.header.text("unit"))
    old = list(unit.lessons.all()) if unit.pk else []
    unit.name = tidy(unit.name if args.name is None else args.name)[:300]
    if not unit.name:
        raise Invalid.of("input", _("A unit needs a name."), _("Give one."), field="name")
    lessons, notes = _lessons(call, args.lessons, old)
    kept = [lesson.plan_id for lesson in lessons]
    if not old and call.document.pk not in kept:
        reason = _("A new unit must have this plan among its lessons.")
        raise Invalid.of("input", reason, _("Give its row a topic."))
    leaving = [lesson for lesson in old if lesson.plan_id and lesson.plan_id not in kept]
    notes += [_("“%(title)s” leaves the unit, and is kept.") % {"title": e.plan} for e in leaving]
    if call.log.origin != Origin.PAGE:
        call.confirm(_("Write the schedule of %(name)s") % {"name": unit}, _card(lessons) + notes)
    units.save(call, unit, lessons)
    answer = _shown(unit if lessons else None, 1)
    message = "\n".join([_("The schedule is saved, and every lesson follows it."), *notes])
    text = "\n".join([answer.text, *map(untrusted, notes[:3])])
    return Answer(text, answer.data, answer.next, message=message)


def _lessons(
    call: Call[PlanState], rows: Sequence[LessonRow], old: Sequence[UnitLesson]
) -> tuple[list[UnitLesson], list[str]]:
    named = [row.plan for row in rows if row.plan]
    if len(named) > len(set(named)):
        raise Invalid.of("input", _("One plan is in two rows."), _("Choose another for one."))
    in_place = dict(enumerate(old)) or _own_place(call, len(rows))
    known = {lesson.plan_id: lesson for lesson in old}
    placed, notes = [], list[str]()
    for index, row in enumerate(rows):
        was = in_place.get(index, UnitLesson())
        if row.plan:
            was = known.get(row.plan) or _from_plan(call, row.plan)
        elif row.plan == NEW_PLAN or was.plan_id in named:
            was = UnitLesson()
        lesson = _changed(call, was, row, notes)
        if lesson.topic:
            place = index + 1 if row.order is None else row.order
            # A row that was moved takes its new place from the row that was there.
            placed.append(((place, place - index), lesson))
        elif not was.topic and (lesson.content or lesson.standards or lesson.pages or row.plan):
            reason = _("Row %(number)d has no topic.") % {"number": index + 1}
            raise Invalid.of("input", reason, _("Give one."))
    return [lesson for _place, lesson in sorted(placed, key=lambda each: each[0])], notes


def _own_place(call: Call[PlanState], count: int) -> dict[int, UnitLesson]:
    """In a new unit, this plan takes the row that its number names."""
    number = LessonNumber.read(call.state.header.text("lesson_number"))
    place = min(max(number.lessons[0], 1), count) if number else 1
    return {place - 1: _from_plan(call, call.document.pk)}


def _from_plan(call: Call[PlanState], id: int) -> UnitLesson:
    reaches = call.agent is None or call.agent.reaches(lessonplan.name, id)
    viewer = units.open_plan(call, id) if reaches else None
    if viewer is None or UnitLesson.objects.filter(plan=id).exists():
        reason = _("A row names a plan that is not yours, or is in another unit.")
        raise Invalid.of("plan", reason, _("Choose another plan, or start a new one."))
    header, held = viewer.state.header, units.held_in(viewer.state)
    topic, pages = header.text("topic")[:300], header.text("pages")[:300]
    return UnitLesson(plan_id=id, topic=topic, pages=pages, standards=held["standards"])


def _changed(
    call: Call[PlanState], was: UnitLesson, row: LessonRow, notes: list[str]
) -> UnitLesson:
    lesson = UnitLesson(plan_id=was.plan_id, periods=row.periods or was.periods)
    for field in ("topic", "content", "pages"):
        given = getattr(row, field)
        setattr(lesson, field, getattr(was, field) if given is None else tidy(given))
    held = dict(zip(was.standard_names, was.standards, strict=True))
    subject = call.state.header.text("subject")
    for name in held if row.standards is None else filter(None, map(tidy, row.standards)):
        found, note = (held[name], "") if name in held else standards.resolve(name, subject)
        lesson.standards.append(found)
        if note and note not in notes:
            notes.append(note)
    return lesson


def _line(number: str, lesson: UnitLesson, standards: Sequence[str]) -> str:
    parts = (number, lesson.topic, lesson.content, ", ".join(standards), lesson.pages)
    return " | ".join(" ".join(part.split()) for part in parts if part)


def _card(lessons: Sequence[UnitLesson]) -> list[str]:
    return [
        _line(number, lesson, [str(Standard(**row)) for row in lesson.standards])
        + f" → {lesson.plan or _('A new plan')}"
        for number, lesson in zip(units.numbers(lessons), lessons, strict=True)
    ]


def _shown(unit: Unit | None, number: int) -> Answer[ShownUnit]:
    if unit is None:
        step = Next(tool="write_unit", why=_("Only if the teacher wants to start a unit."))
        return Answer(_("This plan is in no unit."), ShownUnit(name=None, lessons=[]), [step])
    lessons = list(unit.lessons.all())
    shown, lines = [], [f"# {untrusted(unit.name)}"]
    for run, lesson in zip(units.numbers(lessons), lessons, strict=True):
        names = lesson.standard_names
        lines.append(
            f"- `plan` {lesson.plan_id or '-'}: {untrusted(_line(run, lesson, names)[:500])}"
        )
        texts = {field: getattr(lesson, field) for field in ("topic", "content", "pages")}
        shown.append(ShownLesson(plan=lesson.plan_id, lesson_number=run, standards=names, **texts))
    page = paginate_lines(lines, number, plan_text.PAGE_CHARACTERS)
    more = Next(tool="read_unit", arguments={"page": page.number + 1}, why=_("Read on."))
    steps = [more] if page.number < page.count else []
    return Answer(
        "\n".join([*page.items, page.note]), ShownUnit(name=unit.name, lessons=shown), steps
    )


@lessonplan.action(gettext_lazy("Download the unit"), writes=False, approval=True, untrusted=True)
def export_unit(call: Call[PlanState], args: Input) -> Answer[UnitFile]:
    """Make one HWPX file of this plan's unit, on the built-in form: its schedule, and then every
    lesson. Each must meet the school's conditions, and unreviewed lines need the teacher's
    approval. The address works only in the teacher's browser."""
    unit = units.unit_of(call)
    if unit is None:
        reason, remedy = _("This plan is in no unit."), _("Write a schedule first.")
        raise Refusal.of("unit", reason, remedy, next=[Next(tool="write_unit")])
    request = UnitRequest(unit=unit.pk, name=unit.name, plans={})
    faults, unreviewed = [], []
    lessons = list(unit.lessons.all())
    for run, lesson in zip(units.numbers(lessons), lessons, strict=True):
        name = _("Lesson %(number)s:") % {"number": run}
        viewer = units.open_plan(call, lesson.plan_id) if lesson.plan_id else None
        if viewer is None:
            remedy = _("Save the schedule to start one, or take the lesson out.")
            faults.append(
                Fault(rule="unit", reason=f"{name} {_('It has no plan.')}", remedy=remedy)
            )
            continue
        readiness = assess(viewer)
        request.plans[viewer.document.pk] = readiness.plan
        if readiness.gaps:
            reason = " ".join([name, *readiness.order.unmet])
            faults.append(Fault(rule="contract", reason=reason, remedy=_("Finish its plan.")))
        if count := viewer.state.unreviewed:
            waiting = _("Changes that have not been reviewed: %(found)d.") % {"found": count}
            unreviewed.append(f"{name} {waiting}")
    if faults[MAX_FAULTS:]:
        more = _("And %(count)d more.") % {"count": len(faults) - MAX_FAULTS}
        faults[MAX_FAULTS:] = [Fault(rule="contract", reason=more, remedy=_("Finish its plan."))]
    if faults:
        raise Refusal(*faults)
    if unreviewed:
        call.confirm(_("Export the unit with changes that have not been reviewed"), unreviewed)
    call.compute(make_unit_file, request)
    url = settings.SITE_URL + UnitExport(unit=unit).get_absolute_url()
    file = UnitFile(filename=f"{file_name(unit.name)}.hwpx", url=url, lessons=len(lessons))
    text = _("%(name)s is ready. Download it from %(url)s")
    message = _("%(name)s is ready.") % {"name": file.filename}
    return Answer(text % {"name": untrusted(file.filename), "url": url}, file, message=message)
