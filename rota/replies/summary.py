"""The summary of the period being worked on, with which every write answers."""

import datetime as dt
from collections.abc import Iterable
from typing import Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from handrail.actions import Answer, Call, Next, Refusal, Viewer
from rota.engine.results import Breach, Receipt
from rota.engine.wording import n_days, number
from rota.formats import counts, wording
from rota.formats.errors import first_faults
from rota.services.drafts import Draft, draft_of
from rota.state import Outcome, RotaState

BREACHES_SHOWN = 5


class Summary(BaseModel):
    start: dt.date | None
    days: int
    status: Literal["unsolved", "out_of_date", "edited", "optimal", "timeout", "infeasible"]
    objective: float | None = None
    bound: float | None = None
    assignments: int = 0
    broken: list[str] = []
    """The first few hard rules that the draft breaks. The wage budget is never among them."""
    published: bool = False
    """Whether staff see exactly this draft."""
    receipt: Receipt | None = None
    rule_ids: list[int] = []
    """Of the rules that this call set."""


def summarise(draft: Draft) -> Summary:
    state, outcome = draft.state, draft.outcome
    found = Summary(
        start=state.period.start if state.dated else None,
        days=state.period.days,
        status="unsolved",
        assignments=len(state.draft),
        published=state.publication is not None and not draft.unpublished,
    )
    if outcome:
        found.status, found.receipt = outcome.status, outcome.receipt
        found.objective, found.bound = outcome.objective, outcome.bound
    elif state.draft:
        found.status = "edited" if state.current else "out_of_date"
        found.objective = draft.verdict.objective
        found.broken = [breach_line(each) for each in draft.verdict.broken[:BREACHES_SHOWN]]
    return found


def breach_line(breach: Breach) -> str:
    return f"{breach.text} [rule {breach.rule}]" if breach.rule else breach.text


def headline(draft: Draft) -> str:
    return " ".join([_status_line(draft), *past_warning(draft)])


def past_warning(draft: Draft) -> list[str]:
    if not (breaches := draft.past_breaches):
        return []
    text = _("Days that have passed break hard rules in %(places)s, such as: %(breach)s")
    return [text % {"places": counts.places(len(breaches)), "breach": breaches[0].text}]


def _status_line(draft: Draft) -> str:
    state = draft.state
    if not state.dated:
        return _("The dates are not set yet.")
    if (outcome := draft.outcome) and state.point_worth and outcome.status == "optimal":
        return _solved_for_wages(outcome, counts.assignments(len(state.draft)))
    if draft.outcome:
        return _solved(draft.outcome, counts.assignments(len(state.draft)))
    if not state.draft:
        return _("There is no roster yet.")
    points = number(draft.verdict.objective)
    if broken := len(draft.verdict.broken):
        text = _(
            "The draft breaks hard rules in %(places)s, and has %(points)s penalty points."
        ) % {"places": counts.places(broken), "points": points}
    else:
        text = _("The draft keeps the hard rules, and has %(points)s penalty points.") % {
            "points": points
        }
    return (
        text
        if state.current
        else " ".join([_("Something changed since the draft was made."), text])
    )


def _solved_for_wages(outcome: Outcome, size: str) -> str:
    if outcome.repaired:
        return _solved(outcome, size)
    text = _(
        "Optimal: %(points)s penalty points, %(size)s. It is proved that no roster costs less in "
        "wages and points together."
    )
    past = [_("Shifts that were already worked stay as they are.")] if outcome.baseline else []
    return " ".join([text % {"points": number(outcome.objective or 0), "size": size}, *past])


def _solved(outcome: Outcome, size: str) -> str:
    kept = outcome.baseline is not None and bool(
        outcome.baseline.from_day or outcome.baseline.begun
    )
    past = [_("Shifts that were already worked stay as they are.")] if kept else []
    return " ".join([*_result(outcome, size), *past])


