"""A receipt is true of the rules as they were read when it was made.

Handrail 0.1.0 counted weeks from each period's first day, averaged over every earlier week, and let
a night run into a day off. This states such a problem in today's terms.
"""

from collections.abc import Iterator

from rota.engine.entities import History
from rota.engine.grid import Grid
from rota.engine.problem import Problem
from rota.engine.results import Receipt
from rota.engine.rules import Kind
from rota.engine.rules.absence import Absence
from rota.engine.rules.rest import WeeklyRest


def is_old(receipt: Receipt) -> bool:
    return receipt.solver.startswith("Handrail roster engine 2,")


def as_hashed(problem: Problem, receipt: Receipt) -> Problem:
    """Without what an old receipt's hash cannot have covered."""
    if not is_old(receipt):
        return problem
    history = History(days=problem.history.days, worked=problem.history.worked)
    return problem.model_copy(update={"history": history})


def as_read_then(problem: Problem) -> Problem:
    period, history = problem.period, problem.history
    started = {"start_date": period.date_of(-7 * (history.days // 7))}
    return problem.model_copy(
        update={
            "history": history.model_copy(update={"week_start": period.weekday(0)}),
            "baseline": problem.baseline and problem.baseline.model_copy(update={"excuses": False}),
            "people": tuple(each.model_copy(update=started) for each in problem.people),
            "rules": {number: _rule(problem, rule) for number, rule in problem.rules.items()},
        }
    )


def _rule(problem: Problem, rule: Kind) -> Kind:
    if isinstance(rule, Absence) and not rule.shifts:
        return rule.but(shifts=tuple(shift.id for shift in problem.shifts))
    return _InWholeWeeks(**dict(rule)) if isinstance(rule, WeeklyRest) else rule


class _InWholeWeeks(WeeklyRest):
    def windows(self, grid: Grid) -> Iterator[range]:
        for days in super().windows(grid):
            if days.start >= -grid.known_days and days.stop <= grid.days:
                yield days
