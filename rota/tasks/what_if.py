"""Questions of what would be possible, each answered in a few seconds."""

from datetime import date
from typing import Self

from pydantic import BaseModel

from handrail.actions import Running, Viewer
from rota.engine.entities import Assignment, Period, Roster
from rota.engine.problem import Problem
from rota.engine.results import Swap, Trial, WhyNot
from rota.engine.rules import AgentRule, Kind
from rota.services.drafts import first_open_day
from rota.services.problems import as_published, excerpt, problem_for
from rota.state import RotaState
from rota.workbench import rota

QUICK_SECONDS = 6


class WhyNotInput(BaseModel):
    problem: Problem
    roster: Roster
    wanted: Assignment
    from_day: int = 0


@rota.task("short", reuse=lambda answer: answer.possible == "no" or answer.least_proved)
def why_not(payload: WhyNotInput, job: Running) -> WhyNot:
    from rota.engine import what_if

    problem, roster, wanted = payload.problem, payload.roster, payload.wanted
    return what_if.why_not(
        problem,
        roster,
        wanted,
        from_day=payload.from_day,
        seconds=QUICK_SECONDS,
        cancelled=job.cancelled,
    )


class PeriodInput(BaseModel):
    """One period, with its roster if that is published."""

    problem: Problem
    roster: Roster | None
    from_day: int


class RuleTrialInput(BaseModel):
    """The worker builds each period's problem, so the question stays small however many."""

    state: RotaState
    rule: AgentRule
    periods: list[Period]
    today: date

    @classmethod
    def of(cls, viewer: Viewer[RotaState], rule: Kind, periods: list[Period]) -> Self:
        near = excerpt(viewer.state, periods[0].start, periods[-1].last)
        today = first_open_day(viewer.state, viewer.now)
        return cls(state=near, rule=rule, periods=periods, today=today)

    def case(self, period: Period) -> PeriodInput:
        """A period that is not published yet has today's shifts, and no roster to keep to."""
        state, published = self.state, self.state.publication_on(period.start)
        if published is None or published.period != period:
            problem = problem_for(state, period, state.shifts)
            return PeriodInput(problem=problem, roster=None, from_day=0)
        gone = min(period.days, max(0, period.day_of(self.today)))
        problem = as_published(state, published)
        return PeriodInput(problem=problem, roster=published.roster, from_day=gone)


class Trials(BaseModel):
    trials: list[Trial]


@rota.task("short")
def try_rule(payload: RuleTrialInput, job: Running) -> Trials:
    from rota.engine import what_if

    trials = [
        what_if.try_rule(
            case.problem,
            payload.rule,
            case.roster,
            from_day=case.from_day,
            seconds=QUICK_SECONDS / len(payload.periods),
            cancelled=job.cancelled,
        ).model_copy(update={"roster": None})
        for case in map(payload.case, payload.periods)
    ]
    return Trials(trials=trials)


class SwapTrialInput(PeriodInput):
    swap: Swap


@rota.task("short")
def force_swap(payload: SwapTrialInput, job: Running) -> Trial:
    from rota.engine import what_if

    return what_if.swap_with_changes(
        payload.problem,
        payload.roster or (),
        payload.swap,
        from_day=payload.from_day,
        seconds=QUICK_SECONDS,
        cancelled=job.cancelled,
    )
