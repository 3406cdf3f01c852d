"""Weekly availability, and the manager's say over it and over when staff can ask."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Refusal, When
from rota.actions.arguments import Handle, ShiftId, handle_of, me, shift_of, staff_action
from rota.engine.entities import WEEKDAYS, Weekday
from rota.engine.rules import Kind
from rota.engine.rules.presence import Preference, Unavailable
from rota.engine.wording import listed
from rota.events.requests import AvailabilityAnswered, AvailabilityAsked, RequestPolicySet
from rota.replies.summary import Summary, conclude
from rota.services import availability, mail, reminders
from rota.state import RequestPolicy, RotaState
from rota.workbench import MANAGER, rota


class WeekdayShifts(Input):
    day: Annotated[Weekday, Field(description="The weekday on which the shifts start.")]
    shifts: Annotated[list[ShiftId], Field(description="Each shift's id. An empty list is none.")]


class Availability(Input):
    cannot: Annotated[list[WeekdayShifts], Field(max_length=14, description="Never these.")] = []
    rather_not: Annotated[
        list[WeekdayShifts], Field(max_length=14, description="Only if needed.")
    ] = []


class SavedAvailability(BaseModel):
    availability: list[str]
    waiting: bool = False
    """Whether it waits for the manager, and so does not hold yet."""


@staff_action(
    gettext_lazy("Save my availability"), writes=True, text_says_all=True, shows_to=MANAGER
)
def set_availability(call: Call[RotaState], args: Availability) -> Answer[SavedAvailability]:
    """Replace your weekly availability, which holds for rosters made from now on. The reply says
    if it must wait for the manager. For one date, or a shift that is already published, ask for
    time off or a swap."""
    state, who = call.state, me(call).handle
    wanted: list[Kind] = [
        *(
            Unavailable(people=(who,), days=days, shifts=shifts)
            for shifts, days in _grouped(state, args.cannot)
        ),
        *(
            Preference(people=(who,), days=days, shifts=shifts, wants=False)
            for shifts, days in _grouped(state, args.rather_not)
        ),
    ]
    waits = state.request_policy.availability_needs_manager
    if waits and not availability.is_unchanged(state, who, wanted):
        return _ask(call, who, tuple(wanted))
    if who in state.asked_availability:
        call.record(AvailabilityAnswered(handle=who, answer="withdrawn"))
    own = availability.own_rules(state, who).values()
    rules = list(own) if waits else availability.replace(call, who, wanted)
    data = SavedAvailability(availability=[rule.dated_sentence() for rule in rules])
    return Answer("\n".join(availability.in_words(call, rules)), data)


def _ask(call: Call[RotaState], who: str, wanted: tuple[Kind, ...]) -> Answer[SavedAvailability]:
    if call.state.asked_availability.get(who) != wanted:
        call.record(AvailabilityAsked(handle=who, rules=wanted))
        reminders.availability_asked(call.document, call.state, who)
    sentences = [rule.sentence() for rule in wanted]
    waits = _("This waits for the manager. Until they allow it, your earlier availability holds.")
    return Answer(
        "\n".join([waits, *sentences]), SavedAvailability(availability=sentences, waiting=True)
    )


def _grouped(
    state: RotaState, given: list[WeekdayShifts]
) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Shifts, with the weekdays that have just those. All of the shifts are given as none."""
    chosen = {(each.day, shift_of(state.shifts, name)) for each in given for name in each.shifts}
    groups: dict[tuple[str, ...], tuple[str, ...]] = {}
    for day in WEEKDAYS:
        if shifts := tuple(each.id for each in state.shifts if (day, each.id) in chosen):
            key = () if len(shifts) == len(state.shifts) else shifts
            groups[key] = (*groups.get(key, ()), day)
    return list(groups.items())


class Decision(Input):
    person: Handle
    allow: Annotated[bool, Field(description="The manager's answer.")]


@rota.action(
    gettext_lazy("Answer a change of availability"),
    writes=True,
    when=[
        When[RotaState](
            lambda viewer: bool(viewer.state.asked_availability),
            gettext_lazy("No change of availability waits."),
        )
    ],
    text_says_all=True,
)
def decide_availability(call: Call[RotaState], args: Decision) -> Answer[Summary]:
    """Give the manager's yes or no to someone's new weekly availability. A yes replaces their own
    rules, for rosters that are not yet published."""
    asked, who = call.state.asked_availability, handle_of(call.state, args.person)
    if (wanted := asked.get(who)) is None:
        reason = _("No change of availability waits for them.")
        remedy = _("These do: %(numbers)s.") % {"numbers": listed(asked)}
        raise Refusal.of("unknown_request", reason, remedy, message=reason)
    event = AvailabilityAnswered(handle=who, answer="allowed" if args.allow else "refused")
    call.record(event)
    rules = availability.replace(call, who, wanted) if args.allow else []

    def write(handle: str) -> mail.Letter:
        lines = [_("The manager said no. Your earlier availability holds.")]
        if args.allow:
            lines = [_("The manager said yes."), *availability.in_words(call, rules)]
        return _("your availability"), "\n".join(lines)

    mail.tell(call.document, [who], write)
    sentences = [rule.dated_sentence() for rule in rules]
    return conclude(call, event.describe(), *sentences, *mail.unreached(call.document, [who]))


class Policy(Input):
    close_days: Annotated[
        int | None,
        Field(ge=0, le=366, description="Requests close so many days before a period starts."),
    ] = None
    ahead_days: Annotated[
        int | None, Field(ge=1, le=730, description="Time off may begin at most so many days on.")
    ] = None
    availability_needs_manager: Annotated[
        bool, Field(description="Whether new weekly availability waits for a manager's yes.")
    ] = False


@rota.action(gettext_lazy("Set when staff can ask"), writes=True, text_says_all=True)
def set_request_policy(call: Call[RotaState], args: Policy) -> Answer[RequestPolicy]:
    """Replace the window in which staff can ask for time off, and choose whether their weekly
    availability waits for a manager. What you omit has no limit. The manager can always give time
    off by a rule."""
    if args.ahead_days is not None and args.ahead_days < (args.close_days or 0):
        reason = _("Requests would close before they opened.")
        raise Invalid.of("input", reason, _("Let staff ask further ahead."), field="ahead_days")
    event = RequestPolicySet(policy=RequestPolicy(**dict(args)))
    if event.policy != call.state.request_policy:
        call.record(event)
    return Answer(event.describe(), event.policy)
