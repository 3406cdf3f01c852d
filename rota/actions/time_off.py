"""Asking for time off, and the manager's answer."""

import datetime as dt
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, Viewer, When
from handrail.actions.pagination import WhichPage, paginate_lines
from rota import tasks
from rota.actions.arguments import LINKED, SET_UP, ShiftId, me, numbered, shift_of, staff_action
from rota.engine.entities import Period
from rota.engine.results import Possible, Trial
from rota.events import TimeOffAnswered
from rota.formats import counts, wording
from rota.models import Offer, TimeOff
from rota.replies import conflicts
from rota.replies.summary import Summary, conclude
from rota.services import (
    allowances,
    availability,
    gaps,
    reminders,
    request_window,
    swapping,
    time_off,
)
from rota.services.drafts import first_open_day
from rota.services.history import published_between
from rota.services.people import own_row
from rota.services.problems import problem_for
from rota.services.rules import add_rules
from rota.state import RotaState
from rota.workbench import MANAGER, rota

MAX_AHEAD = dt.timedelta(days=730)
RequestId = Annotated[int, Field(ge=1, le=2**31, description="The request's number.")]
LeaveKind = Annotated[
    Literal["annual", "sick", "study", "family", "unpaid", "other", "day_off"],
    Field(description="Annual uses the allowance. A day_off is not leave. No tool returns it."),
]


class TimeOffRequest(Input):
    date: Annotated[dt.date, Field(description="The first day off, such as 2026-09-11.")]
    until: Annotated[dt.date | None, Field(description="The last day off, if later.")] = None
    shifts: Annotated[list[ShiftId], Field(description="Only these shifts; omit for all.")] = []
    kind: LeaveKind = "annual"
    reason: Annotated[
        str, Field(max_length=500, description="For the manager's page only. No tool returns it.")
    ] = ""


class RequestVerdict(BaseModel):
    request: int
    possible: Possible
    blocking_rules: list[int]


@staff_action(
    gettext_lazy("Ask for time off"),
    writes=True,
    when=[LINKED, SET_UP],
    private=True,
    shows_to=MANAGER,
)
def request_time_off(call: Call[RotaState], args: TimeOffRequest) -> Answer[RequestVerdict]:
    """Ask the manager for time off, and learn at once whether a roster can allow it, or which rules
    block it. Either way the manager decides."""
    row, last = me(call), args.until or args.date
    shifts = sorted({shift_of(call.state.shifts, each) for each in args.shifts})
    same = [each for each in time_off.waiting(call) if each.employee == row]
    same = [
        each for each in same if (each.first, each.last, each.shifts) == (args.date, last, shifts)
    ]
    kind = same[0].kind if same and "kind" not in args.model_fields_set else args.kind
    rule = time_off.rule(row.handle, args.date, last, shifts, kind)
    periods = _periods(call, args.date, last)
    if kind != TimeOff.Kind.SICK:
        request_window.check(call, args.date)
    trials = call.compute(tasks.try_rule, tasks.RuleTrialInput.of(call, rule, periods)).trials
    worst = min(trials, key=lambda trial: _RANK[trial.possible])
    unchecked = [_("The wage budget was not counted.")] if call.state.budget else []
    verdict = "\n".join([*_verdict(worst, trials), *unchecked])
    request = same[0] if same else TimeOff(employee=row, first=args.date, last=last, shifts=shifts)
    request.reason, request.verdict = args.reason or request.reason, verdict
    request.possible, request.kind = worst.possible, kind
    request.save()
    call.reconsider()
    balances = [*map(str, allowances.touched(call, request)), *allowances.overdraft(call, request)]
    verdict = "\n".join([verdict, *balances])
    if not same:
        reminders.time_off_asked(call.document, row.handle, lambda: time_off.when(request))
    blocking = [c.rule for c in (worst.conflict.rules if worst.conflict else ())]
    blocking = [number for number in blocking if number in call.state.all_rules]
    days = time_off.when(request)
    waits = _("Request %(number)s, for %(days)s, now waits for the manager.") % {
        "number": request.pk,
        "days": days,
    }
    message = _("Your request for %(days)s now waits for the manager.") % {"days": days}
    data = RequestVerdict(request=request.pk, possible=worst.possible, blocking_rules=blocking)
    return Answer(f"{verdict}\n{waits}", data, message=f"{verdict}\n{message}")


_RANK = {"no": 0, "unknown": 1, "yes": 2}


def _periods(call: Call[RotaState], first: dt.date, last: dt.date) -> list[Period]:
    """Each period that the days touch. One that is not planned yet is like the present one."""
    state, periods = call.state, []
    oldest = min(each.start for each in [state.period, *(p.period for p in state.published)])
    earliest, latest = max(oldest, first_open_day(state, call.now)), state.period.start + MAX_AHEAD
    if not earliest <= first <= latest:
        raise Invalid.of(
            "date",
            _("That date is out of range."),
            _("Give one from %(earliest)s to %(latest)s.")
            % {"earliest": earliest, "latest": latest},
            field="date",
        )
    while first <= last:
        periods.append(state.period_with(first))
        first = periods[-1].following().start
    return periods


