"""The student's record: results, transfer credit and waivers."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, field_validator

from handrail.actions import Answer, Call, Event, Input, Invalid, Refusal
from planner import events
from planner.actions.arguments import CourseName, TermNumber, write_action
from planner.actions.writes import change, conclude, pin_edition
from planner.engine.catalogue import Catalogue
from planner.engine.check import all_dependents, violations
from planner.engine.credits import STEP
from planner.engine.plan import Plan
from planner.replies import wording
from planner.services.context import PlanContext
from planner.services.lookup import find_course
from planner.services.summary import PlanSummary
from planner.state import Failure, Placement, PlanState


class Result(Input):
    course: CourseName
    result: Annotated[
        Literal["completed", "failed", "planned"],
        Field(description="“planned” takes back a result that was recorded by mistake."),
    ]
    term: Annotated[
        TermNumber | None, Field(description="When it was taken. By default, where it is planned.")
    ] = None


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


@write_action(gettext_lazy("Record a result"))
def record_result(call: Call[PlanState], args: Result) -> Answer[PlanSummary]:
    """Record that a course was completed or failed. Its term, and those before, are then over. A
    failed course can be added again; the later courses that needed it are taken out, and come
    back if the failure is taken back."""
    context = PlanContext.of(call)
    code = find_course(context.catalogue, args.course).code
    term = args.term or _term_of(context, code)
    context.check_term(term)
    held = call.state.courses.get(code)
    if held and held.completed and held.term != term and args.result == "completed":
        code = context.next_take(code)
    event = events.ResultRecorded(course=code, term=term, result=args.result)
    if args.result == "failed":
        return _fail(call, context, event)
    if failure := context.state.failure(code, term):
        return _take_back(call, context, event, failure)
    return change(call, context, [event], in_past=True)


def _take_back(
    call: Call[PlanState], context: PlanContext, event: events.ResultRecorded, failure: Failure
) -> Answer[PlanSummary]:
    """The courses that the failure took out return to their terms, where they still fit."""
    state = context.state.model_copy(deep=True)
    state.failed.remove(failure)
    state.courses[event.course] = Placement(term=event.term, completed=event.result == "completed")
    plan = state.plan(context.catalogue)
    wanted = {code: term for code, term in failure.set_aside.items() if code not in plan.courses}
    back = _still_fitting(context.catalogue, plan, wanted)
    lines = [event.describe()]
    if back:
        lines.append(_("Put back: %(codes)s.") % {"codes": wording.short_list(list(back))})
    if left := [code for code in wanted if code not in back]:
        sentence = _("Not put back, as they no longer fit: %(codes)s.")
        lines.append(sentence % {"codes": wording.short_list(left)})
    added = [events.CourseAdded(course=code, term=term) for code, term in back.items()]
    # The course was taken in that term, whatever the catalogue now says of its credits or times.
    excused = ("credit_cap", "term_offered", "clash")
    return change(
        call, context, [event, *added], done=" ".join(lines), in_past=True, excused=excused
    )


def _still_fitting(catalogue: Catalogue, plan: Plan, courses: dict[str, int]) -> dict[str, int]:
    """They are tried together, since some may need each other."""
    kept = {code: term for code, term in courses.items() if term in plan.open_terms}
    while broken := kept.keys() & violations(catalogue, plan.adding(kept)):
        del kept[max(broken)]
    return kept


def _term_of(context: PlanContext, code: str) -> int:
    failed = (each.term for each in context.state.failed if each.course == code)
    if term := context.plan.courses.get(code) or max(failed, default=0):
        return term
    reason = _("%(code)s is in no term of the plan.") % {"code": code}
    remedy = _("Give the term in which it was taken.")
    raise Invalid.of("not_planned", reason, remedy, field="term")


def _fail(
    call: Call[PlanState], context: PlanContext, event: events.ResultRecorded
) -> Answer[PlanSummary]:
    """A failure is a fact, so only a protection can stand in its way."""
    plan, held = context.plan, context.plan.courses.get(event.course)
    if held is not None and held < event.term:
        reason = _("The plan holds %(course)s from before term %(term)d.") % event.model_dump()
        remedy = _("Give the term in which it was taken, or move it there first.")
        raise Refusal.of("already_planned", reason, remedy)
    later = replace(plan, first_open_term=max(plan.first_open_term, event.term + 1))
    lost = all_dependents(context.catalogue, later, event.course) if held == event.term else []
    pin_edition(call, context)
    call.record(event)
    set_aside = partial(events.CourseSetAside, failed=event.course, failed_term=event.term)
    call.record(*(set_aside(course=code, term=plan.courses[code]) for code in lost))
    done = event.describe()
    if held is not None and held > event.term:
        done += " " + _("It stays in term %(term)d, as a second attempt.") % {"term": held}
    if lost:
        done += " " + _("Taken out, as they needed it: %(codes)s.") % {
            "codes": wording.short_list(lost)
        }
    return conclude(call, context, done)


@write_action(gettext_lazy("Record transfer credit"))
def record_transfer(call: Call[PlanState], args: Transfer) -> Answer[PlanSummary]:
    """Record credit from elsewhere. Credit for a course meets prerequisites and counts in tracks
    and totals; other credit counts in totals only. Neither loads a term."""
    context = PlanContext.of(call)
    facts: list[Event[PlanState]] = []
    if args.course is not None:
        facts.append(events.CourseCredited(course=_creditable(context, args.course, exempt=False)))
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
def record_waiver(call: Call[PlanState], args: Waiver) -> Answer[PlanSummary]:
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


def _creditable(context: PlanContext, name: str, *, exempt: bool) -> str:
    code = find_course(context.catalogue, name).code
    held = context.state.courses.get(code)
    if held and (held.completed or (held.term == 0 and held.exempt == exempt)):
        reason = _("%(code)s is already on the record.") % {"code": code}
        raise Refusal.of("already_held", reason, _("Nothing is needed."))
    return code
