"""Solving a period, and explaining why it has no roster."""

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import Running
from rota.engine.entities import Period, Roster
from rota.engine.problem import Problem
from rota.engine.results import Conflict, FewestGaps, Result
from rota.replies.progress import Reporter
from rota.services import wages
from rota.state import BudgetRule, Trace
from rota.workbench import rota

SHORT_SECONDS = 10
SMALL_DAYS, SMALL_CELLS = 8, 1500


def is_small(period: Period, people: int, shifts: int) -> bool:
    """A small team's week, which is usually proved in a second or two."""
    return period.days <= SMALL_DAYS and period.days * people * shifts <= SMALL_CELLS


class SolveInput(BaseModel):
    problem: Problem
    seconds: float
    budget: BudgetRule | None
    wages: str
    """Their fingerprint, so that a change of pay gives another payload, and no reused result."""
    draft: Roster = ()
    """What a solve starts from."""

    def with_wages(self, job: Running) -> Problem:
        if self.budget is None and self.problem.point_worth is None:
            return self.problem
        return wages.with_wages(self.problem, job.document_id, self.budget)

    def is_short(self) -> bool:
        problem = self.problem
        small = is_small(problem.period, len(problem.people), len(problem.shifts))
        return small or self.seconds <= SHORT_SECONDS


class SolveOutput(BaseModel):
    result: Result
    trace: Trace


@rota.task("long", partial=True, is_short=SolveInput.is_short)
def solve(payload: SolveInput, job: Running) -> SolveOutput:
    from rota.engine import solve as engine

    reporter = Reporter(job, payload.problem, payload.seconds)
    result = engine.solve(
        payload.with_wages(job),
        seconds=payload.seconds,
        cancelled=reporter.cancelled,
        progress=reporter.improved,
        draft=payload.draft,
    )
    return SolveOutput(result=result, trace=reporter.ended(result))


@rota.task("long", partial=True, is_short=SolveInput.is_short)
def fewest_gaps(payload: SolveInput, job: Running) -> FewestGaps:
    from rota.engine import fewest_gaps as engine

    job.report(_("Looking for the roster with the fewest gaps"))
    problem = payload.with_wages(job)
    return engine.fewest_gaps(problem, seconds=payload.seconds, cancelled=job.cancelled)


@rota.task("long", reuse=lambda conflict: True, is_short=SolveInput.is_short)
def explain(payload: SolveInput, job: Running) -> Conflict:
    from rota.engine import explain as engine

    job.report(_("Looking for the rules that clash"))
    problem = payload.with_wages(job)
    return engine.explain(problem, seconds=payload.seconds, cancelled=job.cancelled, prompt=True)
