"""What staff ask for, and the manager's answers."""

from datetime import date
from typing import Literal

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.rules import AgentRule
from rota.engine.wording import n_days
from rota.formats import wording
from rota.state import RequestPolicy, RotaState
from rota.workbench import rota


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


@rota.event
class LeaveYearSet(Event[RotaState]):
    kind = "leave_year_set"
    starts: date

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.leave_year_starts = self.starts.month, self.starts.day

    def describe(self) -> str:
        day = f"{wording.dates(self.starts, self.starts)} {self.starts.year}"
        return _("A leave year starts on %(day)s, and on that date each year.") % {"day": day}


@rota.event
class RequestPolicySet(Event[RotaState]):
    kind = "request_policy_set"
    policy: RequestPolicy

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.request_policy = self.policy

    def describe(self) -> str:
        close, ahead = self.policy.close_days, self.policy.ahead_days
        parts = []
        if close is not None:
            text = _("Requests for time off close %(days)s before a period starts.")
            parts.append(text % {"days": n_days(close)})
        if ahead is not None:
            text = _("Time off can be asked for up to %(days)s ahead.")
            parts.append(text % {"days": n_days(ahead)})
        parts = parts or [_("Time off can be asked for at any time.")]
        if self.policy.availability_needs_manager:
            return " ".join([*parts, _("New availability waits for a manager.")])
        return " ".join([*parts, _("New availability takes effect at once.")])


@rota.event
class AvailabilityAsked(Event[RotaState]):
    kind = "availability_asked"
    handle: str
    rules: tuple[AgentRule, ...]

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.asked_availability[self.handle] = self.rules

    def describe(self) -> str:
        return _("%(handle)s asked to change their availability.") % {"handle": self.handle}


@rota.event
class AvailabilityAnswered(Event[RotaState]):
    kind = "availability_answered"
    handle: str
    answer: Literal["allowed", "refused", "withdrawn"]

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.asked_availability.pop(self.handle, None)

    def describe(self) -> str:
        return {
            "allowed": _("Allowed the new availability of %(handle)s."),
            "refused": _("Refused the new availability of %(handle)s."),
            "withdrawn": _("%(handle)s no longer asks to change their availability."),
        }[self.answer] % {"handle": self.handle}
