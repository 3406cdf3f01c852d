"""One person in a table of staff, and the table that is exported."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from handrail.files.writing import Value
from handrail.i18n import gettext as _
from rota.engine.wording import date_name, number


@dataclass(frozen=True)
class Entry:
    """One person. A field is blank or None if the file did not give it."""

    name: str
    skills: tuple[str, ...] | None = None
    email: str = ""
    pay: Decimal | None = None
    hours: float | None = None
    most_shifts: int | None = None
    fewest_shifts: int | None = None
    most_hours: float | None = None
    fewest_hours: float | None = None
    start_date: dt.date | None = None
    end_date: dt.date | None = None
    days_a_week: int | None = None
    allowance: float | None = None
    born: dt.date | None = None
    days_off: tuple[dt.date, ...] = ()
    leave: tuple[dt.date, ...] = ()
    note: str = ""
    role_pay: dict[str, Decimal] = field(default_factory=dict)
    jobs: tuple[str, ...] = field(default=(), compare=False)
    """Those of their skills that a column of roles or positions gave."""

    @property
    def rates(self) -> str:
        return "; ".join(f"{role}: {pay}" for role, pay in self.role_pay.items())

    def __str__(self) -> str:
        return self.describe(private=True)

    def describe(self, *, private: bool) -> str:
        """Without `private`, it says that there is an email, pay or birth date, not what."""
        hidden = _("(hidden)")
        facts = {
            _("skills"): ", ".join(self.skills or ()),
            _("email"): self.email if private or not self.email else hidden,
            _("pay"): self.pay if private or self.pay is None else hidden,
            _("pay by role"): self.rates
            if private
            else ", ".join(f"{role} {hidden}" for role in self.role_pay),
            _("hours"): self.hours and number(self.hours),
            _("min hours"): self.fewest_hours and number(self.fewest_hours),
            _("max hours"): self.most_hours and number(self.most_hours),
            _("min shifts"): self.fewest_shifts,
            _("max shifts"): self.most_shifts,
            _("start date"): self.start_date,
            _("last day"): self.end_date,
            _("days a week"): self.days_a_week,
            _("leave allowance"): None if self.allowance is None else number(self.allowance),
            _("date of birth"): self.born if private or self.born is None else hidden,
            _("days off"): ", ".join(f"{date_name(day)} {day.year}" for day in self.days_off),
            _("leave dates"): ", ".join(f"{date_name(day)} {day.year}" for day in self.leave),
        }
        said = "; ".join(
            f"{key} {value}" for key, value in facts.items() if value not in ("", None)
        )
        return f"{self.name}: {said}" if said else self.name


def staff_rows(people: Iterable[Entry]) -> list[list[Value]]:
    """A table that `read_staff` reads back unchanged."""
    return [list(_cells(Entry(name=""))), *(list(_cells(each).values()) for each in people)]


def _cells(each: Entry) -> dict[str, Value]:
    return {
        _("Name"): each.name,
        _("Skills"): "; ".join(each.skills or ()),
        _("Email"): each.email,
        _("Hourly pay"): None if each.pay is None else float(each.pay),
        _("Contract hours"): each.hours,
        _("Days off"): "; ".join(map(str, each.days_off)),
        _("Note"): each.note,
        _("Start date"): each.start_date,
        _("Last day"): each.end_date,
        _("Days a week"): each.days_a_week,
        _("Leave allowance"): each.allowance,
        _("Leave dates"): "; ".join(map(str, each.leave)),
        _("Date of birth"): each.born,
        _("Pay by role"): each.rates,
    }
