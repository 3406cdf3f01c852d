"""What the site does with its state, for tests that have only a problem."""

from rota.engine.periods import Timeline
from rota.engine.problem import Baseline
from rota.engine.rules.presence import TimeOff
from rota.engine.solve import solve

FRIDAY_OFF = TimeOff(people=("S2",), days=("2026-09-11",))


def repair(problem, published, *, from_day=0):
    baseline = Baseline(roster=published, from_day=from_day)
    return solve(problem.model_copy(update={"baseline": baseline}))


def next_period(problem, published, period=None):
    """The same people, shifts, weeks and rule ids, with `published` added to the history.

    Rules for weekdays stay, and rules whose dates have all passed go. `period` is by default the
    one that follows.
    """
    period = period or problem.period.following()
    timeline = Timeline.around(problem.period, problem.history).with_roster(problem, published)
    week_start = problem.history.week_start or problem.period.usual_week_start
    rules = {number: rule.carried(period.start) for number, rule in problem.rules.items()}
    return problem.model_copy(
        update={
            "period": period,
            "rules": {number: rule for number, rule in rules.items() if rule},
            "history": timeline.history_for(period, week_start),
            "baseline": None,
        }
    )