def _verdict(worst: Trial, trials: list[Trial]) -> list[str]:
    if worst.possible == "no":
        rules = wording.truncated(conflicts.blocking(worst.conflict), 1200)
        return [
            _("Not possible as the rules stand: with it, no roster keeps all of these."),
            *rules,
        ]
    if worst.possible == "unknown":
        return [_("Time ran out before it was known whether a roster allows it.")]
    if any(each.changes and each.changes.count and not each.fewest for each in trials):
        return [
            _("Possible: a roster can allow it."),
            _("Time ran out before it was known how few published shifts would have to change."),
        ]
    if count := sum(each.changes.count for each in trials if each.changes):
        return [
            _("Possible: a roster can allow it, with %(changes)s to published shifts.")
            % {"changes": counts.changes(count)}
        ]
    return [_("Possible: a roster can allow it.")]


def _has_waiting(viewer: Viewer[RotaState]) -> bool:
    return any(each.employee == own_row(viewer) for each in time_off.waiting(viewer))


class WhichRequest(Input):
    request: RequestId


class Withdrawn(BaseModel):
    withdrawn: int


@staff_action(
    gettext_lazy("Withdraw"),
    writes=True,
    when=[LINKED, When[RotaState](_has_waiting, gettext_lazy("You have no request that waits."))],
    text_says_all=True,
    shows_to=MANAGER,
)
def withdraw_time_off(call: Call[RotaState], args: WhichRequest) -> Answer[Withdrawn]:
    """Take back a request of yours that the manager has not yet answered."""
    row = me(call)
    request = _among(
        [each for each in time_off.waiting(call) if each.employee == row], args.request
    )
    TimeOff.objects.filter(pk=request.pk).update(withdrawn=True, reason="")
    return Answer(
        _("You no longer ask for %(days)s.") % {"days": time_off.when(request)},
        Withdrawn(withdrawn=request.pk),
    )


def _among(requests: list[TimeOff], number: int) -> TimeOff:
    reason, remedy = _("No such request waits."), _("These do: %(numbers)s.")
    return numbered(requests, number, "unknown_request", reason, remedy)


class Waiting(BaseModel):
    time_off: list[int]
    swaps: list[int]
    availability: list[str] = []
    """The handles of those whose new availability waits."""


@rota.action(gettext_lazy("List requests"), writes=False, text_says_all=True)
def list_requests(call: Call[RotaState], args: WhichPage) -> Answer[Waiting]:
    """List the requests for time off, the swaps and the new availability that wait for the
    manager. Reasons are only on the page."""
    asked, swaps = time_off.waiting(call), swapping.offers(call, Offer.Status.ACCEPTED)
    lines = [
        _("Request %(number)s: %(handle)s asks for %(days)s off. When they asked: %(verdict)s")
        % {
            "number": each.pk,
            "handle": each.employee.handle,
            "days": time_off.when(each),
            "verdict": " ".join([each.verdict, *allowances.overdraft(call, each)]),
        }
        for each in asked
    ] + [
        _("Offer %(number)s: %(swap)s") % {"number": each.pk, "swap": swapping.describe(each)}
        for each in swaps
    ]
    people = list(call.state.asked_availability)
    lines += [availability.describe(call.state, who) for who in people]
    page = paginate_lines(lines, args.page, 1450)
    due = {"decide_time_off": asked, "decide_swap": swaps, "decide_availability": people}
    tools = [tool for tool, waiting in due.items() if waiting]
    return Answer(
        "\n".join([*(page.items or [_("Nothing waits.")]), page.note]),
        Waiting(
            time_off=[each.pk for each in asked],
            swaps=[each.pk for each in swaps],
            availability=people,
        ),
        [Next(tool=tool, why=_("Once the manager has said yes or no.")) for tool in tools],
    )


class Decision(WhichRequest):
    grant: Annotated[bool, Field(description="The manager's answer.")]


@rota.action(
    gettext_lazy("Answer a request"),
    writes=True,
    when=[
        When[RotaState](
            lambda viewer: bool(time_off.waiting(viewer)),
            gettext_lazy("No request for time off waits."),
        )
    ],
    text_says_all=True,
)
def decide_time_off(call: Call[RotaState], args: Decision) -> Answer[Summary]:
    """Give the manager's yes or no to a request for time off. A yes adds a hard rule."""
    return answer_request(call, _among(time_off.waiting(call), args.request), grant=args.grant)


def _short_of_people(state: RotaState, request: TimeOff) -> list[str]:
    """On the days of the request that are still to be planned. A published one gets a repair."""
    days = [day for day in request.dates if state.dated and not state.publication_on(day)]
    if not days:
        return []
    span = state.period.model_copy(update={"start": days[0], "days": (days[-1] - days[0]).days + 1})
    return gaps.too_few_people(problem_for(state, span, state.shifts, 1), days)


def answer_request(call: Call[RotaState], request: TimeOff, *, grant: bool) -> Answer[Summary]:
    who, done = request.employee.handle, []
    asked = (who, request.first, request.last)
    event = TimeOffAnswered(request=request.pk, granted=grant, asked=asked)
    call.record(event)
    numbers: list[int] = []
    if grant:
        shifts = [shift_of(call.state.shifts, each) for each in request.shifts]
        rule = time_off.rule(who, request.first, request.last, shifts, request.kind)
        numbers = add_rules(call, [rule])
        done = [wording.rule(numbers[0], rule), *allowances.overdraft(call, request)]
        done += _short_of_people(call.state, request)
    answer = conclude(
        call, event.describe(), *done, *time_off.tell(call, request), rule_ids=numbers
    )
    if not grant or not published_between(call.state, request.first, request.last):
        return answer
    why = _("That period is published, so change as little as possible.")
    repair = Next(tool="repair_roster", why=why)
    return Answer(answer.text, answer.data, [repair])
