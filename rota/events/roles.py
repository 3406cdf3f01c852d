"""Roles, and how work is paid. Nobody's own pay is here."""

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import Premiums, Role
from rota.formats import wording
from rota.state import RotaState
from rota.workbench import rota


@rota.event
class RoleSet(Event[RotaState]):
    kind = "role_set"
    role: Role

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.roles[self.role.id] = self.role
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Set the role %(role)s.") % {"role": wording.role(self.role)}


@rota.event
class RoleRemoved(Event[RotaState]):
    kind = "role_removed"
    role: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.roles.pop(self.role, None)
        state.drafts[state.period.start] = tuple(
            each.model_copy(update={"role": None}) if each.role == self.role else each
            for each in state.draft
        )
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed the role %(role)s.") % {"role": self.role}


@rota.event
class PremiumsSet(Event[RotaState]):
    kind = "premiums_set"
    premiums: Premiums
    holiday_region: str | None = None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.premiums, state.holiday_region = self.premiums, self.holiday_region
        if state.reads_pay:
            state.mark_out_of_date()

    def describe(self) -> str:
        return _("Set the premiums for overtime, nights and public holidays.")


@rota.event
class CurrencySet(Event[RotaState]):
    kind = "currency_set"
    currency: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.currency = self.currency

    def describe(self) -> str:
        return _("Set the currency in which wages are shown.")


@rota.event
class LeastWagesSet(Event[RotaState]):
    kind = "least_wages_set"
    point_worth: float | None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.point_worth = self.point_worth
        state.mark_out_of_date()

    def describe(self) -> str:
        if self.point_worth is None:
            return _("Solves no longer aim at the least wages.")
        return _("Solves now aim at the least wages.")
