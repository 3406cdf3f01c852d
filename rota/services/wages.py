"""The only place where pay meets the engine."""

from collections.abc import Iterable

from django.utils.crypto import salted_hmac

from rota.engine.problem import Problem
from rota.engine.rules.wages import WageBudget
from rota.models import Budget, Employee
from rota.state import BudgetRule


def with_wages(problem: Problem, document_id: int, budget: BudgetRule | None) -> Problem:
    """The problem with pay and the wage budget filled in. Never store it or send it to an agent."""
    pay = dict(Employee.objects.filter(document=document_id).values_list("handle", "pay"))
    people = tuple(
        each.model_copy(update={"hourly_pay": float(rate)}) if (rate := pay.get(each.id)) else each
        for each in problem.people
    )
    rules = dict(problem.rules)
    if budget and (row := Budget.objects.filter(document=document_id).first()):
        rules[budget.id] = WageBudget(
            amount=float(row.amount), per=budget.per, weight=budget.weight
        )
    salt = salted_hmac("rota.receipt", str(document_id)).hexdigest()
    return problem.model_copy(update={"people": people, "rules": rules, "salt": salt})


def unpaid(document_id: int, handles: Iterable[str]) -> list[str]:
    """Those of these people who have no pay on record. A pay of 0 is on record."""
    rows = Employee.objects.filter(document=document_id, pay__isnull=False)
    paid = set(rows.values_list("handle", flat=True))
    return [each for each in dict.fromkeys(handles) if each not in paid]


def fingerprint(document_id: int) -> str:
    """Changes with any pay or the budget, and gives neither away."""
    pay = Employee.objects.filter(document=document_id).order_by("pk").values_list("handle", "pay")
    amount = Budget.objects.filter(document=document_id).values_list("amount")
    return salted_hmac("rota.wages", repr([*pay, *amount]), algorithm="sha256").hexdigest()
