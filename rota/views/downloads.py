"""Files that leave the site: a manager's exports, and each person's calendar feed."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import salted_hmac
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from handrail.accounts.secrets import digest
from handrail.actions import Viewer
from handrail.files import CSV_TYPE, XLSX_TYPE, write_csv, write_xlsx
from handrail.files.writing import Rows
from handrail.pages.approvals import presence
from handrail.pages.viewing import attachment, private_page, viewer_of
from rota.engine.old_receipts import as_hashed, is_old
from rota.formats import calendar, shift_list, staff_entry
from rota.formats.roster_file import write_roster_file
from rota.models import Feed
from rota.services import employment, gaps, notices, people, wages
from rota.services.drafts import draft_of
from rota.services.other_rotas import fingerprint
from rota.state import RotaState
from rota.views import pay
from rota.workbench import MANAGER, rota


def _shifts(viewer: Viewer[RotaState]) -> Rows:
    state = viewer.state
    return shift_list.list_rows(draft_of(state).problem, state.draft, people.names_for(viewer))


def _grid(viewer: Viewer[RotaState]) -> Rows:
    state = viewer.state
    return shift_list.grid_rows(draft_of(state).problem, state.draft, people.names_for(viewer))


def _staff(viewer: Viewer[RotaState]) -> Rows:
    state, born = viewer.state, employment.birth_dates(viewer.state)
    return staff_entry.staff_rows(
        staff_entry.Entry(
            name=row.name or row.handle,
            skills=person.skills,
            email=row.email,
            pay=row.pay,
            role_pay={r: Decimal(pay) for r, pay in row.role_pay.items() if r in state.roles},
            hours=person.contract_hours,
            start_date=person.start_date,
            end_date=person.end_date,
            days_a_week=person.days_a_week,
            allowance=None if row.allowance is None else float(row.allowance),
            born=born.get(row.handle),
            days_off=tuple(people.days_off(state, row.handle, as_leave=False)),
            leave=tuple(people.days_off(state, row.handle, as_leave=True)),
            note=row.note,
        )
        for row in people.employees(viewer.document)
        if (person := state.people.get(row.handle))
    )


def _roster_file(viewer: Viewer[RotaState]) -> bytes:
    state, outcome = viewer.state, viewer.state.outcome
    if outcome and outcome.busy != fingerprint(draft_of(state).problem.history.busy):
        outcome = None  # Another rota has changed, so its receipt is for another problem.
    problem = draft_of(state).problem.model_copy(update={"baseline": outcome and outcome.baseline})
    if state.reads_pay:
        problem = wages.with_wages(problem, viewer.document.pk, state.budget)
    if outcome is None:
        return write_roster_file(problem, state.draft or None).encode()
    if is_old(outcome.receipt):
        problem = problem.with_rules(without=state.implied_rules)
    roster = None if outcome.objective is None else state.draft
    return write_roster_file(as_hashed(problem, outcome.receipt), roster, outcome.receipt).encode()


def _holds_private(viewer: Viewer[RotaState], name: str) -> bool:
    if name == "roster.json" and any(p.adult_from for p in draft_of(viewer.state).problem.people):
        return True
    paid = name == "roster.json" and viewer.state.reads_pay
    return paid or name.startswith(("staff.", "pay."))


def _workbook(viewer: Viewer[RotaState]) -> bytes:
    return write_xlsx({_("Grid"): _grid(viewer), _("Shifts"): _shifts(viewer)})


EXPORTS: dict[str, tuple[str, Callable[[Viewer[RotaState]], bytes]]] = {
    "roster.csv": (CSV_TYPE, lambda v: write_csv(_shifts(v))),
    "roster.xlsx": (XLSX_TYPE, _workbook),
    "roster.json": ("application/json", _roster_file),
    "gaps.csv": (CSV_TYPE, lambda v: write_csv(gaps.rows(v))),
    "gaps.xlsx": (XLSX_TYPE, lambda v: write_xlsx({_("Gaps in cover"): gaps.rows(v)})),
    "staff.csv": (CSV_TYPE, lambda v: write_csv(_staff(v))),
    "staff.xlsx": (XLSX_TYPE, lambda v: write_xlsx({_("Staff"): _staff(v)})),
}


@private_page
def export(request: HttpRequest, id: int, name: str) -> HttpResponse:
    viewer = viewer_of(request, rota.name, id)
    if viewer.member.role != MANAGER or name not in (*EXPORTS, *pay.FILES):
        raise Http404
    if _holds_private(viewer, name):
        if people.hides_names(viewer):
            raise PermissionDenied(
                _("This file holds private fields. Show names on the page first.")
            )
        if not presence.is_confirmed(request):
            return redirect(presence.url(request.get_full_path()))
    if name in pay.FILES:
        return pay.download(request, viewer, name)
    content_type, write = EXPORTS[name]
    stem = slugify(f"{viewer.document.title} {viewer.state.period.start}", allow_unicode=True)
    return attachment(write(viewer), content_type, f"{stem}-{name}")


@never_cache
@require_safe
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    member = get_object_or_404(Feed, digest=digest(secret)).member
    viewer = rota.open(member.user, member.document_id, draft=False)
    body = calendar.write_calendar(viewer.document.title, _entries(viewer))
    return HttpResponse(body, "text/calendar; charset=utf-8")


def _entries(viewer: Viewer[RotaState]) -> Iterator[calendar.Entry]:
    if (row := people.own_row(viewer)) is None:
        return
    for publication in viewer.state.published:
        for duty in notices.duties(publication)[row.handle]:
            key = viewer.state.shift_key(duty.shift)
            uid = salted_hmac("rota.calendar", f"{row.pk} {duty.date} {key}").hexdigest()
            yield calendar.Entry(
                uid=uid,
                summary=f"{duty.what} · {viewer.document.title}",
                start=duty.start,
                end=duty.end,
                revision=publication.edition,
                changed_at=publication.at,
            )
