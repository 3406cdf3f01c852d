"""A class's dates, and one learner's extensions and extra time."""

import re
from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Refusal
from mastery.actions.classroom import (
    Handle,
    ModuleId,
    class_action,
    date_lines,
    instructor_action,
    learner_named,
    module_named,
    section_named,
)
from mastery.engine import timetable
from mastery.engine.record import Record
from mastery.models import Classroom, Enrolment, Module, ModuleDates
from mastery.services import timetables
from mastery.services.documents import classroom_of, tell_records
from mastery.services.syllabus import Syllabus
from mastery.workbench import mastery

MAX_EXTRA_PERCENT = 300

_MOMENT = re.compile(r"20\d\d-\d\d-\d\d(?P<time>[T ]\d\d:\d\d.*)?")


class Dates(Input):
    module: ModuleId
    opens: Annotated[
        str | None,
        Field(
            max_length=40, description='As 2027-03-01T09:00, in the class\'s zone. "" clears it.'
        ),
    ] = None
    due: Annotated[
        str | None,
        Field(max_length=40, description='Likewise. A date alone means 23:59. "" clears it.'),
    ] = None
    section: Annotated[
        str, Field(max_length=100, description="A section's name. The default is the whole class.")
    ] = ""


class Window(BaseModel):
    opens: datetime | None
    due: datetime | None


@instructor_action(gettext_lazy("Save the dates"))
def set_module_dates(call: Call[Record], args: Dates) -> Answer[Window]:
    """Set when a module's sittings and exam open and are due, for the class or for one section.
    A date that is left out stays. Once a module is due, learners go on to the next, passed or
    not."""
    classroom = classroom_of(call)
    module = module_named(classroom.course, args.module)
    section = section_named(classroom, args.section)
    row = classroom.dates.get_or_create(module=module, section=section)[0]
    if args.opens is not None:
        row.opens = _moment(args.opens, classroom.zone, "opens")
    if args.due is not None:
        row.due = _moment(args.due, classroom.zone, "due")
    if row.opens or row.due:
        row.save()
    else:
        row.delete()
    rows = list(classroom.dates.filter(module=module))
    _refuse_backwards(classroom, module, rows)
    classroom.enrolments.update(remind_at=None)
    tell_records(classroom.enrolments.all())
    window = timetables.windows(rows, section).get(module.pk, timetable.Window())
    lines = date_lines(classroom, module) or [_("It has no dates, so it is always open.")]
    if window.due and window.due <= call.now:
        lines.append(_("That due date has passed, so the module is closed now."))
    return Answer("\n".join([module.title, *lines]), Window(opens=window.opens, due=window.due))


def _refuse_backwards(classroom: Classroom, module: Module, rows: list[ModuleDates]) -> None:
    """A section's own date can also clash with the one that it takes from the class."""
    for row in rows:
        window = timetables.windows(rows, row.section)[module.pk]
        if window.opens and window.due and window.due <= window.opens:
            reason = _("It would be due before it opens. %(who)s: %(dates)s") % {
                "who": row.section or _("Whole class"),
                "dates": timetable.sentence(window, classroom.zone),
            }
            raise Refusal.of("due_first", reason, _("Move one of the two."), field="due")


def _moment(text: str, zone: ZoneInfo, field: str) -> datetime | None:
    if not (text := text.strip()):
        return None
    try:
        if not (found := _MOMENT.fullmatch(text)):
            raise ValueError
        day_end = "T23:59" * (field == "due" and not found["time"])
        moment = datetime.fromisoformat(text + day_end)
    except ValueError:
        reason, remedy = _("That is not a date."), _("Write it as 2027-03-01 or 2027-03-01T09:00.")
        raise Invalid.of("date", reason, remedy, field=field) from None
    instant = moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    if not moment.tzinfo and instant.astimezone(zone).replace(tzinfo=None) != moment:
        reason = _("The clocks skip that time in %(zone)s.") % {"zone": zone}
        raise Invalid.of("date", reason, _("Choose another."), field=field)
    return instant


class Later(Input):
    learner: Handle
    module: ModuleId
    due: Annotated[
        str,
        Field(max_length=40, description='Their own due date, as 2027-03-08T23:59. "" ends it.'),
    ]


@class_action(gettext_lazy("Save the extension"), writes=True)
def give_extension(call: Call[Record], args: Later) -> Answer[Window]:
    """Give one learner a later due date for a module. If they had gone on past it, they return to
    it until they complete it, run out of sittings, or the new date comes."""
    classroom = classroom_of(call)
    enrolment = learner_named(classroom, args.learner)
    module = module_named(classroom.course, args.module)
    enrolment.extensions.filter(module=module).delete()
    if due := _moment(args.due, classroom.zone, "due"):
        usual = timetables.of(enrolment).window(module.pk).due
        if usual is None:
            reason = _("This module has no due date to extend.")
            raise Refusal.of("no_due_date", reason, _("Set its dates first."), field="module")
        if due <= (earliest := max(usual, call.now)):
            remedy = _("Give a time after %(time)s.")
            remedy %= {"time": timetable.local(earliest, classroom.zone)}
            raise Refusal.of("not_later", _("That gives no more time."), remedy, field="due")
        enrolment.extensions.create(module=module, due=due)
    (theirs := Enrolment.objects.filter(pk=enrolment.pk)).update(remind_at=None)
    tell_records(theirs)
    window = timetables.of(enrolment).window(module.pk)
    text = f"{enrolment.handle}, {module.title}. {timetable.sentence(window, classroom.zone)}"
    if due and _has_no_sitting(enrolment, module):
        text += " " + _("They have no sitting left, so the teacher must also allow another.")
    return Answer(text, Window(opens=window.opens, due=window.due))


def _has_no_sitting(enrolment: Enrolment, module: Module) -> bool:
    assert enrolment.document is not None
    record = mastery.stream.state_of(enrolment.document)
    return not record.paper and Syllabus(enrolment.course).is_spent(record, module)


class ExtraTime(Input):
    learner: Handle
    percent: Annotated[
        int, Field(ge=0, le=MAX_EXTRA_PERCENT, description="50 is time and a half. 0 ends it.")
    ]


class Minutes(BaseModel):
    percent: int
    exam_minutes: int


@class_action(gettext_lazy("Save the extra time"), writes=True)
def set_extra_time(call: Call[Record], args: ExtraTime) -> Answer[Minutes]:
    """Give one learner more time in every sitting and exam that they begin from now on."""
    classroom = classroom_of(call)
    enrolment = learner_named(classroom, args.learner)
    enrolment.extra_time = args.percent
    enrolment.save(update_fields=["extra_time"])
    tell_records(Enrolment.objects.filter(pk=enrolment.pk))
    minutes = enrolment.minutes_for(classroom.course.exam_minutes)
    data = Minutes(percent=args.percent, exam_minutes=minutes)
    text = _("Extra time: %(percent)d%%. Their exam now takes %(exam_minutes)d min.") % dict(data)
    if enrolment.testing:
        text += " " + _("The sitting or exam that is under way keeps its time.")
    return Answer(f"{enrolment.handle}. {text}", data)
