"""The student's record: results, transfer credit and waivers."""

from dataclasses import replace
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, field_validator

from handrail.actions import Answer, Call, Event, Fault, Input, Invalid, Refusal
from planner.actions.arguments import CourseName, TermNumber, writing
from planner.actions.writes import change, conclude, keep_edition
from planner.engine.catalogue import Catalogue
from planner.engine.check import fallout, misfits
from planner.engine.credits import STEP
from planner.engine.plan import Plan
from planner.events import (
    CourseAdded,
    CourseCredited,
    CourseRemoved,
    CourseSetAside,
    ResultRecorded,
    TransferCreditsSet,
    WaiverSet,
)
from planner.replies import wording
from planner.services.context import Desk
from planner.services.lookup import find_course
from planner.services.summary import Standing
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


@writing(gettext_lazy("Record a result"))
def record_result(call: Call[PlanState], args: Result) -> Answer[Standing]:
    """Record that a course was completed or failed. Its term, and those before, are then over. A
    failed course can be added again; the later courses that needed it are taken out, and come
    back if the failure is taken back."""
    desk = Desk.of(call.state)
    code = find_course(desk.catalogue, args.course).code
    term = args.term or _term_of(desk, code)
    desk.check_term(term)
    held = call.state.courses.get(code)
    if held and held.completed and held.term != term and args.result == "completed":
        code = desk.next_take(code)
    event = ResultRecorded(course=code, term=term, result=args.result)
    if args.result == "failed":
        return _fail(call, desk, event)
    if failure := desk.state.failure(code, term):
        return _take_back(call, desk, event, failure)
    return change(call, desk, [event], in_past=True)


def _take_back(
    call: Call[PlanState], desk: Desk, event: ResultRecorded, failure: Failure
) -> Answer[Standing]:
    """The courses that the failure took out return to their terms, where they still fit."""
    state = desk.state.model_copy(deep=True)
    state.failed.remove(failure)
    state.courses[event.course] = Placement(term=event.term, completed=event.result == "completed")
    plan = state.plan(desk.catalogue)
    wanted = {code: term for code, term in failure.set_aside.items() if code not in plan.courses}
    back = _still_fitting(desk.catalogue, plan, wanted)
    lines = [event.describe()]
    if back:
        lines.append(_("Put back: %(codes)s.") % {"codes": wording.some(list(back))})
    if left := [code for code in wanted if code not in back]:
        sentence = _("Not put back, as they no longer fit: %(codes)s.")
        lines.append(sentence % {"codes": wording.some(left)})
    added = [CourseAdded(course=code, term=term) for code, term in back.items()]
    return change(call, desk, [event, *added], done=" ".join(lines), in_past=True)


def _still_fitting(catalogue: Catalogue, plan: Plan, courses: dict[str, int]) -> dict[str, int]:
    """They are tried together, since some may need each other."""
    kept = {code: term for code, term in courses.items() if term in plan.open_terms}
    while broken := kept.keys() & misfits(catalogue, plan.adding(kept)):
        del kept[max(broken)]
    return kept


def _term_of(desk: Desk, code: str) -> int:
    failed = (each.term for each in desk.state.failed if each.course == code)
    if term := desk.plan.courses.get(code) or max(failed, default=0):
        return term
    reason = _("%(code)s is in no term of the plan.") % {"code": code}
    remedy = _("Give the term in which it was taken.")
    raise Invalid(Fault(rule="not_planned", reason=reason, remedy=remedy, field="term"))


def _fail(call: Call[PlanState], desk: Desk, event: ResultRecorded) -> Answer[Standing]:
    """A failure is a fact, so only a protection can stand in its way."""
    plan, held = desk.plan, desk.plan.courses.get(event.course)
    if held is not None and held < event.term:
        reason = _("The plan holds %(course)s from before term %(term)d.") % event.model_dump()
        remedy = _("Give the term in which it was taken, or move it there first.")
        raise Refusal(Fault(rule="already_planned", reason=reason, remedy=remedy))
    later = replace(plan, first_open_term=max(plan.first_open_term, event.term + 1))
    lost = fallout(desk.catalogue, later, event.course) if held == event.term else []
    keep_edition(call, desk)
    call.record(event)
    for code in lost:
        term = plan.courses[code]
        call.record(
            CourseSetAside(course=code, term=term, failed=event.course, failed_term=event.term)
        )
    done = event.describe()
    if held is not None and held > event.term:
        done += " " + _("It stays in term %(term)d, as a second attempt.") % {"term": held}
    if lost:
        done += " " + _("Taken out, as they needed it: %(codes)s.") % {"codes": wording.some(lost)}
    return conclude(call, desk, done)


@writing(gettext_lazy("Record transfer credit"))
def record_transfer(call: Call[PlanState], args: Transfer) -> Answer[Standing]:
    """Record credit from elsewhere. Credit for a course meets prerequisites and counts in tracks
    and totals; other credit counts in totals only. Neither loads a term."""
    desk = Desk.of(call.state)
    events: list[Event[PlanState]] = []
    if args.course is not None:
        events.append(CourseCredited(course=_creditable(desk, args.course, exempt=False)))
    if args.credits is not None:
        events.append(TransferCreditsSet(credits=args.credits))
    if not events:
        remedy = _("Give `course`, `credits` or both.")
        reason = _("No credit is named.")
        raise Invalid(Fault(rule="nothing_given", reason=reason, remedy=remedy, message=reason))
    lines = [event.describe() for event in events]
    if (old := desk.state.transfer_credits) and args.credits not in (None, old):
        replaced = _("This replaces the %(old)g recorded before. To keep both, record %(sum)g.")
        lines.append(replaced % {"old": old, "sum": old + (args.credits or 0)})
    return change(call, desk, events, done=" ".join(lines))


@writing(gettext_lazy("Record a waiver"))
def record_waiver(call: Call[PlanState], args: Waiver) -> Answer[Standing]:
    """Record a waiver that the institution has granted: of a course's prerequisites, or of the
    course itself."""
    desk = Desk.of(call.state)
    code = find_course(desk.catalogue, args.course).code
    whole = args.waives == "course"
    if (code in (desk.plan.exempt if whole else desk.plan.waived)) != args.withdraw:
        words = {"code": code}
        there, absent = _("%(code)s has that waiver already."), _("%(code)s has no such waiver.")
        reason = (absent if args.withdraw else there) % words
        raise Refusal(Fault(rule="waiver", reason=reason, remedy=_("Nothing is needed.")))
    if not whole:
        return change(call, desk, [WaiverSet(course=code, waived=not args.withdraw)])
    if args.withdraw:
        return change(call, desk, [CourseRemoved(course=code, term=0)])
    return change(
        call, desk, [CourseCredited(course=_creditable(desk, code, exempt=True), exempt=True)]
    )


def _creditable(desk: Desk, name: str, *, exempt: bool) -> str:
    code = find_course(desk.catalogue, name).code
    held = desk.state.courses.get(code)
    if held and (held.completed or (held.term == 0 and held.exempt == exempt)):
        reason = _("The student already has %(code)s.") % {"code": code}
        raise Refusal(Fault(rule="already_held", reason=reason, remedy=_("Nothing is needed.")))
    return code
