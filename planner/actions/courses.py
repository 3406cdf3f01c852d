"""Adding, moving, swapping and removing planned courses."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Next, Refusal
from planner.actions.arguments import ChosenCredits, CourseName, Placing, write_action
from planner.actions.writes import change
from planner.engine.catalogue import RETAKE
from planner.engine.check import all_dependents, dependents, faults_of_adding
from planner.events import CourseAdded, CourseMoved, CourseRemoved
from planner.replies import wording
from planner.services.change import PlanChange
from planner.services.context import PlanContext, as_faults
from planner.services.lookup import find_course, find_size, squash
from planner.state import PlanState


class Addition(Placing):
    credits: ChosenCredits = None


class Removal(Input):
    course: CourseName
    with_dependents: Annotated[
        bool, Field(description="True also removes the planned courses that depend on it.")
    ] = False


class Swap(Input):
    course: Annotated[CourseName, Field(description="The code of the planned course that goes.")]
    replacement: Annotated[CourseName, Field(description="The code of the one that comes.")]


@write_action(gettext_lazy("Add a course"), adds_only=True)
def add_course(call: Call[PlanState], args: Addition) -> Answer[PlanChange]:
    """Put a course in a term of the plan. It must meet its prerequisites, be offered then, fit the
    credit cap, clash with no planned course and leave every protected track open. A passed
    course whose grade is too low for a rule is added as a retake."""
    context = PlanContext.of(call)
    code = unplanned(context, args.course, args.term)
    if args.credits is not None:
        code = find_size(context.catalogue, code, args.credits)
    words = {"code": code, "title": find_course(context.catalogue, code).title, "term": args.term}
    done = _("Added %(code)s (%(title)s) to term %(term)d.") % words
    try:
        return change(call, context, [CourseAdded(course=code, term=args.term)], done=done)
    except Refusal as refusal:
        refusal.next = [*_where_it_fits(context, code, args.term), *refusal.next]
        raise


def _where_it_fits(context: PlanContext, code: str, refused: int) -> list[Next]:
    if not faults_of_adding(context.catalogue, context.plan, code, refused):
        return []  # It fits there, so a protection refused it.
    term = context.likeliest_term(code)
    if faults_of_adding(context.catalogue, context.plan, code, term):
        return []
    why = _("The first term where it fits.")
    return [Next(tool="add_course", arguments={"course": code, "term": term}, why=why)]


@write_action(gettext_lazy("Move a course"))
def move_course(call: Call[PlanState], args: Placing) -> Answer[PlanChange]:
    """Move a planned course to another term. The rules of add_course hold, and the courses that
    depend on it must still be able to follow it."""
    context = PlanContext.of(call)
    code = _unfinished(context, args.course)
    context.check_term(args.term)
    if (old := context.plan.courses[code]) == args.term:
        reason = _("%(code)s is already in term %(term)d.") % {"code": code, "term": old}
        raise Refusal.of("already_planned", reason, _("Nothing is needed."))
    return change(call, context, [CourseMoved(course=code, old_term=old, term=args.term)])


@write_action(gettext_lazy("Swap a course"))
def swap_course(call: Call[PlanState], args: Swap) -> Answer[PlanChange]:
    """Replace a planned course with another in the same term, in one step."""
    context = PlanContext.of(call)
    old = _unfinished(context, args.course)
    if not (term := context.plan.courses[old]):
        reason = _("%(code)s is held from before the plan, and has no term.") % {"code": old}
        message = reason + " " + _("Remove it instead.")
        remedy = _("Use remove_course.")
        raise Refusal.of("no_term", reason, remedy, message=message)
    added = CourseAdded(course=unplanned(context, args.replacement, term, "replacement"), term=term)
    done = _("Swapped %(old)s for %(course)s in term %(term)d.") % {"old": old, **dict(added)}
    return change(call, context, [CourseRemoved(course=old, term=term), added], done=done)


@write_action(gettext_lazy("Remove a course"))
def remove_course(call: Call[PlanState], args: Removal) -> Answer[PlanChange]:
    """Take a course, or transfer credit for one, out of the plan, unless another planned course
    depends on it."""
    context = PlanContext.of(call)
    code = _unfinished(context, args.course)
    others = all_dependents(context.catalogue, context.plan, code)
    if not args.with_dependents and (faults := dependents(context.catalogue, context.plan, code)):
        why = _("Only if these should go too: %(codes)s.") % {"codes": wording.short_list(others)}
        step = Next(
            tool="remove_course", arguments={"course": code, "with_dependents": True}, why=why
        )
        raise Refusal(*as_faults(faults), next=[step] if others else [])
    events = [CourseRemoved(course=c, term=context.plan.courses[c]) for c in [code, *others]]
    return change(call, context, events)


def unplanned(context: PlanContext, name: str, term: int, field: str = "course") -> str:
    """The code under which the named course would be added."""
    code = context.next_take(find_course(context.catalogue, name, field).code)
    context.check_term(term)
    if code in context.plan.courses:
        move = Next(tool="move_course", arguments={"course": code, "term": term})
        movable = (
            context.plan.courses[code] != term
            and context.plan.courses[code] in context.plan.open_terms
        )
        faults = as_faults(faults_of_adding(context.catalogue, context.plan, code, term))
        if code in context.plan.grades:
            why = _("Only to take it again for a better grade.")
            again = Next(
                tool="add_course", arguments={"course": code + RETAKE, "term": term}, why=why
            )
            raise Refusal(*faults, next=[again])
        raise Refusal(*faults, next=[move] if movable else [])
    return code


def planned(context: PlanContext, name: str) -> str:
    # A course that has left the catalogue can still be taken out of a plan.
    gone = (code for code in context.plan.courses if code not in context.catalogue.courses)
    code = next((code for code in gone if squash(code) == squash(name)), None)
    code = code or context.held_size(find_course(context.catalogue, name).code)
    if code in context.plan.courses:
        return code
    held = wording.short_list(list(context.plan.courses), 600) or _("nothing")
    raise Refusal.of(
        "not_planned",
        _("%(code)s is not in the plan.") % {"code": code},
        _("The plan holds: %(codes)s.") % {"codes": held},
    )


def _unfinished(context: PlanContext, name: str) -> str:
    code = planned(context, name)
    if code + RETAKE in context.plan.courses:
        return code + RETAKE
    if context.state.courses[code].completed:
        reason = _("%(code)s is completed.") % {"code": code}
        remedy = _("If that is a mistake, first call record_result with the result “planned”.")
        message = reason + " " + _("If that is a mistake, take back the result first.")
        raise Refusal.of("completed", reason, remedy, message=message)
    return code
