"""The manager's page. Each part is worked out only if the open tab asks for it."""

from dataclasses import dataclass
from datetime import date
from zoneinfo import available_timezones

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from handrail.actions import Viewer
from handrail.history.models import Member
from rota.engine.entities import WEEKDAYS, Period, Person
from rota.engine.packs import PACKS
from rota.engine.rules import Kind
from rota.models import Budget, Employee, Offer, TimeOff
from rota.services import (
    availability,
    contracts,
    employment,
    mail,
    notices,
    people,
    swapping,
    time_off,
)
from rota.services.drafts import first_open_day
from rota.services.rule_dates import rules_in_play
from rota.state import RotaState
from rota.views import rule_form
from rota.views.guide import Guide
from rota.views.leave import LeaveCard
from rota.views.pay import PayTab
from rota.views.repair import RepairCard
from rota.views.roster import RosterTab, whole_number

TABS: dict[str, StrOrPromise] = {
    "roster": gettext_lazy("Roster"),
    "rules": gettext_lazy("Rules"),
    "people": gettext_lazy("People"),
    "pay": gettext_lazy("Roles and pay"),
    "shifts": gettext_lazy("Dates and shifts"),
    "requests": gettext_lazy("Requests"),
    "files": gettext_lazy("Files"),
}
OWN_TAB: dict[str, StrOrPromise] = {"own_shifts": gettext_lazy("My shifts")}
RULES_A_PAGE = 60
ZONES = sorted(available_timezones())


@dataclass
class ManagerPage:
    viewer: Viewer[RotaState]
    names: dict[str, str]
    query: QueryDict
    shows_private: bool

    packs = PACKS
    weekdays = WEEKDAYS
    zones = ZONES

    @property
    def tabs(self) -> dict[str, StrOrPromise]:
        """A manager who is on the rota also gets a tab with their own shifts."""
        return TABS | OWN_TAB if people.own_row(self.viewer) else TABS

    @property
    def own_duties(self) -> list[notices.Duty]:
        row = people.own_row(self.viewer)
        return notices.coming_for(self.viewer.state, self.viewer.now, row.handle) if row else []

    @property
    def tab(self) -> str:
        tab = self.query.get("tab", "")
        return tab if tab in self.tabs else "roster"

    @property
    def template(self) -> str:
        return f"rota/manager/{self.tab}.html"

    @cached_property
    def roster(self) -> RosterTab:
        return RosterTab(self.viewer, self.names, self.query, self.shows_private)

    @cached_property
    def neighbours(self) -> tuple[Period | None, Period | None]:
        """The published periods just before and after the one being worked on."""
        state = self.viewer.state
        before = [each.period for each in state.published if each.period.last < state.period.start]
        after = [each.period for each in state.published if each.period.start > state.period.last]
        return before[-1] if before else None, after[0] if after else None

    @cached_property
    def present(self) -> Period | None:
        """The period that holds today, if the one being worked on has ended."""
        state = self.viewer.state
        today = first_open_day(state, self.viewer.now)
        return state.period_with(today) if state.dated and state.period.last < today else None

    @cached_property
    def guide(self) -> Guide:
        return Guide(self.viewer, self.query)

    @property
    def pay(self) -> PayTab:
        return PayTab(self.viewer)

    @cached_property
    def rules(self) -> Page[tuple[int, Kind]]:
        rules, who = list(rules_in_play(self.viewer).items()), self.query.get("person")
        rules = [pair for pair in rules if not who or who in pair[1].names()["people"]]
        return Paginator(rules, RULES_A_PAGE).get_page(self.query.get("page"))

    @property
    def kinds(self) -> list[tuple[str, str]]:
        return rule_form.kinds()

    @cached_property
    def rule_form(self) -> rule_form.RuleForm | None:
        kind, number = self.query.get("kind", "coverage"), whole_number(self.query, "rule")
        return rule_form.rule_form(self.viewer.state, self.names, kind, number)

    @cached_property
    def budget(self) -> Budget | None:
        found = Budget.objects.filter(document=self.viewer.document)
        return found.first() if self.viewer.state.budget else None

    @cached_property
    def _rows(self) -> list[Employee]:
        rows = people.employees(self.viewer.document)
        return list(rows.select_related("account", "invitation__accepted_by"))

    @property
    def staff(self) -> list[tuple[Employee, Person, int]]:
        """Each with the number of their published shifts that are still to come."""
        on, coming = self.viewer.state.people, notices.coming(self.viewer.state, self.viewer.now)
        return [(r, on[r.handle], len(coming[r.handle])) for r in self._rows if r.handle in on]

    @property
    def former(self) -> list[Employee]:
        """Those who have left, and of whom there is something to erase."""
        gone = [row for row in self._rows if row.handle not in self.viewer.state.people]
        return [row for row in gone if row.name or row.pay or row.user]

    @cached_property
    def unlinked(self) -> list[Member]:
        linked = {row.user for row, *_rest in self.staff}
        return [member for member in self._members if member.user not in linked]

    @cached_property
    def member_ids(self) -> set[int]:
        return {member.user_id for member in self._members}

    @cached_property
    def _members(self) -> list[Member]:
        return list(self.viewer.document.members.select_related("user"))

    @cached_property
    def contract_offer(self) -> tuple[str, dict[str, object]] | None:
        return contracts.offer(self.viewer.state)

    @cached_property
    def unprotected(self) -> tuple[str, list[str]] | None:
        who = contracts.unprotected(self.viewer)
        return (contracts.unprotected_warning(self.viewer)[0], who) if who else None

    @cached_property
    def leave(self) -> LeaveCard:
        return LeaveCard(self.viewer, [row for row, *_rest in self.staff])

    @cached_property
    def born(self) -> dict[str, date]:
        return employment.birth_dates(self.viewer.state) if self.shows_private else {}

    @cached_property
    def asked(self) -> list[TimeOff]:
        return time_off.waiting(self.viewer)

    @property
    def answered(self) -> list[tuple[TimeOff, str, str]]:
        state = self.viewer.state
        return [
            (each, time_off.status(state, each), time_off.status_label(state, each))
            for each in time_off.coming(self.viewer)
            if each.pk in state.answers
        ]

    @cached_property
    def swaps(self) -> list[tuple[Offer, str]]:
        return self._offers(Offer.Status.ACCEPTED)

    @property
    def offers(self) -> list[tuple[Offer, str]]:
        return self._offers(Offer.Status.OPEN)

    def _offers(self, status: Offer.Status) -> list[tuple[Offer, str]]:
        return [(each, swapping.describe(each)) for each in swapping.offers(self.viewer, status)]

    @property
    def waiting(self) -> int:
        return len(self.asked) + len(self.swaps) + len(self.viewer.state.asked_availability)

    @property
    def availability(self) -> list[tuple[str, str]]:
        state = self.viewer.state
        return [(who, availability.describe(state, who)) for who in state.asked_availability]

    @cached_property
    def repair(self) -> RepairCard:
        return RepairCard(self.viewer)

    @cached_property
    def unsent(self) -> int:
        return mail.unsent(self.viewer.document).count()

    @property
    def sends_mail(self) -> bool:
        return mail.has_server()
