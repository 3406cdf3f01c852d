"""The work that needs the solver. A job's row holds no pay: the worker reads that itself."""

import time
from datetime import date

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Running
from rota.engine.entities import Assignment, Roster
from rota.engine.problem import Problem
from rota.engine.results import Conflict, Result, Swap, Trial, WhyNot
from rota.engine.rules import AgentRule
from rota.engine.swaps import find_swaps
from rota.replies.progress import Reporter
from rota.services import wages
from rota.services.drafts import as_published
from rota.services.swapping import broken_later
from rota.state import BudgetRule, RotaState, Trace
from rota.workbench import rota

QUICK_SECONDS = 6
MAX_SWAPS = 60


class SolveInput(BaseModel):
    problem: Problem
    seconds: float
    budget: BudgetRule | None
    wages: str
    """Their fingerprint, so that a change of pay gives another payload, and no reused result."""

    def with_wages(self, job: Running) -> Problem:
        if self.budget is None:
            return self.problem
        return wages.with_wages(self.problem, job.document_id, self.budget)


class SolveOutput(BaseModel):
    result: Result
    trace: Trace


@rota.task("long", partial=True)
def solve(payload: SolveInput, job: Running) -> SolveOutput:
    from rota.engine import solve as engine

    reporter = Reporter(job, payload.problem, payload.seconds)
    result = engine.solve(
        payload.with_wages(job),
        seconds=payload.seconds,
        cancelled=reporter.cancelled,
        progress=reporter.improved,
    )
    return SolveOutput(result=result, trace=reporter.ended(result))


@rota.task("long", reuse=lambda conflict: True)
def explain(payload: SolveInput, job: Running) -> Conflict:
    from rota.engine import explain as engine

    job.report(_("Looking for the rules that clash"))
    problem = payload.with_wages(job)
    return engine.explain(problem, seconds=payload.seconds, cancelled=job.cancelled, prompt=True)


class WhyNotInput(BaseModel):
    problem: Problem
    roster: Roster
    wanted: Assignment
    from_day: int = 0


@rota.task("quick", reuse=lambda answer: answer.possible == "no" or answer.least_proved)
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
    rule: AgentRule
    cases: list[PeriodInput]


class Trials(BaseModel):
    trials: list[Trial]


@rota.task("quick")
def try_rule(payload: RuleTrialInput, job: Running) -> Trials:
    from rota.engine import what_if

    trials = [
        what_if.try_rule(
            case.problem,
            payload.rule,
            case.roster,
            from_day=case.from_day,
            seconds=QUICK_SECONDS / len(payload.cases),
            cancelled=job.cancelled,
        )
        for case in payload.cases
    ]
    return Trials(trials=trials)


class SwapTrialInput(PeriodInput):
    swap: Swap


@rota.task("quick")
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


class SwapSearchInput(BaseModel):
    state: RotaState
    on: date
    give: Assignment
    from_day: int


class LegalSwaps(BaseModel):
    swaps: list[Swap]
    complete: bool


@rota.task("quick", reuse=lambda found: found.complete)
def legal_swaps(payload: SwapSearchInput, job: Running) -> LegalSwaps:
    state, swaps, ends = payload.state, [], time.monotonic() + QUICK_SECONDS
    publication = state.publication_on(payload.on)
    assert publication is not None
    problem = as_published(state, publication)
    for verdict in find_swaps(problem, publication.roster, payload.give, from_day=payload.from_day):
        if not broken_later(state, publication, verdict.roster):
            swaps.append(verdict.swap)
        if len(swaps) == MAX_SWAPS or time.monotonic() > ends or job.cancelled():
            return LegalSwaps(swaps=swaps, complete=False)
    return LegalSwaps(swaps=swaps, complete=True)
