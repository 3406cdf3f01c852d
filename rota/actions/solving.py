"""Solving, and explaining why there is no roster."""

from dataclasses import replace
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, Refusal, Viewer, When
from handrail.actions.pagination import paginate_lines
from rota import tasks
from rota.actions.arguments import (
    SET_UP,
)
from rota.engine.problem import Baseline, Problem
from rota.engine.results import Conflict, Result
from rota.engine.wording import number
from rota.events import Solved
from rota.replies import conflicts
from rota.replies.summary import Summary, conclude, headline
from rota.services import explaining, repairing, wages
from rota.services.drafts import draft_of, first_open_day, worked_so_far
from rota.services.other_rotas import fingerprint
from rota.services.problems import with_published
from rota.state import Outcome, RotaState, Trace
from rota.workbench import rota

Seconds = Annotated[
    float, Field(gt=0, le=3600, description="The time limit. It ends sooner if it has a proof.")
]


class TimeLimit(Input):
    seconds: Seconds = 60


@rota.action(gettext_lazy("Solve"), writes=True, when=[SET_UP], approval=True)
def solve_roster(call: Call[RotaState], args: TimeLimit) -> Answer[Summary]:
    """Make the roster with the fewest penalty points that keeps every hard rule, as the draft.
    Published shifts that have begun stay. The status is optimal, infeasible, or timeout with the
    best found. Cancelling keeps the best so far. It needs approval only if it depends on pay."""
    was, version = draft_of(call.state), call.document.version
    outcome = _solve(call, args.seconds, worked_so_far(call.state, call.now))
    answer = conclude(call)
    if (
        outcome.objective is None
        or call.state.reads_pay
        or not (was.state.draft and was.verdict.valid)
    ):
        return answer
    if was.verdict.objective >= outcome.objective:
        return answer
    points = number(was.verdict.objective)
    note = _("The draft before cost only %(points)s: undo to version %(version)s for it.") % {
        "points": points,
        "version": version,
    }
    message = _("The draft before had only %(points)s penalty points. Undo brings it back.") % {
        "points": points
    }
    return replace(answer, text=f"{note}\n{answer.text}", message=f"{message}\n{answer.text}")


def solve_input(call: Call[RotaState], problem: Problem, seconds: float) -> tasks.SolveInput:
    budget = call.state.budget
    paid = wages.fingerprint(call.document.pk) if call.state.reads_pay else ""
    return tasks.SolveInput(problem=problem, seconds=seconds, budget=budget, wages=paid)


def _solve(call: Call[RotaState], seconds: float, baseline: Baseline | None) -> Outcome:
    check_can_solve(call)
    problem = draft_of(call.state).problem.model_copy(update={"baseline": baseline})
    search = solve_input(call, problem, seconds).model_copy(update={"draft": call.state.draft})
    found = call.compute(tasks.solve, search)
    outcome = keep(call, found.result, found.trace, baseline)
    wages.confirm_result(call, [headline(draft_of(call.state))])
    return outcome


def check_can_solve(call: Call[RotaState]) -> None:
    if running := call.running(tasks.solve) or call.running(tasks.repair):
        reason = _("A solve is already running, as call %(number)s.") % {"number": running.call_id}
        message = _("A solve is already running. Wait for it, or cancel it.")
        raise Refusal.of("solving", reason, _("Wait for it, or cancel it."), message=message)
    wages.require_pay(call)


def keep(call: Call[RotaState], result: Result, trace: Trace, baseline: Baseline | None) -> Outcome:
    """Make a result the draft of the period being worked on."""
    kept = result.model_dump(include=set(Outcome.model_fields))
    busy = fingerprint(draft_of(call.state).problem.history.busy)
    outcome = Outcome(**kept, trace=trace, baseline=baseline, busy=busy)
    call.record(Solved(outcome=outcome, roster=result.roster))
    return outcome


def is_infeasible(viewer: Viewer[RotaState]) -> bool:
    outcome = viewer.state.outcome and draft_of(viewer.state).outcome
    repair = viewer.state.repair
    return outcome.status == "infeasible" if outcome else bool(repair and repair.infeasible)


def infeasible_problem(call: Call[RotaState]) -> tuple[Problem, repairing.Run]:
    """With the published periods that it joins, unless it is the period being worked on."""
    state, draft = call.state, draft_of(call.state)
    if draft.outcome or state.repair is None:
        baseline = draft.outcome.baseline if draft.outcome else None
        return draft.problem.model_copy(update={"baseline": baseline}), ()
    today = first_open_day(state, call.now)
    near = repairing.to_repair(with_published(state, *draft.repaired), today)
    run = [each for each in near.published if each.period.start in state.repair.infeasible]
    return repairing.joined(near, run, today), run


class ExplainInput(Input):
    seconds: Seconds = 20
    page: PageNumber = 1


@rota.action(
    gettext_lazy("Explain the clash"),
    writes=False,
    when=[
        When[RotaState](
            is_infeasible, gettext_lazy("It exists only while the last solve is infeasible.")
        )
    ],
    text_says_all=True,
)
def explain_conflict(call: Call[RotaState], args: ExplainInput) -> Answer[Conflict]:
    """Explain why there is no roster: give a minimal set of rules that cannot hold together. For
    each, say whether relaxing it alone is enough, with the smallest relaxation that works and its
    cost, or which rule still blocks. On a large rota those answers follow in the background: call
    again for them."""
    asked = solve_input(call, infeasible_problem(call)[0], args.seconds)
    conflict = explaining.carry_on(call, asked.problem, call.compute(tasks.explain, asked))
    lines = conflicts.lines(conflict)
    page = paginate_lines(lines, args.page, 1400)
    stop = _("Show these to the manager and stop: which rule gives way is their choice.")
    text = "\n".join([conflicts.summary(conflict), *page.items, stop, page.note])
    steps = [Next(tool="relax_constraint", why=_("Once they have chosen."))]
    if any(each.kind == "coverage" for each in conflict.rules):
        steps.append(Next(tool="solve_with_gaps", why=_("If they would rather leave gaps.")))
    if conflict.settling:
        why = _("In a minute, for what has been settled by then.")
        steps.append(Next(tool="explain_conflict", arguments={"seconds": args.seconds}, why=why))
    return Answer(text, conflict, steps, message="\n".join([conflicts.summary(conflict), *lines]))
