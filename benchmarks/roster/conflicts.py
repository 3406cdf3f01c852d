"""Explaining a conflict on a ward: instances 8 and 12, made impossible by absences.

    uv run python -m benchmarks.roster.conflicts

Each instance is solved, and the cover that its roster reaches becomes a hard rule. Then one person
after another gets the same day off, until that day cannot be covered. The conflict is shown first,
and then each rule is settled, as the site does in the background.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.roster.nurses import DATA, numbers
from rota.engine.entities import Roster
from rota.engine.explain import SECONDS_EACH, explain, settle
from rota.engine.problem import Problem
from rota.engine.results import Clashing, Conflict
from rota.engine.rules.cover import Coverage
from rota.engine.rules.presence import TimeOff
from rota.engine.search.instance import Instance
from rota.engine.search.lp_relaxation import LpRelaxation
from rota.engine.solve import solve
from rota.formats.benchmark import read_benchmark


def with_hard_cover(problem: Problem, roster: Roster) -> Problem:
    grid, dates = problem.grid(), defaultdict(list)
    reached = Counter((each.day, each.shift) for each in roster)
    for rule in problem.rules.values():
        if isinstance(rule, Coverage):
            for day, shift in rule.slots(grid):
                if count := min(rule.min, reached[day, shift]):
                    dates[shift, count].append(problem.period.date_of(day).isoformat())
    hard = [Coverage(shifts=(s,), min=n, days=tuple(days)) for (s, n), days in dates.items()]
    return problem.with_rules(*hard)


def with_absences(problem: Problem, day: int) -> Problem:
    date = problem.period.date_of(day).isoformat()
    for person in problem.people:
        problem = problem.with_rules(TimeOff(people=(person.id,), days=(date,), as_leave=False))
        hard = {number: rule for number, rule in problem.rules.items() if rule.hard}
        model = LpRelaxation(Instance(problem.model_copy(update={"rules": hard})), lambda: True)
        if model.refute(hard, 60, daily=True):
            break
    return problem


def settled(problem: Problem, conflict: Conflict, ends: float) -> list[Clashing]:
    """Its rules, after the rounds that a worker takes."""
    answers = {each.rule: each for each in conflict.rules}
    due = [each for each in conflict.rules if each.is_rough]
    for seconds in SECONDS_EACH:
        for entry in settle(
            problem, conflict, due, seconds_each=seconds, cancelled=lambda: time.monotonic() > ends
        ):
            answers[entry.rule] = entry
        due = [each for each in answers.values() if each.is_open]
    return list(answers.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instances", type=numbers, default="8,12")
    parser.add_argument("--seconds", type=float, default=9.5)
    parser.add_argument("--settle", type=float, default=180, help="Seconds for the rest.")
    parser.add_argument("--day", type=int, default=9)
    parser.add_argument("--data", type=Path, default=DATA)
    options = parser.parse_args()
    print("| Instance | Shown after | Rules | Minimal | Settled after | Yes, no, unknown |")
    print("|---|---|---|---|---|---|")
    for instance in options.instances:
        problem = read_benchmark((options.data / f"Instance{instance}.txt").read_text())
        roster = solve(problem, seconds=5).roster or ()
        problem = with_absences(with_hard_cover(problem, roster), options.day)
        began = time.monotonic()
        conflict = explain(problem, seconds=options.seconds, prompt=True)
        shown = time.monotonic() - began
        entries = settled(problem, conflict, began + options.settle)
        alone = Counter(each.enough_alone for each in entries)
        took = time.monotonic() - began
        found = len(conflict.rules) if conflict.status == "infeasible" else conflict.status
        answers = f"{alone[True]}, {alone[False]}, {alone[None]}"
        cells = instance, f"{shown:.1f} s", found, conflict.minimal, f"{took:.0f} s", answers
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
