"""The student's record: transfer credit and waivers."""

from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, field_validator

from handrail.actions import Answer, Call, Event, Input, Invalid, Refusal
from planner import events
from planner.actions.arguments import CourseName, write_action
from planner.actions.writes import change, require_real
from planner.engine.credits import STEP
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.grading import passing_grade
from planner.services.lookup import find_course
from planner.state import PlanState


class Transfer(Input):
    course: Annotated[
        CourseName | None, Field(description="The code of the course that the credit is for.")
    ] = None
    credits: Annotated[
        float | None,
        Field(
            ge=0,
            le=1000,
            description="The total of credit for no particular course. It replaces the last total.",
        ),
    ] = None
    grade: Annotated[
        str, Field(max_length=20, description="The course's grade, for minimums. It is in no GPA.")
    ] = ""

    @field_validator("credits")
    @classmethod
    def _in_quarters(cls, credits: float | None) -> float | None:
        if credits and credits % STEP:
            raise ValueError(_("Credits go in steps of 0.25."))
        return credits


class Waiver(Input):
    course: CourseName
    waives: Annotated[
        Literal["prerequisites", "course"],
        Field(description="Its prerequisites, or the course itself: done, but with no credit."),
    ] = "prerequisites"
    withdraw: Annotated[bool, Field(description="True takes the waiver back.")] = False


@write_action(gettext_lazy("Record transfer credit"))
def record_transfer(call: Call[PlanState], args: Transfer) -> Answer[PlanChange]:
    """Record credit from elsewhere. Credit for a course meets prerequisites and counts in tracks
    and totals; other credit counts in totals only. Neither loads a term."""
    context = PlanContext.of(call)
    facts: list[Event[PlanState]] = []
    if args.course is not None:
        grade = passing_grade(context.catalogue.scale, args.grade)
        code = _creditable(context, args.course, exempt=False, grade=grade)
        facts.append(events.CourseCredited(course=code, grade=grade))
    if args.credits is not None:
        facts.append(events.TransferCreditsSet(credits=args.credits))
    if not facts:
        remedy = _("Give `course`, `credits` or both.")
        reason = _("No credit is named.")
        raise Invalid.of("nothing_given", reason, remedy, message=reason)
    lines = [event.describe() for event in facts]
    if (old := context.state.transfer_credits) and args.credits not in (None, old):
        replaced = _("This replaces the %(old)g recorded before. To keep both, record %(sum)g.")
        lines.append(replaced % {"old": old, "sum": old + (args.credits or 0)})
    return change(call, context, facts, done=" ".join(lines))


@write_action(gettext_lazy("Record a waiver"))
def record_waiver(call: Call[PlanState], args: Waiver) -> Answer[PlanChange]:
    """Record a waiver that the institution has granted: of a course's prerequisites, or of the
    course itself."""
    context = PlanContext.of(call)
    code = find_course(context.catalogue, args.course).code
    whole = args.waives == "course"
    if (code in (context.plan.exempt if whole else context.plan.waived)) != args.withdraw:
        words = {"code": code}
        there, absent = _("%(code)s has that waiver already."), _("%(code)s has no such waiver.")
        reason = (absent if args.withdraw else there) % words
        raise Refusal.of("waiver", reason, _("Nothing is needed."))
    if not whole:
        return change(call, context, [events.WaiverSet(course=code, waived=not args.withdraw)])
    if args.withdraw:
        return change(call, context, [events.CourseRemoved(course=code, term=0)])
    credited = events.CourseCredited(course=_creditable(context, code, exempt=True), exempt=True)
    return change(call, context, [credited])


def _creditable(context: PlanContext, name: str, *, exempt: bool, grade: str = "") -> str:
    code = find_course(context.catalogue, name).code
    require_real(code)
    held = context.state.courses.get(code)
    same = held and held.term == 0 and held.exempt == exempt and grade in ("", held.grade)
    if held and (held.completed or same):
        reason = _("%(code)s is already on the record.") % {"code": code}
        raise Refusal.of("already_held", reason, _("Nothing is needed."))
    return code
