"""Solving, repairing, and explaining why there is no roster."""

import datetime as dt
from dataclasses import replace
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid, Next, PageNumber, Refusal, Viewer, When
from handrail.actions.pagination import paginate_lines
from rota import tasks
from rota.actions.arguments import (
    PUBLISHED,
    SET_UP,
    Handle,
    ShiftId,
    handle_of,
    publication_of,
    shift_of,
)
from rota.engine.problem import Baseline
from rota.engine.results import Conflict
from rota.engine.wording import number
from rota.events import PeriodSet, Solved
from rota.formats import counts, wording
from rota.replies import conflicts
from rota.replies.summary import Summary, conclude, headline
from rota.services import explaining, time_off, wages
from rota.services.drafts import days_gone, draft_of, worked_so_far
from rota.services.other_rotas import fingerprint
from rota.services.rules import add_rules
from rota.state import Outcome, RotaState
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
    best found. Cancelling keeps the best so far. Only a wage budget makes it need approval."""
    was, version = draft_of(call.state), call.document.version
    outcome = _solve(call, args.seconds, worked_so_far(call.state, call.now))
    answer = conclude(call)
    if (
        outcome.objective is None
        or call.state.budget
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


def _search(call: Call[RotaState], seconds: float, baseline: Baseline | None) -> tasks.SolveInput:
    budget = call.state.budget
    return tasks.SolveInput(
        problem=draft_of(call.state).problem.model_copy(update={"baseline": baseline}),
        seconds=seconds,
        budget=budget,
        wages=wages.fingerprint(call.document.pk) if budget else "",
    )


def _solve(call: Call[RotaState], seconds: float, baseline: Baseline | None = None) -> Outcome:
    if running := call.running(tasks.solve):
        reason = _("A solve is already running, as call %(number)s.") % {"number": running.call_id}
        message = _("A solve is already running. Wait for it, or cancel it.")
        raise Refusal.of("solving", reason, _("Wait for it, or cancel it."), message=message)
    if call.state.budget and (who := ", ".join(wages.unpaid(call.document.pk, call.state.people))):
        reason = _(
            "The wage budget cannot be checked, because there is no pay on record for %(people)s."
        ) % {"people": who}
        raise Refusal.of(
            "pay", reason, _("Enter it under People, or remove the budget under Rules.")
        )
    found = call.compute(tasks.solve, _search(call, seconds, baseline))
    result = found.result
    kept = result.model_dump(include=set(Outcome.model_fields))
    busy = fingerprint(draft_of(call.state).problem.history.busy)
    outcome = Outcome(**kept, trace=found.trace, baseline=baseline, busy=busy)
    call.record(Solved(outcome=outcome, roster=result.roster))
    if call.state.budget:
        # Each answer says whether some roster fits the budget, and enough answers give pay away.
        why = _("It depends on pay. Decline if your agent keeps solving with odd rules.")
        call.confirm(
            _("Keep a result that was found under the wage budget"),
            [headline(draft_of(call.state)), why],
        )
    return outcome


class Absence(Input):
    person: Annotated[Handle | None, Field(description="Who is ill; omit if a rule says so.")] = (
        None
    )
    date: Annotated[dt.date | None, Field(description="Their first day away.")] = None
    until: Annotated[dt.date | None, Field(description="Their last day away, if later.")] = None
    shifts: Annotated[list[ShiftId], Field(description="Only these shifts; omit for all.")] = []
    seconds: Seconds = 60


class Repaired(Summary):
    changed: int | None
    changes: list[str]


@rota.action(gettext_lazy("Repair"), writes=True, when=[SET_UP, PUBLISHED], approval=True)
def repair_roster(call: Call[RotaState], args: Absence) -> Answer[Repaired]:
    """When someone is ill or the rules have changed, make a draft that changes as few published
    shifts as possible, and list the changes. Staff see nothing until it is published. Only under a
    wage budget does it need the manager's approval."""
    done = _note_absence(call, args)
    if (publication := call.state.publication) is None:
        raise Refusal.of(
            "unpublished", _("This period is not published."), _("Give a date, or solve it.")
        )
    gone = days_gone(call.state, publication.period, call.now)
    outcome = _solve(call, args.seconds, Baseline(roster=publication.roster, from_day=gone))
    count, lines = None, []
    if outcome.objective is not None:
        changes = draft_of(call.state).changes
        count, lines = changes.count, wording.changes(publication.period, changes)
        done += [
            _("%(published_shifts)s to change.")
            % {"published_shifts": counts.published_shifts(count)},
            *wording.truncated(lines, 800),
        ]
    answer = conclude(call, *done)
    return Answer(
        answer.text, Repaired(**dict(answer.data), changed=count, changes=lines), answer.next
    )


def _note_absence(call: Call[RotaState], args: Absence) -> list[str]:
    state, done = call.state, []
    if args.date and (period := publication_of(call, args.date).period) != state.period:
        call.record(PeriodSet(period=period))
        done.append(
            _("Turned to %(period)s. The other period's draft is kept.")
            % {"period": wording.period(period)}
        )
    if args.person is None:
        return done
    if args.date is None:
        raise Invalid.of(
            "input",
            _("`date` is missing."),
            _("Give their first day away."),
            message=_("Give their first day away."),
            field="date",
        )
    shifts = [shift_of(state.shifts, each) for each in args.shifts]
    rule = time_off.rule(handle_of(state, args.person), args.date, args.until or args.date, shifts)
    return [*done, wording.rule(add_rules(call, [rule])[0], rule)]


def _is_infeasible(viewer: Viewer[RotaState]) -> bool:
    outcome = viewer.state.outcome and draft_of(viewer.state).outcome
    return outcome is not None and outcome.status == "infeasible"


class ExplainInput(Input):
    seconds: Seconds = 20
    page: PageNumber = 1


@rota.action(
    gettext_lazy("Explain the clash"),
    writes=False,
    when=[
        When[RotaState](
            _is_infeasible, gettext_lazy("It exists only while the last solve is infeasible.")
        )
    ],
    text_says_all=True,
)
def explain_conflict(call: Call[RotaState], args: ExplainInput) -> Answer[Conflict]:
    """Give a minimal set of rules that cannot hold together. For each, say whether relaxing it
    alone is enough, with the smallest relaxation that works and its cost, or which rule still
    blocks. On a large rota those answers follow in the background: call again for them."""
    baseline = call.state.outcome.baseline if call.state.outcome else None
    asked = _search(call, args.seconds, baseline)
    conflict = explaining.carry_on(call, asked.problem, call.compute(tasks.explain, asked))
    lines = conflicts.lines(conflict)
    page = paginate_lines(lines, args.page, 1400)
    stop = _("Show these to the manager and stop: which rule gives way is their choice.")
    text = "\n".join([conflicts.summary(conflict), *page.items, stop, page.note])
    steps = [Next(tool="relax_constraint", why=_("Once they have chosen."))]
    if conflict.settling:
        why = _("In a minute, for what has been settled by then.")
        steps.append(Next(tool="explain_conflict", arguments={"seconds": args.seconds}, why=why))
    return Answer(text, conflict, steps, message="\n".join([conflicts.summary(conflict), *lines]))
