"""Changing the draft by hand, and pinning a shift."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Fault, Input, Refusal
from rota.actions.arguments import SET_UP, Slot, assignment_of
from rota.engine.check import changes
from rota.engine.entities import Assignment, Period, Roster
from rota.engine.rules.presence import Pinned
from rota.events import DraftEdited
from rota.formats import wording
from rota.replies.summary import Summary, conclude
from rota.services.drafts import draft_of
from rota.services.rules import add_rules, remove_rule
from rota.state import RotaState
from rota.workbench import rota


class Edit(Input):
    add: Annotated[list[Slot], Field(max_length=2000, description="Shifts to give.")] = []
    remove: Annotated[list[Slot], Field(max_length=2000, description="Shifts to take away.")] = []


@rota.action(gettext_lazy("Edit the draft"), writes=True, when=[SET_UP], text_says_all=True)
def edit_roster(call: Call[RotaState], args: Edit) -> Answer[Summary]:
    """Change the draft by hand, and say which hard rules it then breaks. With no arguments, check
    the draft against the rules as they now stand, and keep it."""
    state = call.state
    going = {assignment_of(state, slot) for slot in args.remove}
    coming = {assignment_of(state, slot) for slot in args.add}
    if missing := sorted(going - set(state.draft), key=str):
        reasons = [
            _("%(person)s does not work %(slot)s.")
            % {"person": a.person, "slot": wording.slot(state.period, a)}
            for a in missing[:8]
        ]
        raise Refusal(
            *(Fault(rule="absent_shift", reason=r, remedy=_("Leave it out.")) for r in reasons)
        )
    return conclude(call, *redraft(call, (*set(state.draft) - going, *coming)))


def redraft(call: Call[RotaState], roster: Roster) -> list[str]:
    """Make this the draft. It may break rules, but not a pin."""
    state, period = call.state, call.state.period
    made = changes(state.draft, roster)
    pinned, grid = set(state.pins.values()), draft_of(state).problem.grid()
    faults = [
        Fault(rule="pin", reason=pin.sentence(), remedy=_("Release the pin first."))
        for each in made.removed
        if (pin := _pin(period, each)) in pinned
    ] + [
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
    return wording.truncated(wording.changes(period, made), 600)


def _pin(period: Period, each: Assignment) -> Pinned:
    return Pinned(person=each.person, on=period.date_of(each.day), shift=each.shift)


class Pin(Slot):
    release: Annotated[bool, Field(description="Lift the pin instead.")] = False


@rota.action(
    gettext_lazy("Pin a shift"), writes=True, when=[SET_UP], approval=True, text_says_all=True
)
def pin_shift(call: Call[RotaState], args: Pin) -> Answer[Summary]:
    """Fix a person on a shift, so that no solve, edit or swap moves them. Releasing a pin needs the
    manager's approval."""
    state, slot = call.state, assignment_of(call.state, args)
    pin = _pin(state.period, slot)
    if not args.release:
        numbers = add_rules(call, [pin])
        redraft(call, (*state.draft, slot))
        return conclude(call, wording.rule(numbers[0], pin), rule_ids=numbers)
    numbers = [number for number, each in state.pins.items() if each == pin]
    if not numbers:
        raise Refusal.of(
            "pin",
            _("That shift is not pinned."),
            _("list_constraints gives the pins."),
            message=_("That shift is not pinned."),
        )
    return conclude(call, *(remove_rule(call, number) for number in numbers))
