"""The manager's tab for roles and pay, and the export of planned hours and pay."""

from dataclasses import dataclass
from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import cached_property
from django.utils.text import slugify
from django.utils.translation import gettext as _

from handrail.actions import Viewer
from handrail.files import CSV_TYPE, XLSX_TYPE, write_csv, write_xlsx
from handrail.pages.viewing import attachment
from rota.engine.entities import Period, Role
from rota.engine.roles import roles_open_to
from rota.formats.pay_sheet import pay_rows
from rota.models import Employee
from rota.services import people, public_holidays, wages
from rota.services.pay_report import pay_report
from rota.state import RotaState

FILES = "pay.csv", "pay.xlsx"


@dataclass
class PayTab:
    viewer: Viewer[RotaState]

    @cached_property
    def _open_to(self) -> dict[str, tuple[str, ...]]:
        state = self.viewer.state
        return {
            who: roles_open_to(each, state.roles.values()) for who, each in state.people.items()
        }

    @property
    def roles(self) -> list[tuple[Role, int]]:
        """Each with how many people can fill it."""
        roles = sorted(self.viewer.state.roles.items())
        return [(role, sum(key in own for own in self._open_to.values())) for key, role in roles]

    @property
    def plain_skills(self) -> list[str]:
        return [each for each in self.viewer.state.skills if each not in self.viewer.state.roles]

    @property
    def rates(self) -> list[tuple[Employee, list[tuple[str, str]]]]:
        """Each person, with their pay in each role that they can fill, where it differs."""
        return [
            (row, [(role, row.role_pay.get(role, "")) for role in self._open_to[row.handle]])
            for row in people.employees(self.viewer.document)
            if row.handle in self._open_to
        ]

    @property
    def regions(self) -> list[tuple[str, str]]:
        return sorted(public_holidays.regions().items(), key=lambda pair: pair[1])

    @property
    def holidays(self) -> list[tuple[date, str]]:
        period = self.viewer.state.period
        found = public_holidays.around(self.viewer.state, period).items()
        return [(day, name) for day, name in found if 0 <= period.day_of(day) < period.days]

    @property
    def point_worth(self) -> float | None:
        highest = wages.highest_pay(self.viewer.document.pk)
        return self.viewer.state.point_worth or (
            wages.usual_point_worth(highest) if highest else None
        )

    @property
    def last_day(self) -> date:
        return self.viewer.state.period.date_of(self.viewer.state.period.days - 1)


def download(request: HttpRequest, viewer: Viewer[RotaState], name: str) -> HttpResponse:
    """For the dates in `from` and `until`, which are by default those of the open period."""
    try:
        span = _span(request, viewer.state.period)
    except ValueError:
        text = _("Give a first day, and a last day that is no earlier and within two years of it.")
        context = {"document": viewer.document, "text": text}
        return render(request, "rota/bad_dates.html", context, status=400)
    rows = pay_rows(pay_report(viewer, span), people.names_for(viewer))
    last = span.date_of(span.days - 1)
    stem = slugify(f"{viewer.document.title} {span.start} {last}", allow_unicode=True)
    if name.endswith(".csv"):
        return attachment(write_csv(rows), CSV_TYPE, f"{stem}-{name}")
    return attachment(write_xlsx({_("Pay"): rows}), XLSX_TYPE, f"{stem}-{name}")


def _span(request: HttpRequest, period: Period) -> Period:
    first = date.fromisoformat(request.GET.get("from") or str(period.start))
    last = date.fromisoformat(request.GET.get("until") or str(period.date_of(period.days - 1)))
    return Period(start=first, days=(last - first).days + 1, time_zone=period.time_zone)
