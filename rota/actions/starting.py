"""Starting a rota from a template."""

import datetime as dt
from collections.abc import Iterator
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, ValidationError

from handrail.actions import Answer, Call, Input, Invalid, When
from rota.actions.arguments import free_of_names
from rota.actions.setup import NewShift, save_shift, turn_to
from rota.engine.entities import WEEKDAYS, ClockTime, Period, Role, Weekday
from rota.engine.rules import Kind
from rota.engine.rules.amounts import OneShiftPerDay
from rota.engine.rules.blocks import RestAfterBlock
from rota.engine.rules.cover import Coverage
from rota.engine.rules.fairness import Fairness
from rota.engine.rules.rest import MinRest
from rota.engine.rules.runs import MaxConsecutiveDays
from rota.events.roles import RoleSet
from rota.events.starting import GuideStarted
from rota.formats.skills import skill_key
from rota.replies.summary import Summary, conclude
from rota.services import contracts
from rota.services.rules import add_rules
from rota.services.templates import TEMPLATES
from rota.state import RotaState
from rota.workbench import rota

Text = Annotated[str, Field(max_length=40)]
EXTRA_PERSON = 2
"""More than fairness would gain by a shift that is not needed."""


class Job(Input):
    name: Text = ""


class Need(Input):
    people: Annotated[int, Field(ge=0, le=500)] = 0


class PlannedShift(Input):
    name: Text = ""
    start: ClockTime | None = None
    end: ClockTime | None = None
    break_minutes: Annotated[int, Field(ge=0, le=720)] = 0
    needs: Annotated[list[Need], Field(max_length=10)] = []
    """For each of the jobs, in order."""


class Start(Input):
    template: Literal["cafe", "restaurant", "shop", "ward"]
    start: dt.date
    days: Annotated[int, Field(ge=1, le=366)] = 7
    time_zone: Annotated[str, Field(max_length=60)]
    law: Literal["uk_adult", "eu", "other"]
    weekdays: Annotated[list[Weekday], Field(min_length=1)]
    jobs: Annotated[list[Job], Field(max_length=10)]
    shifts: Annotated[list[PlannedShift], Field(max_length=10)]


def period_from(start: dt.date, days: int, time_zone: str | None) -> Period:
    try:
        return Period(start=start, days=days, time_zone=time_zone or "")
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        if field == "time_zone":
            reason = _("That is not a time zone. Choose one from the list.")
        else:
            reason = _("Choose a date between the years 1970 and 2200.")
        raise Invalid.of("input", reason, _("Then try again."), field=field) from None


NO_SHIFTS = When[RotaState](
    lambda viewer: not (viewer.state.shifts or viewer.state.published),
    gettext_lazy("A template is for a rota that has no shifts yet."),
)


@rota.action(
    gettext_lazy("Start from this"),
    writes=True,
    when=[NO_SHIFTS],
    withheld=gettext_lazy("It is a form for people. An agent sets shifts and rules directly."),
)
def start_from_template(call: Call[RotaState], args: Start) -> Answer[Summary]:
    """Set the first period, its shifts, a role for each job, cover and the usual rules."""
    spelling = {skill_key(each): each for each in call.state.skills}
    jobs = [spelling.get(skill_key(job.name), " ".join(job.name.split())) for job in args.jobs]
    _check(args, jobs)
    free_of_names(call, *jobs, field="jobs")
    call.record(GuideStarted())
    turn_to(call, period_from(args.start, args.days, args.time_zone))
    for at, job in enumerate(jobs):
        covered = at == 1 and jobs[0] and TEMPLATES[args.template].first_covers_second
        if job:
            call.record(RoleSet(role=Role(id=job, covered_by=(jobs[0],) if covered else ())))
    weekdays = [] if set(args.weekdays) == set(WEEKDAYS) else args.weekdays
    for each in args.shifts:
        if each.name.strip():
            times = each.model_dump(include={"start", "end", "break_minutes"})
            name = save_shift(
                call, NewShift(shift=each.name, weekdays=weekdays, new=True, **times)
            ).id
            add_rules(call, _cover(name, jobs, each.needs))
    add_rules(call, _usual_rules(call.state, args))
    if args.law != "other":
        contracts.add_pack(call, args.law, ())
    return conclude(call, _("The shifts, roles and rules are set. Now add your people."))


def _check(args: Start, jobs: list[str]) -> None:
    named = [skill_key(job) for job in jobs if job]
    shifts = [each for each in args.shifts if each.name.strip()]
    wanted = (zip(jobs, each.needs, strict=False) for each in shifts)
    if len(set(named)) < len(named):
        reason = _("Two jobs have the same name.")
    elif any(each.start is None or each.end is None for each in shifts):
        reason = _("Each shift needs a start and an end.")
    elif any(each.start and each.end and not each.name.strip() for each in args.shifts):
        reason = _("A shift has times and no name. Name it, or clear its times.")
    elif not any(job and need.people for pairs in wanted for job, need in pairs):
        reason = _("No shift needs anyone yet.")
    else:
        return
    raise Invalid.of("input", reason, _("Then try again."))


def _cover(shift: str, jobs: list[str], needs: list[Need]) -> Iterator[Kind]:
    wanted = {
        job: need.people for job, need in zip(jobs, needs, strict=False) if job and need.people
    }
    for job, count in wanted.items():
        yield Coverage(shifts=(shift,), role=job, min=count)
    yield Coverage(shifts=(shift,), max=sum(wanted.values()), weight=EXTRA_PERSON)


def _usual_rules(state: RotaState, args: Start) -> Iterator[Kind]:
    template = TEMPLATES[args.template]
    if not template.split_shifts:
        yield OneShiftPerDay()
    if args.law == "other":
        yield MinRest(hours=11, split_shifts=template.split_shifts)
    yield MaxConsecutiveDays(count=template.days_in_a_row)
    yield Fairness(measure="shifts", allowed_gap=1, without_contract=True)
    nights = tuple(each.id for each in state.shifts if each.end <= each.start)
    if args.template == "ward" and nights:
        yield RestAfterBlock(shifts=nights, hours=46)
