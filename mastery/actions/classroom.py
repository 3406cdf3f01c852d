"""What every tool on a class shares, and the two that read and edit the class itself."""

from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, StringConstraints

from handrail.actions import Answer, Call, Input, Invalid, Next, WhichPage, nearest, paginate_lines
from mastery.actions.arguments import PAGE_LENGTH, one_of
from mastery.engine import timetable
from mastery.engine.record import Record
from mastery.models import Classroom, Course, Enrolment, Module
from mastery.services import enrolling, roll, timetables
from mastery.services.documents import classroom_of
from mastery.workbench import CLASS_ROLES, INSTRUCTOR, mastery

class_action = partial(mastery.action, roles=CLASS_ROLES)
instructor_action = partial(mastery.action, roles=[INSTRUCTOR], writes=True)

ModuleId = Annotated[str, Field(max_length=80, description="The module's id.")]
Handle = Annotated[str, Field(max_length=20, description="A handle, such as learner-12.")]


def module_named(course: Course, slug: str) -> Module:
    modules = {each.slug: each for each in course.modules.all()}
    if not modules:
        raise Invalid.of("unknown_module", _("The course has no module yet."), _("Add one first."))
    return modules[one_of(slug, modules, "module")]


def learner_named(classroom: Classroom, handle: str) -> Enrolment:
    if enrolment := roll.by_handle(classroom, handle):
        return enrolment
    reason = _("There is no such learner in this class.")
    raise Invalid.of(
        "unknown_learner", reason, _("class_progress lists them."), message=reason, field="learner"
    )


def section_named(classroom: Classroom, name: str) -> str:
    known, name = roll.sections(classroom), roll.spellings(classroom, [name])[name]
    if not name or name in known:
        return name
    reason, remedy = _("There is no such section."), _("Leave it out.")
    if known:
        remedy = _("The nearest are: %(names)s.") % {"names": ", ".join(nearest(name, known, 5))}
    raise Invalid.of("unknown_section", reason, remedy, field="section")


def date_lines(classroom: Classroom, module: Module) -> list[str]:
    """The whole class's dates, and then those of each section that has its own."""
    rows = list(classroom.dates.filter(module=module))
    everyone = _("Whole class")
    return [
        f"{row.section or everyone}: "
        + timetable.sentence(timetables.windows(rows, row.section)[module.pk], classroom.zone)
        for row in rows
    ]


class ModuleName(BaseModel):
    id: str
    title: str


class ClassOutline(BaseModel):
    title: str
    course: str
    learners: int
    time_zone: str
    sections: list[str]
    modules: list[ModuleName]


@class_action(gettext_lazy("Read the class"), writes=False, text_says_all=True)
def get_class(call: Call[Record], args: WhichPage) -> Answer[ClassOutline]:
    """Read which course this class takes, its sections, and each module's gate and dates."""
    classroom = classroom_of(call)
    modules = list(classroom.course.modules.all())
    outline = ClassOutline(
        title=classroom.title,
        course=classroom.course.title,
        learners=enrolling.present(classroom).count(),
        time_zone=classroom.time_zone,
        sections=roll.sections(classroom),
        modules=[ModuleName(id=each.slug, title=each.title) for each in modules],
    )
    head = _("“%(title)s” takes the course “%(course)s”. Learners: %(learners)d.") % dict(outline)
    lines = [head, _("Times are in %(time_zone)s.") % dict(outline)]
    if outline.sections:
        lines.append(_("Sections: %(names)s.") % {"names": ", ".join(outline.sections)})
    for each in modules:
        lines.append(f"{each.slug}: {each.title}. {each.gate_rule.sentence()}")
        lines += [f"- {line}" for line in date_lines(classroom, each)]
    page = paginate_lines(lines, args.page, PAGE_LENGTH)
    return Answer("\n".join([*page.items, page.note]), outline, [Next(tool="class_progress")])


class ClassSettings(Input):
    title: Annotated[
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
        | None,
        Field(description="The class's name."),
    ] = None
    time_zone: Annotated[
        str | None,
        Field(max_length=64, description="Such as Asia/Seoul. Dates keep their clock times."),
    ] = None
    reminds: Annotated[
        bool | None, Field(description="Whether learners get mail about reviews and due dates.")
    ] = None


class Settings(BaseModel):
    title: str
    time_zone: str
    reminds: bool


@instructor_action(gettext_lazy("Save the settings"))
def edit_class(call: Call[Record], args: ClassSettings) -> Answer[Settings]:
    """Rename the class, set its time zone, or turn its reminders by mail on or off. What is left
    out stays as it is."""
    classroom, given = classroom_of(call), args.model_dump(exclude_none=True)
    if args.time_zone not in (None, classroom.time_zone):
        timetables.keep_clock_times(classroom, _zone(given["time_zone"]))
    for name, value in given.items():
        setattr(classroom, name, value)
    classroom.save(update_fields=list(given))
    saved = Settings.model_validate(classroom, from_attributes=True)
    zone = _("Times are in %(time_zone)s.") % dict(saved)
    mail = _("Reminders are on.") if saved.reminds else _("Reminders are off.")
    return Answer(f"{saved.title}. {zone} {mail}", saved)


def _zone(name: str) -> ZoneInfo:
    if name in (known := available_timezones()):
        return ZoneInfo(name)
    remedy = _("The nearest are: %(names)s.") % {"names": ", ".join(nearest(name, known))}
    raise Invalid.of("time_zone", _("There is no such time zone."), remedy, field="time_zone")
