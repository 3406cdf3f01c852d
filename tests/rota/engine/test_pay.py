import os
from datetime import date, time
from random import Random

import pytest

from rota.engine.check import wages_by_day
from rota.engine.entities import Assignment, Period, Person, Premiums, Role, RolePay, Shift
from rota.engine.problem import Baseline, Problem
from rota.engine.receipts import receipt_for
from rota.engine.rules.cover import Coverage
from rota.engine.rules.wages import WageBudget
from rota.engine.solve import solve, verify
from tests.rota.engine import tiny, tiny_roles

SEEDS = range(6 * int(os.environ.get("ROSTER_SEEDS", "2")))
DAY = Shift(id="day", start=time(8), end=time(18))
NIGHT = Shift(id="night", start=time(20), end=time(4))
COOK_TOO = Person(
    id="S1",
    skills=("cook", "server"),
    hourly_pay=12,
    role_pay=(RolePay(role="cook", hourly_pay=15),),
)


def week(*people, **premiums):
    return Problem(
        period=Period(start=date(2026, 12, 21)),
        shifts=(DAY, NIGHT),
        people=people,
        roles=(Role(id="cook"), Role(id="server")),
        premiums=Premiums(**premiums),
        assignment_cost=0,
    )


def worked(*roles, shift="day"):
    return [Assignment(person="S1", day=n, shift=shift, role=r) for n, r in enumerate(roles) if r]


def test_night_and_holiday_premiums_go_by_the_clock_and_add_up():
    problem = week(COOK_TOO, night_percent=25, holiday_percent=100, holidays=[date(2026, 12, 25)])
    eve = worked(None, None, None, "cook", shift="night")
    assert wages_by_day(problem, eve)[3] == 15 * (8 + 6 * 0.25 + 4)


@pytest.mark.parametrize(
    ("roles", "premium"),
    [(["cook"] * 5, 75), (["server"] * 5, 60), (["server", *["cook"] * 4], 60), (["cook"] * 4, 0)],
)
def test_overtime_is_paid_on_the_lowest_paid_hours_of_the_week(roles, premium):
    problem = week(COOK_TOO, overtime_after=40, overtime_percent=50)
    basic = sum(150 if role == "cook" else 120 for role in roles)
    assert sum(wages_by_day(problem, worked(*roles))) == basic + premium


def cheap_and_dear():
    dear = Person(id="S2", skills=("server",), hourly_pay=14)
    problem = week(COOK_TOO, dear, overtime_after=40, overtime_percent=50)
    rules = Coverage(min=1, role="server", shifts=("day",)), Coverage(max=0, shifts=("night",))
    return problem.with_rules(*rules).model_copy(update={"point_worth": 100})


def test_the_least_wages_avoid_overtime_and_no_answer_holds_their_sum():
    problem, seen = cheap_and_dear(), []
    result = solve(problem, progress=seen.append)
    assert sum(wages_by_day(problem, result.roster)) == 4 * 120 + 3 * 140
    assert (result.status, result.breaches) == ("optimal", ())
    assert {(each.objective, each.bound) for each in (*seen, result)} == {(0, None)}
    assert result.receipt.objective == 0
    assert verify(problem, result.roster, result.receipt).verified


def test_a_receipt_for_a_dearer_roster_does_not_verify():
    problem, dearer = cheap_and_dear(), tuple(worked(*["server"] * 7))
    forged = receipt_for(problem, "optimal", dearer, 0).model_copy(update={"solver": "Another"})
    assert "costs less" in verify(problem, dearer, forged).findings[-1]


def paid(random):
    problem = tiny_roles.setting(random, [(2, 2, 1), (1, 2, 2), (1, 4, 1), (1, 5, 1)])
    people = [
        each.model_copy(
            update={"role_pay": (RolePay(role="cook", hourly_pay=each.hourly_pay * factor),)}
        )
        for each in problem.people
        for factor in [random.choice((0.5, 1, 1.25))]
    ]
    premiums = Premiums(
        overtime_after=random.choice((7, 12.5, 20)),
        overtime_percent=random.choice((33, 100)),
        night_percent=random.choice((0, 30)),
        holiday_percent=50,
        holidays=(problem.period.date_of(1),),
    )
    problem = problem.model_copy(update={"people": tuple(people), "premiums": premiums})
    if random.random() < 0.4:
        worked = tiny_roles.published(random, problem)
        baseline = Baseline(roster=worked, from_day=1, stay_close=False)
        problem = problem.model_copy(update={"baseline": baseline})
    return problem.with_rules(tiny_roles.cover(random, problem), *tiny.wishes(random, problem))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_budget_with_premiums_agrees_with_brute_force_to_the_penny(seed):
    random = Random(f"budget {seed}")
    problem = paid(random)
    best = min(tiny_roles.every_roster(problem), key=lambda pair: pair[1].objective)[0]
    amount = max(0, round(sum(wages_by_day(problem, best)), 2) + random.choice((-0.01, 0, 0.01)))
    per, weight = random.choice(("period", "period", "week")), random.choice((None, 2))
    problem = problem.with_rules(WageBudget(amount=amount, per=per, weight=weight))
    least, result = tiny_roles.least_cost(problem), solve(problem)
    assert result.status == ("infeasible" if least is None else "optimal")
    assert result.objective == pytest.approx(least)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_least_wages_are_those_of_brute_force(seed):
    problem = paid(Random(f"least {seed}"))
    worth = 3 * problem.people[0].hourly_pay
    problem = problem.model_copy(update={"point_worth": worth})
    totals = [
        verdict.objective * worth + sum(wages_by_day(problem, roster))
        for roster, verdict in tiny_roles.every_roster(problem)
        if verdict.valid
    ]
    result = solve(problem)
    assert result.status == ("optimal" if totals else "infeasible")
    if totals:
        found = result.objective * worth + sum(wages_by_day(problem, result.roster))
        assert found == pytest.approx(min(totals))
