"""The only place where pay meets the engine."""

from collections.abc import Iterable
from math import ceil, log10

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from handrail.actions import Call, Refusal
from rota.engine.entities import Person, RolePay
from rota.engine.problem import Problem
from rota.engine.rules.wages import WageBudget
from rota.events import BudgetSet
from rota.events.roles import LeastWagesSet
from rota.models import Budget, Employee
from rota.state import BudgetRule, RotaState


def with_wages(problem: Problem, document_id: int, budget: BudgetRule | None) -> Problem:
    """The problem with pay and the wage budget filled in. Never store it or send it to an agent."""
    rules = dict(problem.rules)
    if budget and (row := Budget.objects.filter(document=document_id).first()):
        rules[budget.id] = WageBudget(
            amount=float(row.amount), per=budget.per, weight=budget.weight
        )
    people = with_pay(problem.people, document_id)
    salt = salted_hmac("rota.receipt", str(document_id)).hexdigest()
    return problem.model_copy(update={"people": people, "rules": rules, "salt": salt})


def with_pay(people: Iterable[Person], document_id: int) -> tuple[Person, ...]:
    rows = Employee.objects.filter(document=document_id, pay__isnull=False)
    paid = {
        handle: {
            "hourly_pay": float(pay or 0) or None,
            "role_pay": tuple(RolePay(role=r, hourly_pay=n) for r, n in sorted(by_role.items())),
        }
        for handle, pay, by_role in rows.values_list("handle", "pay", "role_pay")
    }
    return tuple(each.model_copy(update=paid.get(each.id)) for each in people)


def unpaid(document_id: int, handles: Iterable[str]) -> list[str]:
    """Those of these people who have no pay on record. A pay of 0 is on record."""
    rows = Employee.objects.filter(document=document_id, pay__isnull=False)
    paid = set(rows.values_list("handle", flat=True))
    return [each for each in dict.fromkeys(handles) if each not in paid]


def require_pay(call: Call[RotaState]) -> None:
    """Refuse a solve that would take someone with no pay on record to cost nothing."""
    state = call.state
    if not (state.reads_pay and (who := ", ".join(unpaid(call.document.pk, state.people)))):
        return
    if state.budget:
        reason = _(
            "The wage budget cannot be checked, because there is no pay on record for %(people)s."
        )
        remedy = _("Enter it under People, or remove the budget under Rules.")
    else:
        reason = _("The least wages cannot be found: there is no pay on record for %(people)s.")
        remedy = _("Enter it under Roles and pay, or stop asking for the least wages there.")
    raise Refusal.of("pay", reason % {"people": who}, remedy)


def confirm_result(call: Call[RotaState], found: list[str]) -> None:
    """Each result that depends on pay says something about it, and enough of them give it away."""
    why = _("It depends on pay, which many such results could reveal. Approve if you asked for it.")
    if call.state.budget:
        call.confirm(_("Keep a result that was found under the wage budget"), [*found, why])
    elif call.state.point_worth:
        call.confirm(_("Keep a result that was found for the least wages"), [*found, why])


def highest_pay(document_id: int) -> float:
    rows = Employee.objects.filter(document=document_id).values_list("pay", "role_pay")
    return max((float(rate or 0) for pay, own in rows for rate in (pay, *own.values())), default=0)


def usual_point_worth(highest: float) -> float:
    """A round sum of at least three hours' pay, so that a soft rule seldom gives way to wages."""
    return float(10 ** max(0, ceil(log10(3 * highest))))


def note_change_of_pay(call: Call[RotaState]) -> None:
    """Pay is in rows, so an event must say that a roster which was solved for it is out of date."""
    if call.state.budget:
        call.record(BudgetSet(budget=call.state.budget))
    elif call.state.point_worth:
        call.record(LeastWagesSet(point_worth=call.state.point_worth))


def fingerprint(document_id: int) -> str:
    """Changes with any pay or the budget, and gives neither away."""
    rows = Employee.objects.filter(document=document_id).order_by("pk")
    pay = rows.values_list("handle", "pay", "role_pay")
    amount = Budget.objects.filter(document=document_id).values_list("amount")
    return salted_hmac("rota.wages", repr([*pay, *amount]), algorithm="sha256").hexdigest()
