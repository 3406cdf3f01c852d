"""Dates, shifts and imports."""

from typing import TypeVar

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import Data, History, Period, Roster, Shift, Weekday, in_order
from rota.engine.wording import every
from rota.formats import wording
from rota.state import RotaState
from rota.workbench import rota

Item = TypeVar("Item", bound=Data)


@rota.event
class PeriodSet(Event[RotaState]):
    kind = "period_set"
    period: Period

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.period, state.dated = self.period, True
        shifts = {shift.id for shift in state.shifts}
        state.drafts[self.period.start] = tuple(
            each
            for each in state.draft
            if each.day < self.period.days and each.person in state.people and each.shift in shifts
        )
        state.current, state.outcome = False, None  # A repair that waits can be looked through.

    def describe(self) -> str:
        return _("Turned to %(period)s.") % {"period": wording.period(self.period)}


@rota.event
class WeekStartSet(Event[RotaState]):
    kind = "week_start_set"
    weekday: Weekday

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.week_start = self.weekday
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Weeks now start on %(weekday)s.") % {"weekday": every(self.weekday)}


@rota.event
class ShiftSet(Event[RotaState]):
    kind = "shift_set"
    shift: Shift

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        shifts = [self.shift, *(each for each in state.shifts if each.id != self.shift.id)]
        state.shifts = tuple(sorted(shifts, key=lambda each: (each.start, each.id)))
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Set the shift %(shift)s.") % {"shift": wording.shift(self.shift)}


@rota.event
class ShiftRenamed(Event[RotaState]):
    kind = "shift_renamed"
    old: str
    new: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        key = state.shift_key(self.old)
        state.shift_keys.pop(self.old, None)
        state.shift_keys[self.new] = key
        state.shifts = self._shifts(state.shifts)
        state.rules = {n: r.with_shift_renamed(self.old, self.new) for n, r in state.rules.items()}
        state.asked_availability = {
            who: tuple(rule.with_shift_renamed(self.old, self.new) for rule in rules)
            for who, rules in state.asked_availability.items()
        }
        state.drafts = {start: self._roster(draft) for start, draft in state.drafts.items()}
        for at, was in enumerate(state.published):
            update = {"shifts": self._shifts(was.shifts), "roster": self._roster(was.roster)}
            state.published[at] = was.model_copy(update={**update, "at": stamp.at})
        if state.imported_past:
            period, past = state.imported_past
            worked = tuple(self._renamed(each, "shift") for each in past.worked)
            later = tuple(self._renamed(each, "shift") for each in past.later)
            state.imported_past = period, past.model_copy(update={"worked": worked, "later": later})
        state.outcome = None  # Its receipt is for the old name.

    def _renamed(self, item: Item, field: str) -> Item:
        named = getattr(item, field) == self.old
        return item.model_copy(update={field: self.new}) if named else item

    def _shifts(self, shifts: tuple[Shift, ...]) -> tuple[Shift, ...]:
        renamed = (self._renamed(each, "id") for each in shifts)
        return tuple(sorted(renamed, key=lambda each: (each.start, each.id)))

    def _roster(self, roster: Roster) -> Roster:
        return in_order(tuple(self._renamed(each, "shift") for each in roster))

    def describe(self) -> str:
        return _("Renamed the shift %(old)s to %(new)s.") % {"old": self.old, "new": self.new}


@rota.event
class SharedShiftRenamed(ShiftRenamed):
    """Staff's offers and requests are rows that name it, and no undo would change those back."""

    kind = "shared_shift_renamed"
    permanent = True

    def describe(self) -> str:
        why = _("Staff have seen it, so this cannot be undone. You can rename it again.")
        return f"{super().describe()} {why}"


@rota.event
class ShiftRemoved(Event[RotaState]):
    kind = "shift_removed"
    shift: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.shifts = tuple(each for each in state.shifts if each.id != self.shift)
        state.drafts[state.period.start] = tuple(a for a in state.draft if a.shift != self.shift)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed the shift %(shift)s.") % {"shift": self.shift}


@rota.event
class Imported(Event[RotaState]):
    """The parts of a file that no other event can set."""

    kind = "imported"
    assignment_cost: float
    history: History

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.assignment_cost = self.assignment_cost
        known = self.history.days or self.history.later_days
        state.imported_past = (state.period, self.history) if known else None
        state.week_start = self.history.week_start

    def describe(self) -> str:
        return _("Imported a file.")
