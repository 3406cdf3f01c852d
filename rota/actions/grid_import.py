"""Taking in the names-by-days spreadsheet that a manager kept before."""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Invalid, Refusal
from handrail.files import BadValue
from rota.actions.arguments import free_of_names
from rota.actions.editing import redraft
from rota.actions.importing import PERSONAL, Upload, opened
from rota.actions.people import Contract, row_for, set_skills_and_contract
from rota.actions.setup import MAX_SHIFTS, turn_to
from rota.actions.staff_import import add_days_off, fill_in_details
from rota.actions.starting import period_from
from rota.engine.entities import Assignment, Period, Person, Role, Roster
from rota.engine.periods import Timeline
from rota.engine.problem import Problem
from rota.engine.roles import roles_open_to
from rota.engine.wording import listed, n_people, n_shifts
from rota.events import PeriodSet, ShiftSet, WeekStartSet
from rota.events.roles import RoleSet
from rota.events.starting import GuideStarted, PastImported
from rota.formats import wording
from rota.formats.grid_plan import GridPlan, Member, plan_grid
from rota.formats.grid_sheet import WhichDates, read_grid
from rota.formats.jobs import read_answers
from rota.formats.staff import name_key
from rota.replies import grid_import as say
from rota.replies.summary import conclude
from rota.services import contracts, people
from rota.services.drafts import first_open_day
from rota.services.roles import forced_role_warning
from rota.state import RotaState
from rota.workbench import rota


class GridFile(Upload):
    codes: Annotated[str, Field(max_length=10_000, description="Lines such as E = 7-15.")] = ""
    first_day: Annotated[dt.date | None, Field(ge=dt.date(1971, 1, 1), le=dt.date(2198, 1, 1))] = (
        None
    )
    use_as: Literal["history", "draft"] | None = None
    time_zone: Annotated[str | None, Field(max_length=60)] = None


class GridReport(BaseModel):
    start: dt.date
    days: int
    use_as: Literal["history", "draft"]
    people: list[str]
    assignments: int
    unknown: dict[str, str]
    """The codes that must be explained before an import, each with what it may mean."""


@dataclass
class _Import:
    plan: GridPlan
    period: Period
    use_as: Literal["history", "draft"]
    handles: dict[str, str]
    """Of those on the rota, by `name_key`."""

    def report(self, head: str, *lines: str) -> Answer[GridReport]:
        plan = self.plan
        head %= {
            "people": n_people(len(plan.members)),
            "shifts": n_shifts(len(plan.duties)),
            "period": wording.period(self.period),
        }
        data = GridReport(
            start=self.period.start,
            days=self.period.days,
            use_as=self.use_as,
            people=[each.name for each in plan.members],
            assignments=len(plan.duties),
            unknown=plan.cells.unknown | plan.jobs.unknown,
        )
        return Answer("\n".join([*say.question(plan), head, *lines, *say.left_out(plan)]), data)


def _read(call: Call[RotaState], args: GridFile) -> _Import:
    state, today = call.state, first_open_day(call.state, call.now)
    rows = people.employees(call.document).filter(handle__in=state.people)
    handles = {name_key(row.name): row.handle for row in rows}
    with opened(args) as data:
        try:
            sheet = read_grid(
                data, args.name, today, first_day=args.first_day, encoding=args.encoding
            )
            plan = plan_grid(
                sheet,
                shifts=state.shifts,
                skills=state.skills,
                roles=state.roles,
                names=handles,
                answers=read_answers(args.codes, "E = 07:00-15:00"),
            )
        except (WhichDates, BadValue) as error:
            field = "codes" if isinstance(error, BadValue) else "first_day"
            raise Invalid.of("file", str(error), _("Then try again."), field=field) from None
    names = [name_key(row.name) for row in rows]
    if twice := [each.name for each in plan.members if names.count(name_key(each.name)) > 1]:
        reason = _('"%(name)s" is not one person on this rota.') % {"name": twice[0]}
        raise Invalid.of("file", reason, _("Give them different names under People."))
    first, last = min(sheet.dates), max(sheet.dates)
    use_as = args.use_as or ("history" if first < today else "draft")
    if use_as == "history" and state.shifts:
        plan.new_shifts = []  # A solve would put people on them, though no rule asks for them.
    if len(state.shifts) + len(plan.new_shifts) > MAX_SHIFTS:
        reason = _("That would make more than %(count)s shifts.") % {"count": MAX_SHIFTS}
        raise Refusal.of("size", reason, _("Give some of the codes the name of one shift."))
    zone = state.period.time_zone if state.dated else args.time_zone
    period = period_from(first, (last - first).days + 1, zone)
    return _Import(plan, period, use_as, handles)


def _new_roles(state: RotaState, plan: GridPlan) -> list[str]:
    """A job becomes a role only if the sheet gives a job for every shift of its holders."""
    unsure = {
        job
        for each in plan.members
        if not all(duty.job for duty in each.duties) and not each.jobs
        for job in each.skills
    }
    jobs = dict.fromkeys(job for each in plan.members for job in each.skills)
    return [job for job in jobs if job not in unsure and job not in state.roles]


