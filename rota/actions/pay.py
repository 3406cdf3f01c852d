"""Rates of pay, premiums and the least wages, which only the page can set."""

import datetime as dt
from decimal import Decimal
from typing import Annotated, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, model_validator

from handrail.actions import Answer, Call, Input, Invalid
from rota.actions.arguments import Handle, RoleId, role_of
from rota.actions.people import row_for
from rota.engine.entities import ClockTime, Percent, Premiums
from rota.events.roles import CurrencySet, LeastWagesSet, PremiumsSet
from rota.replies.summary import Summary, conclude
from rota.services import public_holidays, wages
from rota.state import RotaState
from rota.workbench import rota

PROBING = gettext_lazy(
    "Whoever can change what work costs, and see what is chosen, can work out someone's pay."
)
MAX_POINT_IN_HOURS = 1000
"""Of the highest pay. Beyond it, a penny is too little for the solver to tell."""

Rate = Annotated[float | None, Field(ge=0, le=1_000_000)]


class RoleRate(Input):
    role: RoleId
    hourly_pay: Rate = None


class Rates(Input):
    person: Handle
    hourly_pay: Rate = None
    roles: Annotated[list[RoleRate], Field(max_length=100)] = []


@rota.action(
    gettext_lazy("Save"),
    writes=True,
    private=True,
    withheld=gettext_lazy("Pay is personal, and an agent has no need of it."),
)
def set_pay_rates(call: Call[RotaState], args: Rates) -> Answer[Summary]:
    """Set someone's usual hourly pay, and their pay in each role in which it differs."""
    row = row_for(call, args.person)
    rates = {role_of(call.state, e.role): e.hourly_pay for e in args.roles}
    by_role = {role: f"{rate:.2f}" for role, rate in rates.items() if rate is not None}
    if by_role and args.hourly_pay is None:
        reason = _("Their usual pay is missing.")
        raise Invalid.of("pay", reason, _("Give that too."), field="hourly_pay")
    usual = None if args.hourly_pay is None else Decimal(f"{args.hourly_pay:.2f}")
    if (usual, by_role) != (row.pay, row.role_pay):
        row.pay, row.role_pay = usual, by_role
        row.save(update_fields=["pay", "role_pay"])
        wages.note_change_of_pay(call)
    return conclude(call, _("The pay of %(person)s is saved.") % {"person": row.handle})


class PremiumsInput(Input):
    overtime_after: Annotated[float | None, Field(gt=0, le=168)] = None
    overtime_percent: Percent = 0
    night_from: ClockTime = dt.time(22)
    night_until: ClockTime = dt.time(6)
    night_percent: Percent = 0
    holiday_percent: Percent = 0
    holiday_region: Annotated[str | None, Field(max_length=60)] = None
    holidays: Annotated[list[dt.date], Field(max_length=200)] = []

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.overtime_percent and self.overtime_after is None:
            raise ValueError(_("Say after how many hours a week overtime begins."))
        if self.night_from == self.night_until:
            raise ValueError(_("The night must not end when it begins."))
        if self.holiday_percent and not (self.holiday_region or self.holidays):
            raise ValueError(_("Choose whose public holidays count, or give their dates."))
        return self


@rota.action(gettext_lazy("Save the premiums"), writes=True, private=True, withheld=PROBING)
def set_premiums(call: Call[RotaState], args: PremiumsInput) -> Answer[Summary]:
    """Set what is paid on top for overtime, nights and public holidays."""
    if (region := args.holiday_region or None) and region not in public_holidays.regions():
        reason = _("The public holidays of that place are not known.")
        raise Invalid.of("region", reason, _("Choose one from the list."), field="holiday_region")
    fields = args.model_dump(exclude={"holiday_region"}) | {"holidays": sorted({*args.holidays})}
    event = PremiumsSet(premiums=Premiums(**fields), holiday_region=region)
    if (event.premiums, region) != (call.state.premiums, call.state.holiday_region):
        call.record(event)
    return conclude(call, event.describe())


class Currency(Input):
    currency: Annotated[str, Field(max_length=4)] = ""


@rota.action(
    gettext_lazy("Save"), writes=True, withheld=gettext_lazy("It changes only how the page looks.")
)
def set_currency(call: Call[RotaState], args: Currency) -> Answer[Summary]:
    """Set the sign or code that is shown beside wages."""
    event = CurrencySet(currency=args.currency.strip())
    if event.currency != call.state.currency:
        call.record(event)
    return conclude(call, event.describe())


class LeastWages(Input):
    wanted: bool
    point_worth: Annotated[float | None, Field(ge=0.01, le=1e9)] = None


@rota.action(gettext_lazy("Save"), writes=True, private=True, withheld=PROBING)
def set_least_wages(call: Call[RotaState], args: LeastWages) -> Answer[Summary]:
    """Have solves aim at the least wages, with a penalty point worth so much of them, or stop."""
    worth = None
    if args.wanted:
        if not (highest := wages.highest_pay(call.document.pk)):
            raise Invalid.of("pay", _("Nobody has pay on record."), _("Enter it first."))
        worth = args.point_worth or wages.usual_point_worth(highest)
        if worth > MAX_POINT_IN_HOURS * highest:
            reason = _("That is more than 1,000 hours of the highest pay.")
            raise Invalid.of("pay", reason, _("Give less."), field="point_worth")
    event = LeastWagesSet(point_worth=worth)
    if worth != call.state.point_worth:
        call.record(event)
    return conclude(call, event.describe())
