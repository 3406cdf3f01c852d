"""A member of staff's page. It shows only what is published, and nobody else's reasons."""

from dataclasses import dataclass
from datetime import date

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.functional import cached_property

from handrail.actions import Viewer
from handrail.pages.calls import Logged, latest_reply
from rota import tasks
from rota.engine.entities import WEEKDAYS
from rota.engine.rules.kind import OnDays
from rota.models import Employee, TimeOff
from rota.services import allowances, notices, people, request_window, swapping, time_off
from rota.services.availability import own_rules
from rota.services.drafts import days_gone
from rota.state import Publication, RotaState
from rota.views.roster import windows
from rota.views.team import TeamTable

TABLES_A_PAGE = 4

Ticked = tuple[tuple[str, frozenset[str]], ...]


@dataclass
class StaffPage:
    viewer: Viewer[RotaState]
    names: dict[str, str]
    query: QueryDict

    leave_kinds = TimeOff.Kind.choices

    @cached_property
    def me(self) -> Employee | None:
        return people.own_row(self.viewer)

    @property
    def handle(self) -> str:
        return self.me.handle if self.me else ""

    @cached_property
    def duties(self) -> list[tuple[notices.Duty, Logged | None]]:
        """Each with what find_swap last said about it, if that still holds."""
        last = latest_reply(self.viewer, "find_swap")
        asked = (last.arguments["date"], last.arguments["shift"]) if last and last.current else None
        return [
            (duty, last if asked == (str(duty.date), duty.shift) else None)
            for duty in notices.coming_for(self.viewer.state, self.viewer.now, self.handle)
        ]

    @cached_property
    def days_off(self) -> list[date]:
        return people.days_off(self.viewer.state, self.handle) if self.me else []

    @property
    def balances(self) -> list[allowances.Balance]:
        return allowances.balances(self.viewer, self.me) if self.me else []

    @cached_property
    def swap_list(self) -> list[swapping.Item]:
        return swapping.swap_list(self.viewer, self.handle, self._verdicts[1])

    @property
    def unjudged(self) -> str:
        """If a worker has yet to say which offers they can take, a name for that question."""
        return self._verdicts[0]

    @cached_property
    def _verdicts(self) -> tuple[str, list[swapping.OfferVerdict] | None]:
        if not (swapping.unclaimed(self.viewer, self.handle) or swapping.has_gaps(self.viewer)):
            return "", []
        question = tasks.offers_input(self.viewer, self.handle)
        found = self.viewer.known(tasks.judge_offers, question)
        return ("", found.verdicts) if found else (tasks.judge_offers.digest(question), None)

    @cached_property
    def window(self) -> request_window.Window:
        return request_window.window(self.viewer)

    @property
    def availability_waits(self) -> bool:
        return self.handle in self.viewer.state.asked_availability

    @property
    def requests(self) -> list[tuple[TimeOff, str, str]]:
        state = self.viewer.state
        own = (each for each in time_off.coming(self.viewer) if each.employee == self.me)
        return [
            (each, time_off.status(state, each), time_off.status_label(state, each)) for each in own
        ]

    @property
    def shift_ids(self) -> tuple[str, ...]:
        return tuple(shift.id for shift in self.viewer.state.shifts)

    @property
    def availability(self) -> tuple[tuple[str, Ticked], ...]:
        """For each weekday, the shifts under each of set_availability's two arguments."""
        state = self.viewer.state
        week: dict[str, dict[str, list[str]]] = {
            day: {"cannot": [], "rather_not": []} for day in WEEKDAYS
        }
        for rule in state.asked_availability.get(
            self.handle, own_rules(state, self.handle).values()
        ):
            if isinstance(rule, OnDays):
                shifts = rule.shifts or self.shift_ids
                for day in week.keys() & (rule.days or WEEKDAYS):
                    week[day]["cannot" if rule.hard else "rather_not"] += shifts
        return tuple(
            (day, tuple((how, frozenset(shifts)) for how, shifts in said.items()))
            for day, said in week.items()
        )

    @cached_property
    def stretches(self) -> Page[tuple[Publication, range]]:
        """Every published day from this week on, a table's worth at a time."""
        state, found = self.viewer.state, []
        for each in state.published if self.me else ():
            days, gone = each.period.days, days_gone(state, each.period, self.viewer.now)
            if gone < days:
                found += [(each, shown) for shown in windows(days, gone // 7 * 7)]
        return Paginator(found, TABLES_A_PAGE).get_page(self.query.get("page"))

    @property
    def tables(self) -> list[TeamTable]:
        state, names = self.viewer.state, tuple(self.names.items())
        team = tuple(state.people.values()), tuple(state.roles.values()), names
        return [
            TeamTable(each.period, days, each.shifts, each.roster, *team)
            for each, days in self.stretches
        ]
