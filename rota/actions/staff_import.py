"""Taking in a table of staff."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Invalid
from handrail.files import BadValue, split_list
from rota.actions.importing import PERSONAL, Upload, opened
from rota.actions.people import Contract, row_for, set_pay, set_skills_and_contract
from rota.engine.entities import Person, Role
from rota.engine.rules import Kind
from rota.engine.rules.amounts import MaxShifts, MinShifts
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import TimeOff
from rota.engine.wording import listed, n_people
from rota.events.roles import RoleSet
from rota.formats.jobs import Jobs, read_answers
from rota.formats.skills import skill_key
from rota.formats.staff import DATE_ORDERS, Entry, StaffImport, name_key, read_staff
from rota.models import Employee
from rota.replies.summary import conclude
from rota.services import contracts, people, wages
from rota.services.roles import QUALIFICATIONS, forced_role_warning, skills_in_use
from rota.services.rules import add_rules, set_rule
from rota.state import RotaState
from rota.workbench import rota


class StaffFile(Upload):
    new_skills: Annotated[str, Field(max_length=2000)] = ""
    jobs: Annotated[str, Field(max_length=10_000, description="Lines such as chef = cook.")] = ""
    dates: Literal["day-first", "month-first"] | None = None


class ImportReport(BaseModel):
    people: list[dict[str, object]]
    problems: list[dict[str, str]]
    unknown: dict[str, str] = {}
    """The jobs that must be explained before an import, each with the role that it may be."""


def _read(call: Call[RotaState], args: StaffFile) -> tuple[StaffImport, dict[str, str], Jobs]:
    """The file, the handles of those who are on the rota already, and the jobs that it names."""
    try:
        answers = read_answers(args.jobs, "chef = cook")
    except BadValue as error:
        raise Invalid.of("input", str(error), _("Then try again."), field="jobs") from None
    skills = [*call.state.skills, *split_list(args.new_skills)]
    jobs = Jobs(call.state.roles, skills, answers)
    with opened(args) as data:
        skills = [*answers.values(), *skills, *call.state.roles] if skills else []
        day_first = DATE_ORDERS.get(args.dates or "")
        staff = read_staff(
            data, args.name, skills=skills, day_first=day_first, encoding=args.encoding, jobs=jobs
        )
    rows = people.employees(call.document).filter(handle__in=call.state.people)
    return staff, {name_key(row.name): row.handle for row in rows}, jobs


def _report(staff: StaffImport, head: str, *lines: str, **more: object) -> Answer[ImportReport]:
    text = "\n".join([head, *staff.remarks(), *lines])
    return Answer(text, ImportReport.model_validate(staff.as_json() | more))


@rota.action(gettext_lazy("Preview"), writes=False, private=True, withheld=PERSONAL)
def preview_staff(call: Call[RotaState], args: StaffFile) -> Answer[ImportReport]:
    """Say what importing a table of staff would do."""
    staff, known, jobs = _read(call, args)
    update, add = _("Update %(person)s"), _("Add %(person)s")
    lines = [
        (update if name_key(each.name) in known else add) % {"person": each.describe(private=False)}
        for each in staff.people
    ]
    now = {name: call.state.people[handle].contract_hours for name, handle in known.items()}
    if any(each.hours and each.hours != now.get(name_key(each.name)) for each in staff.people):
        lines.append(_("A soft rule will aim at the contract hours, where none does yet."))
    if roles := _new_roles(call.state, staff):
        lines.append(_("New roles: %(roles)s.") % {"roles": listed(roles)})
    head = _("Nothing is saved yet. The file gives %(people)s.") % {
        "people": n_people(len(staff.people))
    }
    return _report(staff, "\n".join([*jobs.question(), head]), *lines, unknown=jobs.unknown)


@rota.action(gettext_lazy("Import"), writes=True, private=True, withheld=PERSONAL)
def import_staff(call: Call[RotaState], args: StaffFile) -> Answer[ImportReport]:
    """Add the people in a CSV or XLSX file, and update those with the same name."""
    staff, known, jobs = _read(call, args)
    if asked := jobs.question():
        raise Invalid.of("file", _("Nothing was imported."), " ".join(asked), field="jobs")
    before, done = dict(call.state.people), []
    for entry in staff.people:
        done += _set_person(call, row_for(call, known.get(name_key(entry.name))), entry)
    for role in _new_roles(call.state, staff):
        call.record(event := RoleSet(role=Role(id=role)))
        done.append(event.describe())
    done += forced_role_warning(call.state)
    done += [*contracts.aim_at_contracts(call, before), *contracts.unprotected_warning(call)]
    conclude(call)
    old = sum(name_key(each.name) in known for each in staff.people)
    head = _("Added %(new)s and updated %(old)s.") % {"new": len(staff.people) - old, "old": old}
    return _report(staff, head, *done)


def _set_person(call: Call[RotaState], row: Employee, entry: Entry) -> list[str]:
    row.name, row.email, row.note = entry.name, entry.email or row.email, entry.note or row.note
    _set_rates(call, row, entry)
    if entry.allowance is not None:
        row.allowance = Decimal(f"{entry.allowance:.2f}")
    row.save()
    contract = Contract(entry.hours, entry.days_a_week, entry.start_date, entry.end_date)
    set_skills_and_contract(call, row.handle, entry.skills, contract)
    _set_rules(call, row.handle, entry)
    return contracts.set_birth_date(call, row, entry.born) if entry.born else []


def fill_in_details(call: Call[RotaState], row: Employee, entry: Entry) -> list[str]:
    """Only what is not on record, since an old roster's details may be out of date."""
    was = call.state.people[row.handle]
    usual_week = was.days_a_week == Person(id=was.id).days_a_week
    missing = Entry(
        name=row.name,
        email="" if row.email else entry.email,
        pay=entry.pay if row.pay is None else None,
        allowance=entry.allowance if row.allowance is None else None,
        hours=None if was.contract_hours else entry.hours,
        days_a_week=entry.days_a_week if usual_week else None,
        start_date=None if was.start_date else entry.start_date,
        born=None if row.handle in call.state.birth_dates else entry.born,
    )
    return _set_person(call, row, missing)


