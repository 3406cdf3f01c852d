"""Why a track is closed, and what it would cost to open it."""

from dataclasses import asdict

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber
from planner.actions.arguments import OtherTracks, TrackName, read_action
from planner.actions.routes import goal_query
from planner.engine.answers import Status
from planner.engine.blocker import Blocker
from planner.engine.check import all_dependents, listed
from planner.engine.credits import Amount
from planner.engine.repairs import Change, Kind, Way
from planner.replies import wording
from planner.replies.conditions import only_if
from planner.services.context import PlanContext
from planner.state import PlanState
from planner.tasks import find_ways_out

MAX_NEXT_STEPS = 4


class ClosedTrack(Input):
    track: TrackName
    also: OtherTracks = []
    page: PageNumber = 1


class WayOut(BaseModel):
    kind: Kind
    text: str
    credits: Amount
    """The planned credits that are given up or, for an overload, the credits above the cap."""
    terms: int
    closes: list[str]
    unknown: list[str]
    rivals: list[str] = Field(default=[], exclude_if=lambda rivals: not rivals)
    """The protected tracks that stay open, but could not be finished together with this one."""
    needs_release: bool
    """Whether a protection stands in its way."""
    assumed: list[str]
    calls: list[Next]
    """The calls that take it."""


class Infeasibility(BaseModel):
    tracks: list[str]
    status: Status
    blocker: Blocker | None
    ways: list[WayOut]
    complete: bool
    """Whether every single change of these kinds was tried and priced."""


@read_action(gettext_lazy("Find the ways out"))
def explain_infeasibility(call: Call[PlanState], args: ClosedTrack) -> Answer[Infeasibility]:
    """Explain why a track is closed: the blocking course and the rule that stops it. Lists the
    checked ways out (drop, move or swap a course, overload a term, a summer term, more terms), each
    with its price and the tracks that it would close. Changes nothing."""
    context = PlanContext.of(call)
    query = goal_query(context, [args.track, *args.also])
    found = call.compute(find_ways_out, query)
    ways = [_way_out(context, way) for way in found.ways]
    status = found.reach.status
    data = Infeasibility(
        tracks=query.tracks,
        status=status,
        blocker=found.blocker,
        ways=ways,
        complete=found.complete,
    )
    head = _verdict(status) % {
        "names": listed(map(context.label, query.tracks), _("together with"))
    }
    if status == Status.OPEN and (conditions := found.reach.assumed):
        names = listed(map(context.label, query.tracks), _("together with"))
        claim = _("%(track)s is open.") % {"track": names}
        head = only_if(claim, conditions, unproved=found.reach.unproved)
    if found.reach.terms_needed:
        head = f"{context.label(query.tracks[0])}: {wording.too_long(found.reach.terms_needed)}"
    if status in (Status.OPEN, Status.UNKNOWN):
        step = Next(tool="plan_for_track", arguments=args.model_dump(include={"track", "also"}))
        text = wording.paged(head, wording.assumed(found.reach.assumed), args.page)
        return Answer(text, data, [step] if status == Status.OPEN else [])
    lines = _blocker_lines(found.blocker)
    lines += (wording.clip(f"{n}. {w.text} {_price(context, w)}") for n, w in enumerate(ways, 1))
    lines += wording.assumed(text for way in ways for text in way.assumed)
    steps = [way.calls[0] for way in ways if not way.needs_release and len(way.calls) == 1]
    text = wording.paged(f"{head} {_extent(data)}", lines, args.page)
    return Answer(text, data, steps[:MAX_NEXT_STEPS], message=f"{head} {_extent(data)}")


def _verdict(status: Status) -> str:
    return {
        Status.OPEN: _("%(names)s is open: nothing blocks it."),
        Status.CLOSED: _("%(names)s is closed."),
        Status.IMPOSSIBLE: _(
            "%(names)s cannot be finished in this many terms even from an empty plan: that is the "
            "catalogue's problem, not the student's."
        ),
        Status.UNKNOWN: _("The search ran out of time: it is not known whether %(names)s is open."),
    }[status]


def _extent(data: Infeasibility) -> str:
    if data.complete:
        extent = _("Ways out: %(count)d. The list is complete for single changes.")
    else:
        extent = _("Ways out: %(count)d. Time ran out, so the list may not be complete.")
    return extent % {"count": len(data.ways)}


def _blocker_lines(blocker: Blocker | None) -> list[str]:
    if blocker is None:
        return []
    named = _("Blocking course: %(course)s (rule %(rule)s). %(reason)s")
    return [
        wording.clip(
            (named if blocker.course else _("Rule %(rule)s. %(reason)s")) % asdict(blocker)
        )
    ]


def _price(context: PlanContext, way: WayOut) -> str:
    words = {
        **dict(way),
        "closes": wording.short_list(list(map(context.label, way.closes)), 150) or _("nothing"),
        "unknown": len(way.unknown),
    }
    parts = [_("%(credits)g credits, %(terms)d more terms; closes %(closes)s.")]
    if way.unknown:
        parts.append(_("Tracks not settled: %(unknown)d."))
    if way.rivals:
        words["rivals"] = wording.short_list(list(map(context.label, way.rivals)), 150)
        parts.append(_("Finishing it this way would lose %(rivals)s."))
    if way.assumed:
        parts.insert(0, _("It opens it only on conditions, listed below."))
    if way.needs_release:
        parts.append(_("A protection would have to be released first."))
    return " ".join(parts) % words


def _way_out(context: PlanContext, way: Way) -> WayOut:
    text = _sentence(way.change)
    overloads = way.change.cap > context.catalogue.credit_cap
    return WayOut(
        kind=way.change.kind,
        text=text,
        credits=way.credits,
        terms=way.terms,
        closes=list(way.closes),
        unknown=list(way.unknown),
        rivals=list(way.rivals),
        needs_release=way.protected,
        assumed=[*([_("permission to overload a term.")] if overloads else []), *way.assumed],
        calls=[Next(tool=t, arguments=a, why=text) for t, a in _calls(context, way.change)],
    )


def _sentence(change: Change) -> str:
    first, *rest = change.courses or [""]
    words = {**asdict(change), "first": first, "last": "".join(rest[-1:])}
    words["all"] = listed([first, *rest], _("and"))
    return {
        "drop": _("Drop %(all)s."),
        "move": _("Move %(first)s to term %(term)d."),
        "swap": _("Swap %(first)s for %(last)s."),
        "overload": _("Overload term %(term)d, to %(cap)d credits."),
        "summer": _("Add a summer term after term %(term)d."),
        "extend": _("Extend the plan to %(term)d terms."),
    }[change.kind] % words


def _calls(context: PlanContext, change: Change) -> list[tuple[str, dict[str, object]]]:
    match change:
        case Change("move", (code,), term):
            return [("move_course", {"course": code, "term": term})]
        case Change("swap", (code, other)):
            return [("swap_course", {"course": code, "replacement": other})]
        case Change("overload", term=term, cap=cap):
            return [("set_term", {"term": term, "credit_cap": cap})]
        case Change("summer", term=term):
            return [("set_summer_term", {"after_term": term})]
        case Change("extend", term=term):
            return [("set_plan", {"terms": term})]
    plan, calls = context.plan, list[tuple[str, dict[str, object]]]()
    for code in change.courses:
        if code in plan.courses:
            others = all_dependents(context.catalogue, plan, code)
            calls.append(("remove_course", {"course": code, "with_dependents": bool(others)}))
            plan = plan.without(code, *others)
    return calls
