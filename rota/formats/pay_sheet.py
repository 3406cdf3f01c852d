"""Planned hours and pay as a spreadsheet: a row for each person in each role."""

from collections.abc import Mapping
from datetime import date
from itertools import groupby
from typing import NamedTuple

from handrail.files.writing import Value
from handrail.i18n import gettext as _
from rota.engine.entities import Period
from rota.engine.pay import Earning


class Line(NamedTuple):
    person: str
    role: str
    shifts: int
    rate: float | None
    """None if there is no pay on record."""
    earning: Earning


class PayReport(NamedTuple):
    span: Period
    lines: list[Line]
    drafted: list[date]
    missing: list[date]
    """The dates that have only a draft, and those that have no roster."""


def pay_rows(report: PayReport, names: Mapping[str, str]) -> list[list[Value]]:
    """What a total would leave out is said in the last column, so the rows stay one table."""
    rows: list[list[Value]] = [
        [
            *(_("From"), _("Until"), _("Name"), _("Handle"), _("Role"), _("Shifts"), _("Hours")),
            *(_("Night hours"), _("Holiday hours"), _("Overtime hours"), _("Hourly pay")),
            *(_("Basic pay"), _("Night premium"), _("Holiday premium"), _("Overtime premium")),
            *(_("Total pay"), _("Note")),
        ]
    ]
    span = report.span.start, report.span.date_of(report.span.days - 1)
    for line in report.lines:
        who = names.get(line.person, ""), line.person, line.role
        hours = [round(minutes / 60, 2) for minutes in line.earning[:4]]
        rows.append([*span, *who, line.shifts, *hours, *_money(line)])
    for days, note in (
        (report.drafted, _("These dates are counted from a draft that is not published.")),
        (report.missing, _("No roster is published for these dates, so they are not counted.")),
    ):
        rows += [[*run, *[None] * (len(rows[0]) - 3), note] for run in _runs(days)]
    return rows


def _money(line: Line) -> list[Value]:
    if line.rate is None:
        return [*[None] * 6, _("No pay is on record.")]
    earning = line.earning
    parts = earning.basic, earning.night, earning.holiday, round(earning.overtime)
    return [line.rate, *(each / 100 for each in parts), sum(parts) / 100, None]


def _runs(days: list[date]) -> list[tuple[date, date]]:
    """The first and last of each unbroken run."""
    groups = groupby(enumerate(days), key=lambda pair: pair[1].toordinal() - pair[0])
    runs = ([day for _at, day in group] for _key, group in groups)
    return [(run[0], run[-1]) for run in runs]
