"""A week with roles, demand by the hour and split shifts: for points, least wages and a budget.

python -m benchmarks.roster.roles [SECONDS]
"""

import sys
from datetime import date, time
from time import monotonic, process_time

from rota.engine.check import wages_by_day
from rota.engine.entities import Period, Person, Premiums, RolePay, Shift
from rota.engine.least_wages import with_wage_cost
from rota.engine.packs import PACKS
from rota.engine.problem import Problem
from rota.engine.rules.cover import Coverage
from rota.engine.rules.wages import WageBudget
from rota.engine.search.instance import Instance
from rota.engine.search.strategy import warm_up
from rota.engine.search.threads import search

SHIFTS = {
    "prep": (9, 15),
    "lunch": (11, 15),
    "long": (12, 21),
    "dinner": (17, 22),
    "late": (18, 23),
}
SKILLS = 6 * ["cook"] + 8 * ["server"] + 3 * ["bar"] + 3 * ["server bar"] + 2 * ["cook server"]
DEMAND = {
    "cook": ((9, 12, 1), (12, 14, 3), (14, 18, 1), (18, 22, 3)),
    "server": ((11, 12, 2), (12, 14, 4), (14, 18, 1), (18, 22, 5)),
    "bar": ((12, 18, 1), (18, 23, 2)),
}


def restaurant() -> Problem:
    """Its 22 people are invented."""
    people = tuple(
        Person(
            id=f"S{number}",
            skills=tuple(skills.split()),
            hourly_pay=12 + number * 37 % 300 / 100,
            role_pay=(RolePay(role="cook", hourly_pay=15 + number % 4 / 2),),
        )
        for number, skills in enumerate(SKILLS, 1)
    )
    cover = (
        Coverage(role=role, min=count, from_time=time(first), to_time=time(last))
        for role, steps in DEMAND.items()
        for first, last, count in steps
    )
    return Problem(
        period=Period(start=date(2026, 8, 31), time_zone="Europe/London"),
        shifts=tuple(Shift(id=name, start=time(a), end=time(b)) for name, (a, b) in SHIFTS.items()),
        people=people,
        premiums=Premiums(
            overtime_after=40,
            overtime_percent=50,
            night_percent=20,
            holiday_percent=100,
            holidays=(date(2026, 8, 31),),
        ),
    ).with_rules(*cover, *PACKS["uk_adult"].rules)


def report(name: str, problem: Problem, seconds: float) -> float:
    warm_up(problem, None)
    began, clock = process_time(), monotonic()
    # The search itself, since a solve for the least wages keeps its bound private.
    result = search(Instance(with_wage_cost(problem)), clock, seconds, None)
    gap = f"{1 - result.bound / result.objective:.2%}" if result.bound and result.objective else ""
    wages = sum(wages_by_day(problem, result.roster or ()))
    times = f"{monotonic() - clock:.1f} | {process_time() - began:.1f}"
    print(f"| {name} | {result.status} | {gap} | {wages:.2f} | {times} |", flush=True)
    return wages


def main(seconds: float) -> None:
    print("| Aim | Status | Gap | Wages | Seconds | CPU seconds |\n|---|---|---|---|---|---|")
    problem = restaurant()
    report("Fewest points", problem, seconds)
    cheapest = problem.model_copy(update={"point_worth": 100, "assignment_cost": 0})
    least = report("Least wages", cheapest, seconds)
    report("Within 2% of those", problem.with_rules(WageBudget(amount=least * 1.02)), seconds)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
