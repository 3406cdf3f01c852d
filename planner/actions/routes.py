"""Proposing a complete route to a track, and taking it."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Invalid, Next, PageNumber, Refusal
from planner.actions.arguments import (
    OtherTracks,
    Placing,
    TrackName,
    TrackOrDeclared,
    named_or_declared,
    read_action,
    write_action,
)
from planner.actions.writes import change, permission_steps
from planner.engine.answers import Status
from planner.engine.catalogue import first_take, is_placeholder, take
from planner.engine.check import faults_of_adding
from planner.engine.credits import Amount
from planner.engine.route import Objective
from planner.events import CourseAdded
from planner.replies import wording
from planner.replies.conditions import only_if, provided
from planner.services.change import PlanChange
from planner.services.context import PlanContext, as_faults
from planner.services.lookup import find_course, find_track
from planner.services.payloads import GoalQuery, Proposal
from planner.state import PlanState
from planner.tasks import propose_route

WhichObjective = Annotated[Objective, Field(description="What the route should be best at.")]


class RouteQuery(Input):
    track: TrackOrDeclared = None
    objective: WhichObjective = "fewest_credits"
    also: OtherTracks = []
    alone: Annotated[
        bool,
        Field(description="True leaves out the declared tracks, to try another in their place."),
    ] = False
    page: PageNumber = 1


class RouteChoice(Input):
    courses: Annotated[
        list[Placing], Field(max_length=200, description="The route, as plan_for_track gave it.")
    ] = []
    track: Annotated[
        TrackName | None, Field(description="Without `courses`: take the best route to this track.")
    ] = None
    objective: WhichObjective = "fewest_credits"


class ProposedRoute(BaseModel):
    tracks: list[str]
    objective: Objective
    status: Literal["optimal", "infeasible", "timeout"]
    courses: list[Placing]
    credits: Amount
    last_term: int
    peak_load: Amount
    """Of the terms that it adds to."""
    bound: Amount
    """It is proved that no route does better than this on the objective."""
    electives: list[str]
    closes: list[str]
    assumed: list[str]
    summary: str = ""
    """The outcome in a sentence or two, for a person."""


@read_action(gettext_lazy("Propose a route"))
def plan_for_track(call: Call[PlanState], args: RouteQuery) -> Answer[ProposedRoute]:
    """Propose every course that would finish a track and all that is declared, term by term: with
    the fewest unchecked conditions, and then the fewest credits, soonest finish or evenest load. It
    keeps every protected track open. Changes nothing."""
    context = PlanContext.of(call)
    names = [*named_or_declared(context, args.track), *args.also]
    query = goal_query(context, names if args.alone else names + context.declared, args.objective)
    proposal = call.compute(propose_route, query)
    query = _with_major(query, proposal)
    route = _described(context, query, proposal)
    if proposal.route.courses is None:
        fault, steps = _no_route(context, query, proposal)
        route.summary = fault.reason
        return Answer(f"{fault.reason} {fault.remedy}", route, steps, message=fault.reason)
    route.summary = _head(context, route, qualified=proposal.route.qualified)
    if proposal.major:
        added = _("The degree requires a major, so it takes %(track)s too. Another can be chosen.")
        route.summary += " " + added % {"track": context.label(proposal.major)}
    real = {c: term for c, term in proposal.route.courses.items() if not is_placeholder(c)}
    spare: dict[int, float] = defaultdict(int)
    for code in proposal.route.courses.keys() - real.keys():
        spare[proposal.route.courses[code]] += context.catalogue.credits(code)
    lines = wording.schedule_lines(real, spare)
    if spare:
        lines.append(_("Each elective is held by a placeholder, until swap_course replaces it."))
    lines += wording.full_list(_("Taking it closes"), list(map(context.label, route.closes)))
    lines += wording.assumed(route.assumed)
    courses = [each.model_dump() for each in route.courses]
    step = Next(tool="apply_route", arguments={"courses": courses}, why=_("If the student agrees."))
    after = replace(context, plan=context.plan.adding(proposal.route.courses))
    steps = [*permission_steps(after, proposal.route.courses)[1:], step] if courses else []
    return Answer(wording.paged(route.summary, lines, args.page), route, steps)


@write_action(gettext_lazy("Take a route"), adds_only=True)
def apply_route(call: Call[PlanState], args: RouteChoice) -> Answer[PlanChange]:
    """Add several courses in one step, which one undo reverses: a route from plan_for_track, or
    courses that need each other. All are added or none, under the rules of add_course."""
    context = PlanContext.of(call)
    if args.courses:
        courses = _given(context, args.courses)
    elif args.track:
        courses = _best(
            call, context, goal_query(context, [args.track, *context.declared], args.objective)
        )
    else:
        remedy = _("Give the `courses` that plan_for_track proposed, or a `track`.")
        reason = _("No route is given.")
        raise Invalid.of("nothing_given", reason, remedy, message=reason)
    events = [CourseAdded(course=code, term=term) for code, term in courses.items()]
    done = _("Courses added: %(count)d (one undo takes them all out).") % {"count": len(courses)}
    return change(call, context, events, done=done)


def goal_query(
    context: PlanContext, names: list[str], objective: Objective = "fewest_credits"
) -> GoalQuery:
    codes = list(dict.fromkeys(find_track(context.catalogue, name).code for name in names))
    return GoalQuery(
        solver_input=context.solver_input, tracks=codes, keep=context.keep, objective=objective
    )


def _with_major(query: GoalQuery, proposal: Proposal) -> GoalQuery:
    return query.model_copy(update={"tracks": [*query.tracks, *filter(None, [proposal.major])]})


def _given(context: PlanContext, placings: list[Placing]) -> dict[str, int]:
    courses: dict[str, int] = {}
    faults = []
    for each in sorted(placings, key=lambda each: each.term):
        context.check_term(each.term)
        code, plan = find_course(context.catalogue, each.course).code, context.plan.adding(courses)
        if code in context.plan.grades:
            code = context.next_take(code)
        if code in plan.courses:
            takes = sum(first_take(held) == code for held in plan.courses)
            code = again if (again := take(code, takes + 1)) in context.catalogue.courses else code
        if code in plan.courses:
            faults += faults_of_adding(context.catalogue, plan, code, each.term)
        courses.setdefault(code, each.term)
    if faults:
        raise Refusal(*as_faults(faults[:6]))
    return courses


def _best(call: Call[PlanState], context: PlanContext, query: GoalQuery) -> dict[str, int]:
    proposal = call.compute(propose_route, query)
    if proposal.route.courses is None:
        fault, steps = _no_route(context, _with_major(query, proposal), proposal)
        raise Refusal(fault, next=steps)
    if not proposal.route.courses:
        reason = _("The planned courses already finish it.")
        raise Refusal.of("track_complete", reason, _("Nothing is needed."))
    return proposal.route.courses


def _described(context: PlanContext, query: GoalQuery, proposal: Proposal) -> ProposedRoute:
    route, courses = proposal.route, proposal.route.courses or {}
    after = context.plan.adding(courses)
    return ProposedRoute(
        tracks=query.tracks,
        objective=query.objective,
        status=route.status,
        courses=[Placing(course=code, term=term) for code, term in courses.items()],
        credits=sum(map(context.catalogue.load, courses)),
        last_term=max(courses.values(), default=0),
        peak_load=max(
            (after.load(context.catalogue, term) for term in courses.values()), default=0
        ),
        bound=route.bound,
        electives=list(route.electives),
        closes=proposal.closes,
        assumed=list(route.assumed),
    )


def _head(context: PlanContext, route: ProposedRoute, *, qualified: bool) -> str:
    words = {**dict(route), "names": wording.short_list(list(map(context.label, route.tracks)))}
    conditions = route.assumed
    if not route.courses and conditions:
        return only_if(_("The planned courses finish %(names)s.") % words, conditions)
    if not route.courses:
        return _("The planned courses already finish %(names)s.") % words
    head = _(
        "A route to %(names)s: %(credits)g more credits, the last in term %(last_term)d, with at "
        "most %(peak_load)g credits in a term that it adds to."
    )
    proof = {
        "fewest_credits": _("It is proved that none has fewer credits."),
        "soonest_finish": _("It is proved that none ends sooner."),
        "evenest_load": _("It is proved that none has a lighter heaviest term."),
    }[route.objective]
    if route.status == "timeout":
        proof = _("Time ran out: a better one may exist, though none better than %(bound)g.")
    elif qualified:
        proof += " " + _(
            "It was not compared with routes that need more conditions, go back to a course that "
            "you are already past, or use electives of an unusual size."
        )
    return f"{provided(head % words, conditions)} {proof % words}"


def _no_route(
    context: PlanContext, query: GoalQuery, proposal: Proposal
) -> tuple[Fault, list[Next]]:
    words = {
        "names": wording.short_list(list(map(context.label, query.tracks))),
        "kept": wording.short_list([each.name for each in context.state.protected.values()]),
    }
    if proposal.route.status == "timeout":
        reason = _("The search for a route to %(names)s ran out of time.") % words
        return Fault(rule="route_unknown", reason=reason, remedy=_("Try again.")), []
    if proposal.status == Status.OPEN:
        reason = _("Every route to %(names)s would close what is protected: %(kept)s.") % words
        remedy = _("The student would have to release a protection.")
        return Fault(rule="protection", reason=reason, remedy=remedy), []
    reason = _("No route finishes %(names)s around this plan.") % words
    reason += " " + wording.clip(proposal.blocker.reason) if proposal.blocker else ""
    ask = {"track": query.tracks[0], **({"also": query.tracks[1:]} if query.tracks[1:] else {})}
    fault = Fault(rule="no_route", reason=reason, remedy=_("Ask for the ways out."))
    return fault, [Next(tool="explain_infeasibility", arguments=ask)]
