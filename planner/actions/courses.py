"""Adding, moving, swapping and removing planned courses."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Fault, Input, Next, Refusal
from planner.actions.arguments import CourseName, Placing, writing
from planner.actions.writes import change
from planner.engine.check import dependents, fallout, faults_of_adding
from planner.events import CourseAdded, CourseMoved, CourseRemoved
from planner.replies import wording
from planner.services.context import Desk, as_faults
from planner.services.lookup import find_course, squash
from planner.services.summary import Standing
from planner.state import PlanState


class Removal(Input):
    course: CourseName
    with_dependents: Annotated[
        bool, Field(description="True also removes the planned courses that depend on it.")
    ] = False


class Swap(Input):
    course: Annotated[CourseName, Field(description="The code of the planned course that goes.")]
    replacement: Annotated[CourseName, Field(description="The code of the one that comes.")]


@writing(gettext_lazy("Add a course"))
def add_course(call: Call[PlanState], args: Placing) -> Answer[Standing]:
    """Put a course in a term of the plan. It must meet its prerequisites, be offered then, fit the
    credit cap, clash with no planned course and leave every protected track open."""
    desk = Desk.of(call.state)
    code = unplanned(desk, args.course, args.term)
    words = {"code": code, "title": desk.catalogue.courses[code].title, "term": args.term}
    done = _("Added %(code)s (%(title)s) to term %(term)d.") % words
    try:
        return change(call, desk, [CourseAdded(course=code, term=args.term)], done=done)
    except Refusal as refusal:
        refusal.next = _where_it_fits(desk, code, args.term)
        raise


def _where_it_fits(desk: Desk, code: str, refused: int) -> list[Next]:
    if not faults_of_adding(desk.catalogue, desk.plan, code, refused):
        return []  # It fits there, so a protection refused it.
    term = desk.likeliest_term(code)
    if faults_of_adding(desk.catalogue, desk.plan, code, term):
        return []
    why = _("The first term where it fits.")
    return [Next(tool="add_course", arguments={"course": code, "term": term}, why=why)]


@writing(gettext_lazy("Move a course"))
def move_course(call: Call[PlanState], args: Placing) -> Answer[Standing]:
    """Move a planned course to another term. The rules of add_course hold, and the courses that
    depend on it must still be able to follow it."""
    desk = Desk.of(call.state)
    code = _unfinished(desk, args.course)
    desk.check_term(args.term)
    if (old := desk.plan.courses[code]) == args.term:
        reason = _("%(code)s is already in term %(term)d.") % {"code": code, "term": old}
        raise Refusal(Fault(rule="already_planned", reason=reason, remedy=_("Nothing is needed.")))
    return change(call, desk, [CourseMoved(course=code, old_term=old, term=args.term)])


@writing(gettext_lazy("Swap a course"))
def swap_course(call: Call[PlanState], args: Swap) -> Answer[Standing]:
    """Replace a planned course with another in the same term, in one step."""
    desk = Desk.of(call.state)
    old = _unfinished(desk, args.course)
    if not (term := desk.plan.courses[old]):
        reason = _("%(code)s is held from before the plan, and has no term.") % {"code": old}
        message = reason + " " + _("Remove it instead.")
        remedy = _("Use remove_course.")
        raise Refusal(Fault(rule="no_term", reason=reason, remedy=remedy, message=message))
    added = CourseAdded(course=unplanned(desk, args.replacement, term, "replacement"), term=term)
    return change(call, desk, [CourseRemoved(course=old, term=term), added])


@writing(gettext_lazy("Remove a course"))
def remove_course(call: Call[PlanState], args: Removal) -> Answer[Standing]:
    """Take a course, or transfer credit for one, out of the plan, unless another planned course
    depends on it."""
    desk = Desk.of(call.state)
    code = _unfinished(desk, args.course)
    others = fallout(desk.catalogue, desk.plan, code)
    if not args.with_dependents and (faults := dependents(desk.catalogue, desk.plan, code)):
        why = _("Only if these should go too: %(codes)s.") % {"codes": wording.some(others)}
        step = Next(
            tool="remove_course", arguments={"course": code, "with_dependents": True}, why=why
        )
        raise Refusal(*as_faults(faults), next=[step] if others else [])
    events = [CourseRemoved(course=c, term=desk.plan.courses[c]) for c in [code, *others]]
    return change(call, desk, events)


def unplanned(desk: Desk, name: str, term: int, field: str = "course") -> str:
    """The code under which the named course would be added."""
    code = desk.next_take(find_course(desk.catalogue, name, field).code)
    desk.check_term(term)
    if code in desk.plan.courses:
        move = Next(tool="move_course", arguments={"course": code, "term": term})
        movable = (
            desk.plan.courses[code] != term and desk.plan.courses[code] in desk.plan.open_terms
        )
        faults = as_faults(faults_of_adding(desk.catalogue, desk.plan, code, term))
        raise Refusal(*faults, next=[move] if movable else [])
    return code


def planned(desk: Desk, name: str) -> str:
    # A course that has left the catalogue can still be taken out of a plan.
    gone = (code for code in desk.plan.courses if code not in desk.catalogue.courses)
    code = next((code for code in gone if squash(code) == squash(name)), None)
    code = code or find_course(desk.catalogue, name).code
    if code in desk.plan.courses:
        return code
    held = wording.some(list(desk.plan.courses), 600) or _("nothing")
    raise Refusal(
        Fault(
            rule="not_planned",
            reason=_("%(code)s is not in the plan.") % {"code": code},
            remedy=_("The plan holds: %(codes)s.") % {"codes": held},
        )
    )


def _unfinished(desk: Desk, name: str) -> str:
    code = planned(desk, name)
    if desk.state.courses[code].completed:
        reason = _("%(code)s is completed.") % {"code": code}
        remedy = _("If that is a mistake, first call record_result with the result “planned”.")
        message = reason + " " + _("If that is a mistake, take back the result first.")
        raise Refusal(Fault(rule="completed", reason=reason, remedy=remedy, message=message))
    return code