def _result(outcome: Outcome, size: str) -> list[str]:
    if outcome.status == "infeasible":
        return [_("Infeasible: it is proved that no roster keeps all the hard rules.")]
    stopped = _("Cancelled") if outcome.cancelled else _("Out of time")
    if outcome.objective is None:
        return [
            _(
                "%(stopped)s (timeout) before any roster was found. That does not mean there "
                "is none."
            )
            % {"stopped": stopped}
        ]
    points = number(outcome.objective)
    cost = _("cost %(points)s in penalty points (not wages), %(size)s") % {
        "points": points,
        "size": size,
    }
    if outcome.status == "optimal" and outcome.repaired:
        return [
            _("Optimal: %(cost)s. It is proved that no roster changes fewer published shifts.")
            % {"cost": cost},
            _("A shift that is handed to someone else counts as one change."),
        ]
    if outcome.status == "optimal":
        return [
            _("Optimal: %(cost)s. It is proved that no roster has fewer points.") % {"cost": cost}
        ]
    bound = (
        []
        if outcome.bound is None
        else [_("None has fewer than %(bound)s points.") % {"bound": number(outcome.bound)}]
    )
    return [
        _("%(stopped)s (timeout): a valid roster, %(cost)s, not proved the best.")
        % {"stopped": stopped, "cost": cost},
        *bound,
    ]


def conclude(call: Call[RotaState], *done: str, rule_ids: Iterable[int] = ()) -> Answer[Summary]:
    draft = draft_of(call.state)
    try:
        draft.problem  # noqa: B018
    except ValidationError as error:
        message = _("That makes the rota too large. Shorten the period, or split the rota by team.")
        reason, remedy = first_faults(error), _("Or split the rota by team.")
        raise Refusal.of("size", reason, remedy, message=message) from None
    data = summarise(draft)
    data.rule_ids = list(rule_ids)
    lines = [*done, headline(draft), *(f"- {line}" for line in data.broken), *outdated_lines(call)]
    return Answer("\n".join(lines), data, next_steps(call, data))


def outdated_lines(viewer: Viewer[RotaState]) -> list[str]:
    """A warning for each published period that a later change has made invalid."""
    state, draft = viewer.state, draft_of(viewer.state)
    text = _("The published roster for %(period)s breaks hard rules in %(places)s: %(breach)s")
    lines = [
        text
        % {
            "period": wording.period(each.period),
            "places": counts.places(len(breaches)),
            "breach": breaches[0].text,
        }
        for each, breaches in draft.outdated
        if each.period.start != state.period.start or draft.unpublished
    ]
    waits = [_("A repair is drafted, and waits to be published.")] if draft.repaired else []
    return [*wording.truncated(lines, 400), *waits]


def next_steps(call: Call[RotaState], data: Summary) -> list[Next]:
    state, tools = call.state, {tool.name for tool in call.tools()}
    unsettled = data.status in ("unsolved", "out_of_date") or bool(data.broken)
    steps = [
        (not state.dated, "set_period", _("Choose the dates.")),
        (not state.shifts, "set_shift", _("Add the shifts.")),
        (not state.people, "set_person", _("Add people. The manager names them on the page.")),
        (True, "explain_conflict", _("Find the rules that clash.")),
        (True, "accept_gaps", _("If the manager will publish it with these gaps.")),
        (_needs_repair(state, tools), "repair_roster", _("Mend what is published.")),
        (unsettled, "solve_roster", _("Make a roster.")),
        (data.status == "timeout", "solve_roster", _("With more seconds, it may do better.")),
        (True, "publish_roster", _("If the manager is happy with it.")),
        (data.published, "start_next_week", _("When the manager wants the next period.")),
    ]
    return [Next(tool=tool, why=why) for due, tool, why in steps if due and tool in tools]


def _needs_repair(state: RotaState, tools: set[str]) -> bool:
    if "explain_conflict" in tools:
        return False
    draft = draft_of(state)
    mended = {each.period.start for each in draft.repaired}
    mended |= {state.period.start} if "publish_roster" in tools and not mended else set()
    return any(each.period.start not in mended for each, _breaches in draft.outdated)


def period_line(state: RotaState) -> str:
    period = state.period
    dates, week, days = wording.period(period), period.week_name(), n_days(period.days)
    return _("%(dates)s (%(week)s, from %(start)s, %(days)s, %(time_zone)s).") % {
        "dates": dates,
        "week": week,
        "start": period.start,
        "days": days,
        "time_zone": period.time_zone,
    }
