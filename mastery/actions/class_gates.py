"""Setting a module's gate. It belongs to the course, so it holds in every class that takes it."""

from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, Refusal
from mastery.actions.classroom import ModuleId, module_named
from mastery.engine.gate_rule import MAX_SIZE
from mastery.engine.record import Record
from mastery.models import Course, Module
from mastery.services import gate_settings, marks
from mastery.services.banks import courses_of
from mastery.services.documents import classroom_of, course_of, tell_records
from mastery.workbench import AUTHOR, CLASS_ROLES, INSTRUCTOR, mastery

_COLUMNS = {"size": "gate_size", "minutes": "gate_minutes", "overall": "pass_overall"}


class GateSettings(Input):
    module: ModuleId
    size: Annotated[int | None, Field(ge=1, le=MAX_SIZE, description="Questions in a sitting.")] = (
        None
    )
    overall: Annotated[
        bool | None,
        Field(description="True for one pass mark. False for one in each of four equal parts."),
    ] = None
    pass_mark: Annotated[
        int | None,
        Field(ge=1, le=MAX_SIZE, description="Right answers needed: in all, or in each part."),
    ] = None
    minutes: Annotated[int | None, Field(ge=1, le=600, description="For a sitting.")] = None
    sittings: Annotated[
        int | None, Field(ge=1, le=10, description="How often a learner may sit it.")
    ] = None
    has_exam: Annotated[
        bool | None, Field(description="Whether those who pass the gate are offered an exam.")
    ] = None
    part_credit: Annotated[
        bool | None, Field(description="Whether the module's exam credits partly right answers.")
    ] = None
    marked_by: Annotated[
        Literal["gate", "exam"] | None,
        Field(description="Whether the best sitting or the best exam is the module's mark."),
    ] = None


class GateOdds(BaseModel):
    size: int
    overall: bool
    pass_mark: int
    minutes: int
    sittings: int
    sittings_supplied: int
    guesser: float
    knows_90: float


def with_settings(course: Course, args: GateSettings) -> tuple[Module, dict[str, object]]:
    """The module as it would be, unsaved, and the columns that differ."""
    module = module_named(course, args.module)
    given = args.model_dump(exclude_none=True, exclude={"module"})
    columns = {_COLUMNS.get(name, name): value for name, value in given.items()}
    changes = {name: value for name, value in columns.items() if getattr(module, name) != value}
    if changes.keys() & {"gate_size", "pass_overall"} and args.pass_mark is None:
        reason = _("The old pass mark would mean something else in this gate.")
        raise Invalid.of("pass_mark", reason, _("Give the pass mark too."), field="pass_mark")
    for name, value in changes.items():
        setattr(module, name, value)
    if faults := list(gate_settings.faults(module)):
        raise Invalid(*faults)
    return module, changes


@mastery.action(gettext_lazy("See the odds"), writes=False, roles=[AUTHOR, *CLASS_ROLES])
def gate_odds(call: Call[Record], args: GateSettings) -> Answer[GateOdds]:
    """See a module's gate and the exact chance that a blind guesser passes it, as it is or with
    the settings given. It saves nothing."""
    module, changes = with_settings(_course(call), args)
    save = Next(tool="set_gate", arguments=args.model_dump(exclude_none=True), why=_("To save it."))
    may_save = changes and call.member.role in (AUTHOR, INSTRUCTOR)
    return Answer(*_described(module), [save] if may_save else [])


@mastery.action(gettext_lazy("Save the gate"), writes=True, roles=[AUTHOR, INSTRUCTOR])
def set_gate(call: Call[Record], args: GateSettings) -> Answer[GateOdds]:
    """Set a module's gate, for every class of the course: its size, time, pass mark and sittings,
    and how its exam is marked. What is left out stays. Sittings and exams already begun keep their
    terms."""
    course = _course(call)
    if call.member.role != AUTHOR and not courses_of(call.user).contains(course):
        reason = _("Only a teacher of the course can change its gates.")
        raise Refusal.of("not_author", reason, _("Ask an admin to name you as one."))
    module, changes = with_settings(course, args)
    module.save(update_fields=list(changes))
    tell_records(course.enrolments.all())
    if "marked_by" in changes:
        for enrolment in course.enrolments.present():
            marks.announce(enrolment)
    return Answer(*_described(module))


def _course(call: Call[Record]) -> Course:
    return course_of(call) if call.member.role == AUTHOR else classroom_of(call).course


def _described(module: Module) -> tuple[str, GateOdds]:
    found = gate_settings.odds(module)
    data = GateOdds(
        **dict(module.gate_rule),
        minutes=module.gate_minutes,
        sittings=module.sittings,
        sittings_supplied=found.sittings,
        guesser=found.guesser,
        knows_90=found.knows_90,
    )
    terms = _("Minutes: %(minutes)d. Sittings: %(sittings)d.") % dict(data)
    lines = [*gate_settings.sentences(module, found), f"{module.gate_rule.sentence()} {terms}"]
    if not module.has_exam:
        lines.append(_("It has no exam."))
    elif module.part_credit:
        lines.append(_("Its exam gives part credit."))
    by_exam = module.marked_by == "exam"
    lines.append(_("The mark is the best exam.") if by_exam else _("The mark is the best sitting."))
    return "\n".join(lines), data
