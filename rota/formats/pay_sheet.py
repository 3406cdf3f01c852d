"""Planned hours and pay as a spreadsheet: a row for each person in each role."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from handrail.files.writing import Value
from handrail.i18n import gettext as _
from rota.engine.entities import Period
from rota.engine.payslip import Minutes, added_up, money


class Line(NamedTuple):
    person: str
    role: str
    shifts: int
    rate: float | None
    """None if there is no pay on record."""
    minutes: Minutes
    pay: list[Decimal]
    """Basic, and each premium."""


class PayReport(NamedTuple):
    span: Period
    lines: list[Line]
    drafted: list[date]
    imported: list[date]
    missing: list[date]
    """The dates that have only a draft, only imported history, and no roster at all."""


def pay_rows(report: PayReport, names: Mapping[str, str]) -> list[list[Value]]:
    """What a total would leave out is said in the last column, so the rows stay one table."""
    rows: list[list[Value]] = [
        [
            *(_("From"), _("Until"), _("Name"), _("Handle"), _("Role"), _("Shifts"), _("Hours")),
            *(_("Night hours"), _("Holiday hours"), _("Overtime hours"), _("Hourly pay")),
            *(_("Basic pay"), _("Night premium"), _("Holiday premium"), _("Overtime premium")),
            *(_("Total pay"), _("Total for the person"), _("Note")),
        ]
    ]
    span = report.span.start, report.span.date_of(report.span.days - 1)
    for person, group in groupby(report.lines, key=lambda line: line.person):
        own = list(group)
        for line in own:
            who = names.get(person, ""), person, line.role
            total = sum(sum(each.pay) for each in own) if line is own[-1] else None
            rows.append([*span, *who, line.shifts, *_hours(line.minutes), *_money(line, total)])
    if report.lines:
        rows.append([*span, _("Total"), None, None, *_totals(report.lines)])
    for days, note in (
        (report.drafted, _("These dates are counted from a draft that is not published.")),
        (report.imported, _("These dates are counted from imported history.")),
        (report.missing, _("No roster is published for these dates, so they are not counted.")),
    ):
        rows += [[*run, *[None] * (len(rows[0]) - 3), note] for run in _runs(days)]
    return rows


def _hours(minutes: Minutes) -> list[Value]:
    return [round(each / 60, 2) for each in minutes]


def _money(line: Line, for_the_person: Value) -> list[Value]:
    if line.rate is None:
        return [*[None] * 7, _("No pay is on record.")]
    return [money(line.rate), *line.pay, sum(line.pay), for_the_person, None]


def _totals(lines: list[Line]) -> list[Value]:
    paid = [line.pay for line in lines if line.rate is not None]
    parts = [money(sum(column)) for column in zip([0] * 4, *paid, strict=True)]
    note = _("It leaves out the pay of those who have none on record.")
    return [
        sum(line.shifts for line in lines),
        *_hours(added_up(line.minutes for line in lines)),
        *(None, *parts, sum(parts), None),
        note if len(paid) < len(lines) else None,
    ]


def _runs(days: list[date]) -> list[tuple[date, date]]:
    """The first and last of each unbroken run."""
    groups = groupby(enumerate(days), key=lambda pair: pair[1].toordinal() - pair[0])
    runs = ([day for _at, day in group] for _key, group in groups)
    return [(run[0], run[-1]) for run in runs]
