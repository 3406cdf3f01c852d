"""The wage budget, which only the page can set."""

from decimal import Decimal
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input
from rota.engine.rules.kind import MAX_WEIGHT
from rota.events import BudgetSet
from rota.models import Budget
from rota.replies.summary import Summary, conclude
from rota.services.rules import next_number
from rota.state import BudgetRule, RotaState
from rota.workbench import rota


class WageLimit(Input):
    amount: Annotated[float | None, Field(ge=0, le=1e9, description="Omit to remove it.")] = None
    per: Literal["week", "period"] = "week"
    weight: Annotated[float | None, Field(gt=0, le=MAX_WEIGHT)] = None


@rota.action(
    gettext_lazy("Save the budget"),
    writes=True,
    private=True,
    approval=True,
    withheld=gettext_lazy(
        "Whoever can move the budget and see what fits it can work out one person's pay."
    ),
)
def set_wage_budget(call: Call[RotaState], args: WageLimit) -> Answer[Summary]:
    """Set or remove the most that wages may come to."""
    state = call.state
    if args.amount is None:
        call.record(BudgetSet(budget=None))
        return conclude(call, _("There is no wage budget."))
    amount = Decimal(f"{args.amount:.2f}")
    Budget.objects.update_or_create(document=call.document, defaults={"amount": amount})
    number = state.budget.id if state.budget else next_number(call)
    call.record(BudgetSet(budget=BudgetRule(id=number, per=args.per, weight=args.weight)))
    return conclude(
        call, _("The wage budget is rule %(number)s.") % {"number": number}, rule_ids=[number]
    )
