"""How often simulated learners pass a gate, beside the exact chance and OATutor's rule.

    uv run python -m benchmarks.mastery_learners --learners 200 --engine 200000

The bank has four options to a question, and more gate items than any learner may be served. It
exits with 1 if a target is missed, or if a simulation disagrees with the exact chance.
"""

import argparse
import os
import sys
from collections.abc import Callable
from math import exp, lgamma, log
from random import Random

import django

from mastery.engine import odds

GUESSER, KNOWS = 0.25, 0.9
MAX_GUESSER_ODDS, LEAST_FOR_ONE_WHO_KNOWS = 0.0001, 0.95
UNLIKELY = 0.001

# Every skill in OATutor's published content has 0.1 for each of these.
PRIOR = LEARN = SLIP = GUESS = 0.1
MASTERED, OATUTOR_ITEMS = 0.95, 30


def passes_oatutor(chance: float, new_random: Random) -> bool:
    """Bayesian knowledge tracing on first attempts, until it says that one skill is mastered."""
    known = PRIOR
    for _ in range(OATUTOR_ITEMS):
        if_known, if_not = (1 - SLIP, GUESS) if new_random.random() < chance else (SLIP, 1 - GUESS)
        known = known * if_known / (known * if_known + (1 - known) * if_not)
        known += (1 - known) * LEARN
        if known >= MASTERED:
            return True
    return False


def interval(passed: int, runs: int, alpha: float = 0.05) -> tuple[float, float]:
    """Clopper and Pearson's exact interval for the chance."""

    def upper(count: int) -> float:
        low, high = count / runs, 1.0
        for _ in range(50 if count < runs else 0):
            middle = (low + high) / 2
            at_most = sum(_binomial(k, runs, middle) for k in range(count + 1))
            low, high = (middle, high) if at_most > alpha / 2 else (low, middle)
        return high

    return 1 - upper(runs - passed), upper(passed)


def _binomial(k: int, n: int, p: float) -> float:
    ways = lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
    return exp(ways + k * log(p) + (n - k) * log(1 - p))


def report(label: str, passed: int, runs: int, exact: float | None = None) -> bool:
    """Print one line. Returns whether it agrees with the exact chance."""
    low, high = interval(passed, runs)
    print(f"  {label}: {passed} of {runs} (95% interval {100 * low:.4g}% to {100 * high:.4g}%)")
    low, high = interval(passed, runs, UNLIKELY)
    return exact is None or low <= exact <= high


def count(
    passes: Callable[[float, Random], bool], chance: float, runs: int, new_random: Random
) -> int:
    return sum(passes(chance, new_random) for _ in range(runs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=10, help="Of each kind, through actions.")
    parser.add_argument("--engine", type=int, default=5000, help="Guessers, with no database.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()

    from benchmarks.mastery_school import School, passes_in_the_engine
    from handrail.evals import sandbox

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", "benchmarks.mastery_learners", *sys.argv[1:]])

    new_random, checks = Random(options.seed), []
    school = School(new_random)
    for name, chance in (("A blind guesser", GUESSER), ("One who knows 90%", KNOWS)):
        exact = float(odds.pass_chance([[chance] * 12] * 4))
        print(f"{name}: exactly {100 * exact:.4g}%")
        checks.append(
            exact < MAX_GUESSER_ODDS if chance == GUESSER else exact > LEAST_FOR_ONE_WHO_KNOWS
        )
        learners = [school.try_gate(chance) for _ in range(options.learners)]
        checks.append(report("actions", sum(e.passed for e in learners), len(learners), exact))
        marks = [mark for each in learners for mark in each.marks]
        checks.append(report("their items, right", sum(marks), len(marks), chance))
        most = max(each.sittings for each in learners)
        print(f"  most sittings that any of them got: {most}")
        checks.append(most <= odds.SITTINGS)
        runs = options.engine if chance == GUESSER else options.engine // 10
        checks.append(
            report("engine", count(passes_in_the_engine, chance, runs, new_random), runs, exact)
        )
        report("OATutor's rule", count(passes_oatutor, chance, 20_000, new_random), 20_000)
    return 0 if all(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
