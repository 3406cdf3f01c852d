"""Receipts: what was asked, what was answered, and by which solver."""

import json
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from rota.engine.entities import Premiums, Roster, in_order
from rota.engine.problem import Problem
from rota.engine.results import Receipt, Status
from rota.engine.rules.patterns import Pattern

ENGINE_VERSION = 4
"""Raise it with any change that can lead the search to another of two equally good rosters."""

SOLVER = f"Handrail roster engine {ENGINE_VERSION}, HiGHS {version('highspy')}"

# Never translated: a receipt is the same whoever asked for it.
_VERIFIES: dict[Status, str] = {
    "optimal": "Solving again gives this same roster, and proves that none costs less.",
    "infeasible": "Solving again proves that no roster keeps the hard rules.",
    "timeout": "This verifies the roster's validity and cost only, not that it is the best.",
}
_FROM_DRAFT = "Solving again from this roster proves that none costs less."


def receipt_for(
    problem: Problem,
    status: Status,
    roster: Roster | None,
    objective: float | None,
    *,
    warm: bool = False,
) -> Receipt:
    from_draft = warm and status == "optimal"
    verifies = _FROM_DRAFT if from_draft else _VERIFIES[status]
    empty = status == "timeout" and roster is None
    verifies = "No roster was found in time: only the model." if empty else verifies
    return Receipt(
        model_hash=model_hash(problem),
        roster_hash=None if roster is None else roster_hash(roster),
        solver=SOLVER,
        status=status,
        objective=objective,
        verifies=verifies
        + (" Cost here is points and wages together." if problem.point_worth else ""),
        from_draft=from_draft,
    )


def without_unused_pay(problem: Problem) -> Problem:
    """Only a wage budget and the least wages read pay. Otherwise no hash or file has it."""
    if problem.point_worth or any(rule.private for rule in problem.rules.values()):
        return problem
    unpaid: dict[str, object] = {"hourly_pay": None, "role_pay": ()}
    people = tuple(person.model_copy(update=unpaid) for person in problem.people)
    return problem.model_copy(update={"people": people, "premiums": Premiums(), "salt": ""})


def model_hash(problem: Problem) -> str:
    """The same for problems that differ only in the order of their lists, but for a pattern's."""
    patterns = ((n, rule) for n, rule in problem.rules.items() if isinstance(rule, Pattern))
    orders = {str(number): json.dumps(rule.people) for number, rule in patterns}
    # Defaults are left out, so that a field added later does not change old hashes.
    return _hash(
        without_unused_pay(problem).model_dump(mode="json", exclude_defaults=True)
        | {"kinds": {str(number): rule.kind for number, rule in problem.rules.items()}}
        | ({"orders": orders} if orders else {})
    )


def roster_hash(roster: Roster) -> str:
    rows = [
        [each.day, each.shift, each.person]
        + ([each.role] if each.role else [])
        + ([each.times.model_dump(mode="json")] if each.times else [])
        for each in in_order(roster)
    ]
    return sha256(json.dumps(rows).encode()).hexdigest()


def _hash(value: object) -> str:
    return sha256(json.dumps(_canonical(value)).encode()).hexdigest()


def _canonical(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _canonical(each) for key, each in sorted(value.items())}
    if isinstance(value, list):
        return sorted(map(_canonical, value), key=repr)
    return int(value) if isinstance(value, float) and value.is_integer() else value
