"""Taking in files: a table of staff, a whole rota, or a list of shifts."""

import base64
import binascii
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, When
from handrail.files import UnusableFile, is_zip, read_zip, split_list
from rota.actions.arguments import SET_UP
from rota.actions.editing import redraft
from rota.actions.people import Contract, row_for, set_pay, set_skills_and_contract
from rota.engine.entities import MAX_DAYS, Premiums
from rota.engine.old_receipts import is_old
from rota.engine.packs import missing_shift_limits
from rota.engine.problem import Problem
from rota.engine.results import Changes
from rota.engine.rules import Kind
from rota.engine.rules.amounts import MaxShifts, MinShifts
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import TimeOff
from rota.engine.rules.wages import WageBudget
from rota.engine.wording import n_people
from rota.events import BudgetSet, DraftEdited, Imported, PeriodSet, PersonSet, ShiftSet
from rota.events.roles import LeastWagesSet, PremiumsSet, RoleSet
from rota.formats import wording
from rota.formats.roster_file import RosterFile, read_instance_files, read_roster_file
from rota.formats.shift_list import read_shift_list
from rota.formats.staff import DATE_ORDERS, Entry, StaffImport, name_key, read_staff
from rota.models import Budget, Employee
from rota.replies.summary import Summary, conclude, period_line
from rota.services import contracts, people
from rota.services.drafts import draft_of
from rota.services.employment import ADULT_AGE, years_after
from rota.services.rules import add_rules, set_rule
from rota.state import BudgetRule, RotaState
from rota.workbench import rota

PERSONAL = "The file is on the manager's own machine, and holds names and often pay."
# A workbook is read while the rota is locked.
MAX_UNPACKED = 8 * 2**20
HANDLE = re.compile(r"[A-Z]{1,3}|[A-Za-z]*[ _-]?\d+")


class Upload(Input):
    file: Annotated[str, Field(json_schema_extra={"contentEncoding": "base64"})]
    filename: Annotated[str, Field(max_length=300)] = ""
    encoding: Annotated[
        str | None, Field(max_length=40, description="Such as windows-1250; omit to detect it.")
    ] = None

    @property
    def name(self) -> str:
        return self.filename or _("The file")


@contextmanager
def opened(args: Upload) -> Iterator[bytes]:
    try:
        data = base64.b64decode(args.file.encode(), validate=True)
        if is_zip(data):
            read_zip(data, args.name, max_bytes=MAX_UNPACKED)
        yield data
    except binascii.Error:
        raise Invalid.of(
            "file", _("The file did not arrive as base64."), _("Choose the file again.")
        ) from None
    except UnusableFile as error:
        raise Invalid.of("file", str(error), _("Then try again.")) from None


class StaffFile(Upload):
    new_skills: Annotated[str, Field(max_length=2000)] = ""
    dates: Literal["day-first", "month-first"] | None = None


class ImportReport(BaseModel):
    people: list[dict[str, object]]
    problems: list[dict[str, str]]


def _read(call: Call[RotaState], args: StaffFile) -> tuple[StaffImport, dict[str, str]]:
    """The file, and the handles of those in it who are on the rota already."""
    with opened(args) as data:
        skills = [*call.state.skills, *split_list(args.new_skills)]
        day_first = DATE_ORDERS.get(args.dates or "")
        staff = read_staff(
            data, args.name, skills=skills, day_first=day_first, encoding=args.encoding
        )
    rows = people.employees(call.document).filter(handle__in=call.state.people)
    return staff, {name_key(row.name): row.handle for row in rows}


def _report(staff: StaffImport, head: str, *lines: str) -> Answer[ImportReport]:
    text = "\n".join([head, *staff.remarks(), *lines])
    return Answer(text, ImportReport.model_validate(staff.as_json()))


@rota.action(gettext_lazy("Preview"), writes=False, private=True, withheld=PERSONAL)
def preview_staff(call: Call[RotaState], args: StaffFile) -> Answer[ImportReport]:
    """Say what importing a table of staff would do."""
    staff, known = _read(call, args)
    update, add = _("Update %(person)s"), _("Add %(person)s")
    lines = [
        (update if name_key(each.name) in known else add) % {"person": each.describe(private=False)}
        for each in staff.people
    ]
    now = {name: call.state.people[handle].contract_hours for name, handle in known.items()}
    if any(each.hours and each.hours != now.get(name_key(each.name)) for each in staff.people):
        lines.append(_("A soft rule will aim at the contract hours, where none does yet."))
    head = _("Nothing is saved yet. The file gives %(people)s.") % {
        "people": n_people(len(staff.people))
    }
    return _report(staff, head, *lines)


@rota.action(gettext_lazy("Import"), writes=True, private=True, withheld=PERSONAL)
def import_staff(call: Call[RotaState], args: StaffFile) -> Answer[ImportReport]:
    """Add the people in a CSV or XLSX file, and update those with the same name."""
    staff, known = _read(call, args)
    before, done = dict(call.state.people), []
    for entry in staff.people:
        done += _set_person(call, row_for(call, known.get(name_key(entry.name))), entry)
    done += [*contracts.aim_at_contracts(call, before), *contracts.unprotected_warning(call)]
    conclude(call)
    old = sum(name_key(each.name) in known for each in staff.people)
    head = _("Added %(new)s and updated %(old)s.") % {"new": len(staff.people) - old, "old": old}
    return _report(staff, head, *done)


