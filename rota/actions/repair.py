"""Repairing what is published, in every period that no longer holds."""

import datetime as dt
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, WhichPage, paginate_lines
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
from rota.actions.solving import Seconds, check_can_solve, keep
from rota.engine.results import Result
from rota.events import PeriodSet
from rota.events.rosters import RepairDrafted
from rota.formats import counts, wording
from rota.replies.summary import Summary, conclude, headline
from rota.services import repairing, time_off, wages
from rota.services.drafts import draft_of, first_open_day
from rota.services.outdated import outdated_shifts
from rota.services.repairing import Run
from rota.services.rules import add_rules
from rota.state import RotaState
from rota.workbench import rota


class Absence(Input):
    person: Annotated[Handle | None, Field(description="Who is ill; omit if a rule says so.")] = (
        None
    )
    date: Annotated[dt.date | None, Field(description="Their first day away.")] = None
    until: Annotated[dt.date | None, Field(description="Their last day away, if later.")] = None
    shifts: Annotated[list[ShiftId], Field(description="Only these shifts; omit for all.")] = []
    seconds: Seconds = 60


class Repaired(Summary):
    """Its status is the repair's: the worst, if periods were repaired apart."""

    changed: int | None
    changes: list[str]
    periods: list[dt.date] = []
    """The first day of each period that it covered."""


@rota.action(gettext_lazy("Repair"), writes=True, when=[SET_UP, PUBLISHED], approval=True)
def repair_roster(call: Call[RotaState], args: Absence) -> Answer[Repaired]:
    """After illness, leave, a leaver or a changed rule, redraft every published period that no
    longer holds, changing as few shifts as possible, and list the changes. Staff see nothing until
    publish_roster, which publishes them all at once. Only if it depends on pay does it need the
    manager's approval."""
    done = _note_absence(call, args)
    check_can_solve(call)
    found = call.compute(tasks.repair, _question(call, args.seconds)).runs
    runs = [([p for p in call.state.published if p.period.start in f.starts], f) for f in found]
    if [each.starts for each in found] == [[call.state.period.start]]:
        return _keep_own(call, found[0], done)
    return _keep_several(call, [(run, each.result) for run, each in runs], done)


def _question(call: Call[RotaState], seconds: float) -> tasks.RepairInput:
    state, own, today = call.state, call.state.publication, first_open_day(call.state, call.now)
    return tasks.RepairInput(
        state=repairing.to_repair(state, today),
        today=today,
        seconds=seconds,
        retimed=own is not None and (own.shifts, own.period) != (state.shifts, state.period),
        wages=wages.fingerprint(call.document.pk) if state.reads_pay else "",
    )


def _keep_own(call: Call[RotaState], found: tasks.RepairedRun, done: list[str]) -> Answer[Repaired]:
    """A repair of just the period being worked on is a solve of it, and so has a receipt."""
    if call.state.repair:
        call.record(RepairDrafted(drafts={}))
    outcome, draft = keep(call, found.result, found.trace, found.baseline), draft_of(call.state)
    wages.confirm_result(call, [headline(draft)])
    count, lines = None, []
    if outcome.objective is not None:
        count, lines = (
            draft.changes.count,
            wording.changes(call.state.period, draft.changes, call.state.shifts),
        )
        done += _changes_in_brief(count, lines)
    answer = conclude(call, *done)
    data = Repaired(**dict(answer.data), changed=count, changes=lines, periods=found.starts)
    return Answer(answer.text, data, answer.next)


