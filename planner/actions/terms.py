"""The shape of the plan: its length, caps, summer terms and degree."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Event, Input, Invalid, Refusal
from planner.actions.arguments import TermNumber, write_action
from planner.actions.writes import conclude, new_violations, pin_edition, protection_faults
from planner.engine.plan import FIRST_YEAR, LAST_YEAR, MAX_TERMS
from planner.events import PlanSet, SummerAdded, SummerRemoved, TermCapSet
from planner.replies import wording
from planner.replies.conditions import provided
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.lookup import find
from planner.services.record import attempts
from planner.state import PlanState


class TermCap(Input):
    term: TermNumber
    credit_cap: Annotated[
        int | None,
        Field(
            ge=0,
            description="0 for a term off; less is part-time, more an overload. Omit to reset.",
        ),
    ] = None


class Summer(Input):
    after_term: Annotated[TermNumber, Field(description="The term that the summer follows.")]
    remove: Annotated[bool, Field(description="True takes the summer term out again.")] = False


class Settings(Input):
    terms: Annotated[
        int | None, Field(ge=1, le=MAX_TERMS, description="How many terms, summers included.")
    ] = None
    credit_cap: Annotated[
        int | None, Field(ge=1, description="The most credits that the student wants in a term.")
    ] = None
    current_term: Annotated[
        TermNumber | None, Field(description="The first term that can still be planned.")
    ] = None
    starts_in: Annotated[
        str | None, Field(min_length=1, max_length=60, description="Term 1's name, such as Spring.")
    ] = None
    start_year: Annotated[
        int | None,
        Field(ge=FIRST_YEAR, le=LAST_YEAR, description="The calendar year in which term 1 begins."),
    ] = None
    degree: Annotated[
        str | None, Field(max_length=400, description="The degree's name or code, or “” for none.")
    ] = None


@write_action(gettext_lazy("Set a term's cap"))
def set_term(call: Call[PlanState], args: TermCap) -> Answer[PlanChange]:
    """Make one term a term off, part-time or overloaded, by setting the credits it may hold."""
    context = PlanContext.of(call)
    context.check_term(args.term)
    _check_range(
        "credit_cap", args.credit_cap, 0, context.plan.max_credits(context.catalogue, args.term)
    )
    overloads = (args.credit_cap or 0) > context.catalogue.credit_cap
    note = [_("permission to overload the term.")] if overloads else []
    return _reshape(call, context, TermCapSet(term=args.term, cap=args.credit_cap), *note)


@write_action(gettext_lazy("Add or remove a summer term"))
def set_summer_term(call: Call[PlanState], args: Summer) -> Answer[PlanChange]:
    """Add a summer term at the end of a year, or remove one. It is numbered like any other term,
    so the numbers of later terms change."""
    context = PlanContext.of(call)
    plan, term = context.plan, args.after_term + 1
    places = (
        [each - 1 for each in plan.summers]
        if args.remove
        else plan.summer_places(context.catalogue)
    )
    if args.after_term not in places or (plan.term_count >= MAX_TERMS and not args.remove):
        there, room = _("No summer term follows that term."), _("No summer term can go there.")
        remedy = _("It can follow these terms: %(terms)s.") % {"terms": ", ".join(map(str, places))}
        remedy = (
            remedy if places else _("There is no other place, unless the plan gets more terms.")
        )
        raise Invalid.of("summer", there if args.remove else room, remedy)
    if not args.remove:
        return _reshape(call, context, SummerAdded(term=term))
    if held := [each.course for each in attempts(call.state) if each.term == term]:
        reason = _("That summer term holds %(codes)s.") % {"codes": wording.short_list(held)}
        raise Refusal.of("summer", reason, _("Empty it first."))
    return _reshape(call, context, SummerRemoved(term=term))


@write_action(gettext_lazy("Set up the plan"))
def set_plan(call: Call[PlanState], args: Settings) -> Answer[PlanChange]:
    """Set the plan's length, a personal credit cap, the current term, the term and year in which it
    starts, or the degree whose rules surround the tracks. What is left out stays as it is."""
    context = PlanContext.of(call)
    plan, catalogue = context.plan, context.catalogue
    if not args.model_dump(exclude_none=True):
        remedy = _("Give at least one of: %(names)s.") % {"names": ", ".join(Settings.model_fields)}
        reason = _("Nothing is set.")
        raise Invalid.of("nothing_given", reason, remedy, message=reason)
    used = (each.term for each in attempts(call.state))
    shortest = max([len(plan.summers) + 1, *plan.summers, *used])
    _check_range("terms", args.terms, shortest, MAX_TERMS)
    _check_range("credit_cap", args.credit_cap, 1, catalogue.credit_cap)
    earliest = call.state.model_copy(update={"current_term": 1})
    earliest.start_year = args.start_year or earliest.start_year
    first = earliest.plan(catalogue).first_open_term
    _check_range("current_term", args.current_term, first, (args.terms or plan.term_count) + 1)
    degrees = {code: degree.name for code, degree in catalogue.degrees.items()}
    seasons = {name: name for name in catalogue.calendar}
    event = PlanSet(
        degree=args.degree and find(args.degree, degrees, "degree", _("degree")),
        start=args.starts_in and find(args.starts_in, seasons, "term", _("term"), "starts_in"),
        start_year=args.start_year,
        length=args.terms and args.terms - len(plan.summers),
        credit_cap=args.credit_cap,
        current_term=args.current_term,
    )
    if plan.summers and event.start not in (None, plan.season(catalogue, 1)):
        reason = _("The plan's summer terms would no longer follow the end of a year.")
        raise Refusal.of("summer", reason, _("Remove them first."))
    return _reshape(call, context, event)


def _check_range(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        reason = _("`%(name)s` cannot be %(value)d in this plan.") % {"name": name, "value": value}
        remedy = _("The valid range is %(first)d to %(last)d.") % {"first": least, "last": most}
        raise Invalid.of(f"{name}_range", reason, remedy, message=remedy, field=name)


def _reshape(
    call: Call[PlanState], was: PlanContext, event: Event[PlanState], *conditions: str
) -> Answer[PlanChange]:
    pin_edition(call, was)
    call.record(event)
    context = PlanContext.of(call)
    if faults := new_violations(was, context) + protection_faults(call, was, context):
        raise Refusal(*faults)
    return conclude(call, was, provided(event.describe(), conditions))
