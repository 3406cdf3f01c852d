"""What can happen to a rota. No event holds a name, a note, a reason or pay."""

from datetime import date, timedelta
from typing import TypeVar

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import Data, History, Period, Person, Roster, Shift, Weekday, in_order
from rota.engine.periods import KEPT_DAYS
from rota.engine.results import Changes
from rota.engine.rules import AgentRule
from rota.engine.wording import every, n_shifts, number
from rota.formats import wording
from rota.state import BudgetRule, Outcome, Publication, RotaState
from rota.workbench import rota

Item = TypeVar("Item", bound=Data)


def _changed(roster: Roster, changes: Changes) -> Roster:
    return in_order((*set(roster).difference(changes.removed), *changes.added))


def _in_brief(period: Period, changes: Changes) -> str:
    return " ".join(wording.truncated(wording.changes(period, changes), 120))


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
        state.mark_out_of_date()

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
class PersonSet(Event[RotaState]):
    kind = "person_set"
    handle: str
    skills: tuple[str, ...]
    contract_hours: float | None
    start_date: date | None = None

    @property
    def person(self) -> Person:
        return Person(
            id=self.handle,
            skills=self.skills,
            contract_hours=self.contract_hours,
            start_date=self.start_date,
        )

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.people[self.handle] = self.person
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Set %(person)s.") % {"person": wording.person(self.person)}


@rota.event
class PersonRemoved(Event[RotaState]):
    kind = "person_removed"
    handle: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.people.pop(self.handle, None)
        state.drafts[state.period.start] = tuple(a for a in state.draft if a.person != self.handle)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed %(handle)s.") % {"handle": self.handle}


@rota.event
class RuleSet(Event[RotaState]):
    kind = "rule_set"
    id: int
    rule: AgentRule
    packs_complete: bool = False
    """Events of release 0.1.0 do not have it."""

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.packs_complete |= self.packs_complete
        state.rules[self.id] = self.rule
        state.last_rule = max(state.last_rule, self.id)
        state.mark_out_of_date()

    def describe(self) -> str:
        return wording.rule(self.id, self.rule)


@rota.event
class RuleRemoved(Event[RotaState]):
    kind = "rule_removed"
    id: int
    sentence: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.rules.pop(self.id, None)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed rule %(number)s: %(sentence)s") % {
            "number": self.id,
            "sentence": self.sentence,
        }


@rota.event
class BudgetSet(Event[RotaState]):
    """Also recorded when only its amount or someone's pay changes, which are in rows."""

    kind = "budget_set"
    budget: BudgetRule | None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.budget = self.budget
        state.last_rule = max(state.last_rule, self.budget.id if self.budget else 0)
        state.mark_out_of_date()

    def describe(self) -> str:
        return (
            _("Changed the wage budget or pay.") if self.budget else _("Removed the wage budget.")
        )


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


@rota.event
class Solved(Event[RotaState]):
    kind = "solved"
    outcome: Outcome
    roster: Roster | None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.outcome = self.outcome
        if self.roster is not None:
            state.drafts[state.period.start], state.current = self.roster, True
        elif self.outcome.status == "infeasible":
            state.current = False

    def describe(self) -> str:
        outcome = self.outcome
        if outcome.status == "infeasible":
            return _("Found that no roster keeps the hard rules.")
        if outcome.objective is None:
            return _("Stopped before any roster was found.")
        points = number(outcome.objective)
        if outcome.repaired:
            return _("Repaired the roster, with %(points)s penalty points.") % {"points": points}
        if outcome.status == "optimal":
            return _("Found an optimal roster, with %(points)s penalty points.") % {
                "points": points
            }
        return _("Found a roster with %(points)s penalty points, not proved the best.") % {
            "points": points
        }


@rota.event
class DraftEdited(Event[RotaState]):
    kind = "draft_edited"
    period: Period
    changes: Changes

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.drafts[self.period.start] = _changed(state.draft, self.changes)
        state.current, state.outcome = True, None

    def describe(self) -> str:
        return _in_brief(self.period, self.changes) or _("Kept the draft.")


@rota.event
class Published(Event[RotaState]):
    kind = "published"
    permanent = True
    period: Period
    shifts: tuple[Shift, ...]
    roster: Roster

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        was = state.publication_on(self.period.start)
        now = Publication(**dict(self), edition=was.edition + 1 if was else 1, at=stamp.at)
        state.week_start = state.week_start or self.period.usual_week_start
        # What no rule can look back to is left to the event log.
        oldest = self.period.start - timedelta(days=KEPT_DAYS)
        kept = [p for p in state.published if p is not was and p.period.following().start > oldest]
        state.published = sorted([*kept, now], key=lambda each: each.period.start)
        state.drafts = {start: draft for start, draft in state.drafts.items() if start > oldest}

    def describe(self) -> str:
        return _("Published %(shifts)s for %(period)s.") % {
            "shifts": n_shifts(len(self.roster)),
            "period": wording.period(self.period),
        }


@rota.event
class Swapped(Event[RotaState]):
    """A swap or a claim changed a published roster. The draft follows, where it can."""

    kind = "swapped"
    permanent = True
    period: Period
    changes: Changes

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        start = self.period.start
        for at, was in enumerate(state.published):
            if was.period.start == start:
                roster = _changed(was.roster, self.changes)
                update = {"roster": roster, "edition": was.edition + 1, "at": stamp.at}
                state.published[at] = was.model_copy(update=update)
        if set(self.changes.removed) <= set(draft := state.drafts.get(start, ())):
            state.drafts[start] = _changed(draft, self.changes)
        state.outcome = None

    def describe(self) -> str:
        return _("Staff changed the published roster. %(in_brief)s") % {
            "in_brief": _in_brief(self.period, self.changes)
        }


@rota.event
class DraftFollowed(Event[RotaState]):
    """A swap was put into a draft in which the manager had already moved one of its shifts."""

    kind = "draft_followed"
    period: Period
    changes: Changes

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        start = self.period.start
        state.drafts[start] = _changed(state.drafts.get(start, ()), self.changes)

    def describe(self) -> str:
        return _("Made the same change in the draft, which had been edited there.")


@rota.event
class AvailabilitySet(Event[RotaState]):
    kind = "availability_set"
    handle: str
    rules: tuple[int, ...]

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.availability[self.handle] = self.rules

    def describe(self) -> str:
        return _("%(handle)s set their availability.") % {"handle": self.handle}


@rota.event
class TimeOffAnswered(Event[RotaState]):
    kind = "time_off_answered"
    request: int
    granted: bool
    asked: tuple[str, date, date] | None = None
    """The handle, and the first and last day. Events of release 0.1.0 do not have it."""

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.answers[self.request] = self.granted

    def describe(self) -> str:
        if self.asked is None:
            return _("Granted time off.") if self.granted else _("Refused time off.")
        person, days = self.asked[0], wording.dates(*self.asked[1:])
        if self.granted:
            return _("Granted %(person)s time off for %(days)s.") % {"person": person, "days": days}
        return _("Refused %(person)s time off for %(days)s.") % {"person": person, "days": days}


@rota.event
class SwapPolicySet(Event[RotaState]):
    kind = "swap_policy_set"
    need_manager: bool

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.swaps_need_manager = self.need_manager

    def describe(self) -> str:
        if self.need_manager:
            return _("Swaps and claims now wait for a manager.")
        return _("Swaps and claims no longer wait for a manager.")