def _set_person(call: Call[RotaState], row: Employee, entry: Entry) -> list[str]:
    row.name, row.email, row.note = entry.name, entry.email or row.email, entry.note or row.note
    set_pay(call, row, row.pay if entry.pay is None else entry.pay)
    if entry.allowance is not None:
        row.allowance = Decimal(f"{entry.allowance:.2f}")
    row.save()
    contract = Contract(entry.hours, entry.days_a_week, entry.start_date, entry.end_date)
    set_skills_and_contract(call, row.handle, entry.skills, contract)
    _set_rules(call, row.handle, entry)
    return contracts.set_birth_date(call, row, entry.born) if entry.born else []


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


class RosterFiles(Upload):
    more: Annotated[list[Upload], Field(max_length=MAX_DAYS // 7 + 1)] = []
    """An INRC-II scenario's history, and then its weeks. Those left blank are skipped."""


def _read_roster(args: RosterFiles) -> tuple[RosterFile, dict[str, str]]:
    """The file, and a handle for each name, if it is an instance that lists people by name."""
    with ExitStack() as stack:
        given = [args, *(each for each in args.more if each.file)]
        files = [(each.name, stack.enter_context(opened(each))) for each in given]
        if len(files) == 1:
            return read_roster_file(files[0][1], encoding=args.encoding), {}
        file = read_instance_files(files, encoding=args.encoding)
        if all(HANDLE.fullmatch(each.id) for each in file.problem.people):
            return file, {}
        handles = {each.id: f"S{number}" for number, each in enumerate(file.problem.people, 1)}
        return read_instance_files(files, encoding=args.encoding, handles=handles), handles


def _is_empty(state: RotaState) -> bool:
    return not (state.people or state.shifts or state.rules or state.published)


@rota.action(
    gettext_lazy("Import the file"),
    writes=True,
    private=True,
    when=[
        When[RotaState](
            lambda viewer: _is_empty(viewer.state), gettext_lazy("Start a new rota to import into.")
        )
    ],
    withheld="The file is on the manager's own machine, and may hold pay.",
)
def import_roster(call: Call[RotaState], args: RosterFiles) -> Answer[Summary]:
    """Fill an empty rota from a JSON export or a benchmark instance."""
    file, names = _read_roster(args)
    problem = file.problem
    if not all(HANDLE.fullmatch(each.id) for each in problem.people):
        reason = _("The file lists some people by name, which agents would then see.")
        raise Invalid.of("privacy", reason, _("Put a code such as S3 in place of each name."))
    if file.receipt and is_old(file.receipt):
        problem = problem.with_rules(*missing_shift_limits(problem.rules.values()))
    _load(call, problem)
    for name, handle in names.items():
        people.employees(call.document).filter(handle=handle).update(name=name)
    if roster := tuple(filter(problem.grid().holds, file.roster or ())):
        call.record(DraftEdited(period=problem.period, changes=Changes(added=roster)))
    text = _("Imported %(people)s and %(rules)s rules: %(period)s") % {
        "people": n_people(len(problem.people)),
        "rules": len(problem.rules),
        "period": period_line(call.state),
    }
    if lost := len(file.roster or ()) - len(roster):
        remark = _("Assignments left out, whose person, day or shift is not in the file: %(n)s.")
        return conclude(call, text, remark % {"n": lost})
    return conclude(call, text)


def _load(call: Call[RotaState], problem: Problem) -> None:
    call.record(
        PeriodSet(period=problem.period),
        Imported(assignment_cost=problem.assignment_cost, history=problem.history),
        *(ShiftSet(shift=shift) for shift in problem.shifts),
        *(RoleSet(role=role) for role in problem.roles),
        *([PremiumsSet(premiums=problem.premiums)] if problem.premiums != Premiums() else []),
        *([LeastWagesSet(point_worth=problem.point_worth)] if problem.point_worth else []),
    )
    # Rows left by an undo are other people's, whatever their handles.
    people.employees(call.document).filter(handle__in=[p.id for p in problem.people]).delete()
    for each in problem.people:
        pay = None if each.hourly_pay is None else Decimal(f"{each.hourly_pay:.2f}")
        rates = {own.role: f"{own.hourly_pay:.2f}" for own in each.role_pay}
        row = Employee.objects.create(
            document=call.document, handle=each.id, pay=pay, role_pay=rates
        )
        if each.adult_from:
            contracts.set_birth_date(call, row, years_after(each.adult_from, -ADULT_AGE))
        call.record(
            PersonSet(
                handle=each.id,
                skills=each.skills,
                contract_hours=each.contract_hours,
                days_a_week=each.days_a_week,
                start_date=each.start_date,
                end_date=each.end_date,
            )
        )
    for number, rule in problem.rules.items():
        if not isinstance(rule, WageBudget):
            set_rule(call, rule, number)
        elif call.state.budget:
            raise Invalid.of("file", _("It has more than one wage budget."), _("Keep one of them."))
        else:
            amount = {"amount": Decimal(f"{rule.amount:.2f}")}
            Budget.objects.update_or_create(document=call.document, defaults=amount)
            call.record(BudgetSet(budget=BudgetRule(id=number, per=rule.per, weight=rule.weight)))


@rota.action(
    gettext_lazy("Replace the draft"), writes=True, private=True, when=[SET_UP], withheld=PERSONAL
)
def import_shifts(call: Call[RotaState], args: Upload) -> Answer[Summary]:
    """Make the draft what a CSV or XLSX list of shifts says."""
    names = dict(people.employees(call.document).values_list("handle", "name"))
    with opened(args) as data:
        problem = draft_of(call.state).problem
        roster, remarks = read_shift_list(data, args.name, problem, names, encoding=args.encoding)
    unchanged = _("%(period)s is unchanged.") % {"period": wording.period(call.state.period)}
    done = redraft(call, roster) or [unchanged]
    return conclude(call, *done, *wording.truncated(remarks, 600))
