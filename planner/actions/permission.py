"""Recording that a condition which the site cannot check is met."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid, Refusal
from planner.actions.arguments import CourseName, write_action
from planner.actions.writes import change
from planner.engine.catalogue import first_take
from planner.engine.rules import Permission, leaves
from planner.events import PermissionSet
from planner.replies import wording
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.lookup import find_course, squash
from planner.state import PlanState


class Given(Input):
    course: CourseName
    condition: Annotated[
        str | None,
        Field(
            max_length=4000, description="Its words, or some of them, if the course has several."
        ),
    ] = None
    withdraw: Annotated[bool, Field(description="True takes the record back.")] = False


@write_action(gettext_lazy("Record a permission"))
def record_permission(call: Call[PlanState], args: Given) -> Answer[PlanChange]:
    """Record that the student has a permission that a course asks for, or meets another of its
    conditions that the site cannot check. Only record what the student says is so. The rest of the
    course's rule still applies."""
    context = PlanContext.of(call)
    code = first_take(find_course(context.catalogue, args.course).code)
    held = call.state.permissions.get(code, [])
    texts = held if args.withdraw else context.unrecorded(code)
    if not texts:
        there = _("%s has no condition that is still to be recorded.")
        reason = _("Nothing is recorded for %s.") if args.withdraw else there
        raise Refusal.of("no_condition", reason % code, _("Nothing is needed."))
    rule = context.catalogue.courses[code].requires
    consents = [leaf.text for leaf in leaves(rule) if isinstance(leaf, Permission)]
    if args.condition:
        holding = [text for text in texts if squash(args.condition) in squash(text)]
        meant = [text for text in texts if text == args.condition] or holding
    else:
        meant = [text for text in texts if text in consents] or texts
    if len(meant) != 1:
        reason = _("It is not clear which condition of %s is meant.") % code
        remedy = _("Name one of: %s.") % wording.short_list(list(map(wording.clip, texts)), 900)
        raise Invalid.of("which_condition", reason, remedy, field="condition")
    event = PermissionSet(course=code, condition=meant[0], given=not args.withdraw)
    return change(call, context, [event])
