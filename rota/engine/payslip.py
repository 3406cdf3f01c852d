"""Pay as a person would work it out: hours times a rate, rounded once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from rota.engine.entities import Person, Premiums
from rota.engine.pay import Payroll, rate_of
from rota.engine.stints import Stint


class Minutes(NamedTuple):
    """Those worked, and those of them that earn each premium."""

    worked: int = 0
    night: int = 0
    holiday: int = 0
    overtime: int = 0

    def pay(self, rate: float, premiums: Premiums) -> list[Decimal]:
        """The basic pay, and each premium."""
        percents = 100, premiums.night_percent, premiums.holiday_percent, premiums.overtime_percent
        return [
            money(Decimal(str(rate)) * minutes * Decimal(str(percent)) / (60 * 100))
            for minutes, percent in zip(self, percents, strict=True)
        ]


def money(amount: Decimal | float) -> Decimal:
    return Decimal(str(amount)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def added_up(minutes: Iterable[Minutes]) -> Minutes:
    return Minutes._make(map(sum, zip(Minutes(), *minutes, strict=True)))


def minutes_paid(
    payroll: Payroll, person: Person, stints: Iterable[Stint]
) -> Iterator[tuple[Stint, Minutes]]:
    """Overtime falls on the last of a week's lowest-paid hours, so give whole weeks."""
    weeks: dict[int, list[Stint]] = defaultdict(list)
    for stint in stints:
        weeks[payroll.week_of(stint)].append(stint)
    for week in weeks.values():
        usual = payroll.usual_minutes
        left = 0 if usual is None else max(0, sum(each.minutes for each in week) - usual)
        for stint in sorted(week, key=lambda each: (rate_of(person, each.role), -each.start)):
            overtime = min(left, stint.minutes)
            left -= overtime
            yield stint, Minutes(stint.minutes, *payroll.unsocial_minutes(stint), overtime)
