"""Repairing every published period that no longer holds, in one job."""

import time
from datetime import date

from pydantic import BaseModel

from handrail.actions import Running
from rota.engine.problem import Baseline
from rota.engine.results import Result
from rota.replies.progress import Reporter
from rota.services import repairing, wages
from rota.services.problems import with_published
from rota.services.repairing import Run
from rota.state import RotaState, Trace
from rota.tasks.solving import SHORT_SECONDS, is_small
from rota.workbench import rota


class RepairInput(BaseModel):
    state: RotaState
    today: date
    seconds: float
    retimed: bool
    """Whether the period being worked on has other shifts than were published."""
    wages: str
    """Their fingerprint, so that a change of pay gives another payload."""

    def is_short(self) -> bool:
        state = self.state
        small = is_small(state.period, len(state.people), len(state.shifts))
        return small or self.seconds <= SHORT_SECONDS


class RepairedRun(BaseModel):
    starts: list[date]
    result: Result
    trace: Trace
    baseline: Baseline | None


class RepairOutput(BaseModel):
    runs: list[RepairedRun]


@rota.task("long", partial=True, is_short=RepairInput.is_short)
def repair(payload: RepairInput, job: Running) -> RepairOutput:
    """Runs are repaired in order, and each sees what became of those before it."""
    state, ends = payload.state, time.monotonic() + payload.seconds
    done: list[RepairedRun] = []
    while runs := _runs_left(payload, state, done):
        seconds = (ends - time.monotonic()) / len(runs)
        run, found = _repair_run(payload, state, runs[0], done, job, seconds)
        done.append(found)
        if found.result.roster is not None:
            state = with_published(state, *repairing.split(run, found.result.roster))
    return RepairOutput(runs=done)


def _starts(done: list[RepairedRun]) -> set[date]:
    return {start for each in done for start in each.starts}


def _runs_left(payload: RepairInput, state: RotaState, done: list[RepairedRun]) -> list[Run]:
    """The period being worked on is repaired if it is retimed, or if nothing else needs it."""
    runs, own = repairing.broken_runs(state, payload.today, _starts(done)), state.publication
    wanted = not runs and (payload.retimed or not done)
    return [[own]] if own and wanted and own.period.start not in _starts(done) else runs


def _repair_run(
    payload: RepairInput,
    state: RotaState,
    run: Run,
    done: list[RepairedRun],
    job: Running,
    seconds: float,
) -> tuple[Run, RepairedRun]:
    """If the run has no roster by itself, the periods on either side may change too."""
    ends = time.monotonic() + seconds
    found = _solve(state, run, payload.today, job, seconds)
    wider = repairing.widened(state, run, payload.today, _starts(done))
    if found.result.status == "infeasible" and len(wider) > len(run):
        again = _solve(state, wider, payload.today, job, ends - time.monotonic())
        if again.result.roster is not None or again.result.status == "infeasible":
            return wider, again
    return run, found


def _solve(state: RotaState, run: Run, today: date, job: Running, seconds: float) -> RepairedRun:
    from rota.engine.solve import solve

    problem, seconds = repairing.joined(state, run, today), max(0.01, seconds)
    reporter = Reporter(job, problem, seconds, on_grid=problem.period == state.period)
    result = solve(
        wages.with_wages(problem, job.document_id, state.budget) if state.reads_pay else problem,
        seconds=seconds,
        cancelled=reporter.cancelled,
        progress=reporter.improved,
    )
    return RepairedRun(
        starts=[each.period.start for each in run],
        result=result,
        trace=reporter.ended(result),
        baseline=problem.baseline,
    )