def _set_rates(call: Call[RotaState], row: Employee, entry: Entry) -> None:
    """With no usual pay in the file or on record, it is the highest of their rates."""
    usual = row.pay if entry.pay is None else entry.pay
    set_pay(call, row, max(entry.role_pay.values(), default=None) if usual is None else usual)
    spelling = {skill_key(each): each for each in call.state.roles}
    rates = {spelling.get(skill_key(role), role): str(pay) for role, pay in entry.role_pay.items()}
    if rates.items() - row.role_pay.items():
        row.role_pay |= rates
        wages.note_change_of_pay(call)


def _new_roles(state: RotaState, staff: StaffImport) -> list[str]:
    """A skill with a rate is a role. Once there is any, so is each job: none is then forced."""
    paid = [role for each in staff.people for role in each.role_pay]
    used = set(map(skill_key, skills_in_use(state))) | QUALIFICATIONS
    jobs = [job for each in staff.people for job in each.jobs if skill_key(job) not in used]
    roles = set(map(skill_key, state.roles))
    wanted = dict.fromkeys([*paid, *jobs] if paid or roles else [])
    return [each for each in wanted if skill_key(each) not in roles]


def _set_rules(call: Call[RotaState], handle: str, entry: Entry) -> None:
    who = (handle,)
    for kind, field, value in (
        (MaxShifts, "count", entry.most_shifts),
        (MinShifts, "count", entry.fewest_shifts),
        (Hours, "max", entry.most_hours),
        (Hours, "min", entry.fewest_hours),
    ):
        if value is not None:
            _set_limit(call, kind.model_validate({"people": who, field: value}), field)
    add_days_off(call, handle, entry.leave, as_leave=True)
    add_days_off(call, handle, entry.days_off, as_leave=False)


def add_days_off(
    call: Call[RotaState], handle: str, dates: Iterable[date], *, as_leave: bool
) -> None:
    known = people.days_off(call.state, handle, as_leave=as_leave or None)
    if days := tuple(day.isoformat() for day in sorted(dates) if day not in known):
        add_rules(call, [TimeOff(people=(handle,), days=days, as_leave=as_leave)])


def _set_limit(call: Call[RotaState], rule: Kind, field: str) -> None:
    """It takes the place of a rule that differs only in this field, as an earlier import's does."""
    rules, blank = call.state.rules, {field: None}
    alike = (n for n, each in rules.items() if dict(each) | blank == dict(rule) | blank)
    if (number := next(alike, None)) is None or rules[number] != rule:
        set_rule(call, rule, number)