def _consequences(state: RotaState, found: _Import) -> list[str]:
    if found.use_as == "draft":
        lines = [_("It becomes the draft for those dates, in place of any that is there.")]
    else:
        lines = [_("It counts as history for rest, hours and fairness. Staff are not told.")]
        if any(map(state.publication_on, found.plan.sheet.dates)):
            lines.append(_("Where a roster is published for the same days, that one counts."))
    if any(each.leave for each in found.plan.members):
        lines.append(_("Its leave counts toward contract hours, and draws on no allowance."))
    roles = _new_roles(state, found.plan)
    jobs = {job for each in found.plan.members for job in each.skills}
    if roles:
        lines.append(_("New roles: %(roles)s.") % {"roles": listed(roles)})
    if found.use_as == "draft" and state.roles and not all(e.job for e in found.plan.duties):
        lines.append(_("Where the sheet gives no job, a person who has roles fills their first."))
    if skills := sorted(jobs.difference(roles, state.roles)):
        text = _(
            "Kept as skills and not roles, since the sheet does not say what those people do on "
            "their other shifts: %(skills)s."
        )
        lines.append(text % {"skills": listed(skills)})
    return lines


@rota.action(gettext_lazy("Preview"), writes=False, private=True, withheld=PERSONAL)
def preview_grid(call: Call[RotaState], args: GridFile) -> Answer[GridReport]:
    """Say what importing a names-by-days spreadsheet would do, and what it leaves unclear."""
    found = _read(call, args)
    return found.report(
        _("Nothing is saved yet. The sheet gives %(people)s and %(shifts)s for %(period)s."),
        *_consequences(call.state, found),
        *say.understood(found.plan),
        *say.members(found.plan, found.handles),
    )


@rota.action(gettext_lazy("Import"), writes=True, private=True, withheld=PERSONAL)
def import_grid(call: Call[RotaState], args: GridFile) -> Answer[GridReport]:
    """Add a names-by-days spreadsheet's people and shifts, and its roster as history or a draft."""
    found = _read(call, args)
    plan, before = found.plan, _snapshot(call)
    if asked := say.question(plan):
        raise Invalid.of("file", _("Nothing was imported."), " ".join(asked), field="codes")
    lines = [*_consequences(call.state, found), *say.understood(plan)]
    if not (call.state.guided or call.state.published or call.state.shifts):
        call.record(GuideStarted())
    roles = _new_roles(call.state, plan)
    people_before = dict(call.state.people)
    crew = {_add_member(call, found, each, lines): each for each in plan.members}
    free_of_names(call, *(each.id for each in plan.new_shifts), field="codes")
    for event in (
        *(ShiftSet(shift=s) for s in plan.new_shifts),
        *(RoleSet(role=Role(id=r)) for r in roles),
    ):
        call.record(event)
    lines += contracts.aim_at_contracts(call, people_before)
    (_keep_as_draft if found.use_as == "draft" else _keep_as_history)(call, found, crew)
    lines += contracts.unprotected_warning(call)
    status = conclude(call, *forced_role_warning(call.state)).text
    if _snapshot(call) == before:
        return found.report(_("Nothing changed: the rota has all of this already."))
    return found.report(_("Imported %(people)s and %(shifts)s for %(period)s."), *lines, status)


def _snapshot(call: Call[RotaState]) -> object:
    rows = people.employees(call.document).order_by("pk").values_list("email", "pay", "allowance")
    return call.state.model_dump_json(), list(rows)


def _add_member(call: Call[RotaState], found: _Import, member: Member, said: list[str]) -> str:
    row = row_for(call, found.handles.get(name_key(member.name)))
    row.name = row.name or member.name
    row.save(update_fields=["name"])
    was = call.state.people.get(row.handle) or Person(id=row.handle)
    able = roles_open_to(was, call.state.roles.values())
    skills = [*was.skills, *(each for each in member.skills if each not in able)]
    set_skills_and_contract(call, row.handle, skills, Contract())
    if member.details:
        said += fill_in_details(call, row, member.details)
    add_days_off(call, row.handle, member.leave, as_leave=True)
    return row.handle


def _roster(state: RotaState, period: Period, crew: dict[str, Member]) -> Roster:
    return tuple(
        Assignment(
            person=handle,
            day=period.day_of(duty.on),
            shift=duty.shift.id,
            role=duty.job if duty.job in state.roles else None,
            times=duty.times,
        )
        for handle, member in crew.items()
        for duty in member.duties
    )


def _keep_as_draft(call: Call[RotaState], found: _Import, crew: dict[str, Member]) -> None:
    turn_to(call, found.period)
    redraft(call, _roster(call.state, found.period, crew))


def _keep_as_history(call: Call[RotaState], found: _Import, crew: dict[str, Member]) -> None:
    state, period = call.state, found.period
    if not state.dated:
        last = max(period.last, first_open_day(state, call.now))
        start = last + dt.timedelta(days=1 if last == period.last else 7 - last.weekday())
        call.record(PeriodSet(period=Period(start=start, time_zone=period.time_zone)))
        if period.usual_week_start != call.state.period.usual_week_start:
            call.record(WeekStartSet(weekday=period.usual_week_start))
    staff = tuple(state.people[handle] for handle in crew)
    shifts = tuple(dict.fromkeys(each.shift for each in found.plan.duties))
    problem = Problem(period=period, shifts=shifts, people=staff)
    event = PastImported(
        dates=tuple(sorted(found.plan.sheet.dates)),
        people=tuple(crew),
        worked=Timeline().with_roster(problem, _roster(state, period, crew)).worked,
    )
    if event.merged(call.state) != call.state.imported_past:
        call.record(event)
