"""Changing the draft by hand, and pinning a shift."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Fault, Input, Invalid, Refusal
from rota.actions.arguments import SET_UP, Slot, assignment_of
from rota.engine.check import changes
from rota.engine.entities import Assignment, ClockTime, Roster, Times
from rota.engine.grid import Grid, RosterIndex
from rota.engine.placing import in_best_role
from rota.engine.results import Changes
from rota.engine.rules.presence import Pinned
from rota.engine.swaps import held
from rota.events import DraftEdited
from rota.formats import wording
from rota.replies.summary import Summary, conclude
from rota.services.drafts import draft_of
from rota.services.rules import add_rules, remove_rule
from rota.state import RotaState
from rota.workbench import rota

MAX_ROLES_CHOSEN = 60


class TimedSlot(Slot):
    start: Annotated[ClockTime | None, Field(description="Their own start, such as 17:00.")] = None
    end: Annotated[ClockTime | None, Field(description="Their own end.")] = None
    break_minutes: Annotated[int | None, Field(ge=0, le=720, description="Their own break.")] = None


class Edit(Input):
    add: Annotated[
        list[TimedSlot], Field(max_length=2000, description="Shifts to give, or to change.")
    ] = []
    remove: Annotated[list[Slot], Field(max_length=2000, description="Shifts to take away.")] = []


@rota.action(gettext_lazy("Edit the draft"), writes=True, when=[SET_UP], text_says_all=True)
def edit_roster(call: Call[RotaState], args: Edit) -> Answer[Summary]:
    """Put people on shifts of the draft or take them off, and say which hard rules it then breaks.
    Add a shift that someone has to change their role or times. With no arguments, check the draft
    against the rules as they now stand, and keep it."""
    state = call.state
    was = {each.place: each for each in state.draft}
    going = {assignment_of(state, slot).place: assignment_of(state, slot) for slot in args.remove}
    if missing := sorted((a for place, a in going.items() if place not in was), key=str):
        reasons = [
            _("%(person)s does not work %(slot)s.")
            % {"person": a.person, "slot": wording.slot(state.period, a)}
            for a in missing[:8]
        ]
        raise Refusal(
            *(Fault(rule="absent_shift", reason=r, remedy=_("Leave it out.")) for r in reasons)
        )
    kept = tuple(each for each in state.draft if each.place not in going)
    moved = was[next(iter(going))] if len(going) == len(args.add) == 1 else None
    coming = [_as_given(state, slot, was, moved) for slot in args.add]
    return conclude(call, *redraft(call, _with(state, kept, coming)))


def _as_given(
    state: RotaState,
    slot: TimedSlot,
    was: dict[tuple[str, int, str], Assignment],
    moved: Assignment | None,
) -> Assignment:
    """What is not given stays as it was. A shift that is moved takes its times along."""
    each = assignment_of(state, slot)
    if own := was.get(each.place):
        each = own.model_copy(update={"role": each.role or own.role})
    elif moved and moved.shift == each.shift:
        each = each.model_copy(update={"times": moved.times})
    if not (given := slot.model_dump(include=set(Times.model_fields), exclude_none=True)):
        return each
    usual = next(shift for shift in state.shifts if shift.id == each.shift)
    try:
        return each.with_times(usual, each.timed(usual).model_copy(update=given))
    except ValueError as error:
        raise Invalid.of("times", str(error), _("Give other times.")) from None


def _with(state: RotaState, kept: Roster, coming: list[Assignment]) -> Roster:
    """Whoever comes with no role gets the one in which they are most needed."""
    problem, places = draft_of(state).problem, {each.place for each in coming}
    grid, roster = problem.grid(), {e.place: e for e in kept if e.place not in places}
    if sum(not e.role and len(grid.roles_of[e.person]) > 1 for e in coming) > MAX_ROLES_CHOSEN:
        reason = _("Many of these people have several roles.")
        raise Invalid.of("role", reason, _("Give the role for each shift."))
    # Those with a choice go last, so that they fill what the others leave.
    for each in sorted(coming, key=lambda e: not e.role and len(grid.roles_of[e.person]) > 1):
        if each.role and roster.get(each.place, each).role != each.role:
            reason = _("%(person)s can fill only one role on a shift.") % {"person": each.person}
            raise Invalid.of("role", reason, _("Choose one role."))
        roster[each.place] = in_best_role(problem, roster.values(), each, grid)
    return tuple(roster.values())


def redraft(call: Call[RotaState], roster: Roster) -> list[str]:
    """Make this the draft. It may break rules, but not a pin."""
    state, period, grid = call.state, call.state.period, draft_of(call.state).problem.grid()
    if state.publication is None and grid.roles:
        # Staff are then told the role that the checker counts.
        roster = tuple(
            each.model_copy(update={"role": grid.role_of(each.person, each.role) or None})
            for each in roster
        )
    made = changes(state.draft, roster)
    faults = _unpinned(state, grid, made) + [
        Fault(
            rule="shift",
            reason=_("There is no %(slot)s.") % {"slot": wording.slot(period, a)},
            remedy=_("Pick another."),
        )
        for a in made.added
        if not grid.holds(a)
    ]
    if faults:
        raise Refusal(*faults[:8])
    if made.count or not state.current:
        call.record(DraftEdited(period=period, changes=made))
    return wording.truncated(wording.changes(period, made, state.shifts), 600)


def _unpinned(state: RotaState, grid: Grid, made: Changes) -> list[Fault]:
    gone = {each.place for each in made.removed}
    index = RosterIndex(grid, filter(grid.holds, made.added))
    return [
        Fault(rule="pin", reason=pin.sentence(), remedy=_("Release the pin first."))
        for pin in state.pins.values()
        if (place := pin.assignment(state.period).place) in gone
        if place not in {each.place for each in made.added} or any(pin.check(index))
    ]


class Pin(Slot):
    release: Annotated[bool, Field(description="Lift the pin instead.")] = False


@rota.action(
    gettext_lazy("Pin a shift"), writes=True, when=[SET_UP], approval=True, text_says_all=True
)
def pin_shift(call: Call[RotaState], args: Pin) -> Answer[Summary]:
    """Fix a person on a shift, so that no solve, edit or swap moves them or changes their role
    or edited times. Releasing a pin needs the manager's approval."""
    state, slot = call.state, assignment_of(call.state, args)
    numbers = [n for n, e in state.pins.items() if e.assignment(state.period).place == slot.place]
    if not args.release:
        if own := held(state.draft, slot):
            slot = own.model_copy(update={"role": slot.role or own.role})
        roster = _with(state, state.draft, [slot])
        pin = Pinned.of(state.period, held(roster, slot) or slot)
        numbers = add_rules(call, [pin])
        redraft(call, roster)
        return conclude(call, wording.rule(numbers[0], pin), rule_ids=numbers)
    if not numbers:
        raise Refusal.of(
            "pin",
            _("That shift is not pinned."),
            _("list_constraints gives the pins."),
            message=_("That shift is not pinned."),
        )
    return conclude(call, *(remove_rule(call, number) for number in numbers))