def _keep_several(
    call: Call[RotaState], runs: list[tuple[Run, Result]], done: list[str]
) -> Answer[Repaired]:
    if runs:
        call.record(_drafted(runs))
    verdicts = [_verdict(run, result) for run, result in runs]
    wages.confirm_result(call, verdicts or [_nothing_to_repair()])
    made = [(repairing.span(run), result.changes) for run, result in runs if result.changes]
    lines = [
        line
        for period, changes in made
        for line in wording.changes(period, changes, call.state.shifts)
    ]
    count = sum(changes.count for _period, changes in made) if made or not runs else None
    done += verdicts or [_nothing_to_repair()]
    done += _changes_in_brief(count, lines) if count else []
    answer = conclude(call)
    statuses = {result.status for _run, result in runs}
    data = Repaired(
        **dict(answer.data)
        | {
            "status": next((s for s in ("infeasible", "timeout") if s in statuses), "optimal"),
            **dict.fromkeys(("objective", "bound", "receipt")),
        },
        changed=count,
        changes=lines,
        periods=[each.period.start for run, _result in runs for each in run],
    )
    steps = [step for step in answer.next if step.tool in ("explain_conflict", "publish_roster")]
    return Answer("\n".join(done), data, steps)


def _drafted(runs: list[tuple[Run, Result]]) -> RepairDrafted:
    drafts = {
        new.period.start: new.roster
        for run, result in runs
        if result.roster is not None
        for old, new in zip(run, repairing.split(run, result.roster), strict=True)
        if len(run) == 1 or set(new.roster) != set(old.roster)
    }
    stuck = next((run for run, result in runs if result.status == "infeasible"), ())
    return RepairDrafted(drafts=drafts, infeasible=tuple(each.period.start for each in stuck))


def _nothing_to_repair() -> str:
    return _("Every published shift still holds, so there is nothing to repair.")


def _verdict(run: Run, result: Result) -> str:
    if result.status == "infeasible":
        text = _("Infeasible for %(dates)s: it is proved that no roster keeps all the hard rules.")
    elif result.roster is None:
        text = _("No repair of %(dates)s was found in the time. That does not mean there is none.")
    elif result.bound is None and result.status != "optimal":
        text = _("Repaired %(dates)s. Time ran out, so fewer changes may do.")
    else:
        text = _("Repaired %(dates)s. It is proved that no roster for them changes fewer shifts.")
    return text % {"dates": wording.period(repairing.span(run))}


def _changes_in_brief(count: int, lines: list[str]) -> list[str]:
    shifts = counts.published_shifts(count)
    head = _("%(published_shifts)s to change.") % {"published_shifts": shifts}
    return [head, *wording.truncated(lines, 800)]


def _note_absence(call: Call[RotaState], args: Absence) -> list[str]:
    state, done = call.state, []
    # The period being worked on is always drafted with today's shifts, which may be next month's.
    published = publication_of(call, args.date) if args.date else None
    if published and published is not state.publication and published.shifts == state.shifts:
        call.record(PeriodSet(period=published.period))
        done.append(
            _("Turned to %(period)s. The other period's draft is kept.")
            % {"period": wording.period(published.period)}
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


class BrokenShift(BaseModel):
    first: dt.date
    last: dt.date
    shifts: tuple[str, ...]
    people: tuple[str, ...]
    reason: str
    rule: int | None


class BrokenShifts(BaseModel):
    total: int
    shifts: list[BrokenShift]


@rota.action(
    gettext_lazy("List what no longer holds"), writes=False, when=[PUBLISHED], text_says_all=True
)
def list_broken_shifts(call: Call[RotaState], args: WhichPage) -> Answer[BrokenShifts]:
    """List each published shift still to come, in any period, that now breaks a hard rule: after
    illness, leave, a leaver, a changed rule, or a shift on another rota."""
    found = outdated_shifts(call.state)
    named = [f"{e.when}: {e.reason}" + (f" [rule {e.rule}]" if e.rule else "") for e in found]
    page = paginate_lines(named, args.page, 1400)
    data = BrokenShifts(total=len(found), shifts=[BrokenShift(**vars(e)) for e in found[page.span]])
    lines = page.items or [_("Every published shift still holds.")]
    steps = [Next(tool="repair_roster", why=_("One repair covers them all."))] if found else []
    return Answer("\n".join([*lines, page.note]), data, steps)
