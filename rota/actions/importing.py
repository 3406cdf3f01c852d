"""Opening an uploaded file, and taking in a whole rota or a list of shifts."""

import base64
import binascii
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid, When
from handrail.files import UnusableFile, is_zip, read_zip
from rota.actions.arguments import SET_UP
from rota.actions.editing import redraft
from rota.engine.entities import MAX_DAYS, Premiums
from rota.engine.old_receipts import is_old
from rota.engine.packs import missing_shift_limits
from rota.engine.problem import Problem
from rota.engine.results import Changes
from rota.engine.rules.wages import WageBudget
from rota.engine.wording import n_people
from rota.events import BudgetSet, DraftEdited, Imported, PeriodSet, PersonSet, ShiftSet
from rota.events.roles import LeastWagesSet, PremiumsSet, RoleSet
from rota.formats import wording
from rota.formats.roster_file import RosterFile, read_instance_files, read_roster_file
from rota.formats.shift_list import read_shift_list
from rota.models import Budget, Employee
from rota.replies.summary import Summary, conclude
from rota.services import contracts, people
from rota.services.drafts import draft_of
from rota.services.employment import ADULT_AGE, years_after
from rota.services.rules import set_rule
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
        "period": f"{wording.period(call.state.period)}.",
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
