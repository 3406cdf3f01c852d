"""What shifts cost, in hundredths of the currency. Premiums add up, and never multiply."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from rota.engine.entities import WEEKDAYS, Period, Person, Premiums, Weekday
from rota.engine.stints import Stint, minute_of

PARTS = 60 * 100
"""Of a hundredth. In these, a whole percentage of a minute's pay is a whole number."""


class Earning(NamedTuple):
    """For one shift, or for several added up."""

    basic: int = 0
    night: int = 0
    holiday: int = 0
    overtime: Fraction = Fraction(0)
    """Not rounded, since it is reckoned on the week and not on the shift."""

    @property
    def flat(self) -> int:
        """All but overtime."""
        return self.basic + self.night + self.holiday

    @property
    def total(self) -> Fraction:
        return self.flat + self.overtime


def added_up(earnings: Iterable[Earning]) -> Earning:
    columns = zip(Earning(), *earnings, strict=True)
    return Earning._make(map(sum, columns))


def rate_of(person: Person, role: str) -> float:
    """By the hour. Someone with no pay on record costs 0."""
    own = (each.hourly_pay for each in person.role_pay if each.role == role)
    return next(own, person.hourly_pay or 0)


class Payroll:
    def __init__(self, period: Period, week_start: Weekday, premiums: Premiums) -> None:
        self.period, self.premiums = period, premiums
        self._offset = (period.start.weekday() - WEEKDAYS.index(week_start)) % 7
        self._holidays = set(map(period.day_of, premiums.holidays))
        self._unsocial: dict[Stint, tuple[int, int]] = {}

    @property
    def usual_minutes(self) -> int | None:
        """In a week, before overtime begins. None if there is no overtime."""
        hours = self.premiums.overtime_after
        return None if hours is None else round(hours * 60)

    def week_of(self, stint: Stint) -> int:
        return (stint.day + self._offset) // 7

    def shift(self, person: Person, stint: Stint) -> Earning:
        """Without overtime, which depends on the rest of the week."""
        rate, (night, holiday) = rate_of(person, stint.role), self.unsocial_minutes(stint)
        return Earning(
            basic=round(rate * stint.minutes * 100 / 60),
            night=round(rate * night * self.premiums.night_percent / 60),
            holiday=round(rate * holiday * self.premiums.holiday_percent / 60),
        )

    def unsocial_minutes(self, stint: Stint) -> tuple[int, int]:
        """Those at night and those on a public holiday, both by the clock."""
        if stint not in self._unsocial:
            premiums, period = self.premiums, self.period
            days = range(stint.day - 1, stint.day + 2)
            nights = [
                period.span(day, premiums.night_from, premiums.night_until)
                for day in (days if premiums.night_percent else ())
            ]
            holidays = [
                (period.moment(d), period.moment(d + 1)) for d in days if d in self._holidays
            ]
            night, holiday = (
                sum(stint.minutes_within(minute_of(start), minute_of(end)) for start, end in spans)
                for spans in (nights, holidays)
            )
            self._unsocial[stint] = night, holiday
        return self._unsocial[stint]

    def overtime_premium(self, person: Person, role: str) -> int:
        """For a minute, in `PARTS` of a hundredth."""
        return round(rate_of(person, role) * 100 * self.premiums.overtime_percent)

    def overtime_steps(self, person: Person) -> list[tuple[int, int]]:
        """Each of their premiums, the lowest first, with its rise over the one before.

        A week's overtime is its lowest-paid hours. So each rise is owed on the hours beyond the
        usual ones that are worked at that premium or a higher one.
        """
        roles = "", *(each.role for each in person.role_pay)
        levels = sorted({self.overtime_premium(person, role) for role in roles})
        return [(level, level - below) for below, level in zip([0, *levels], levels, strict=False)]

    def earnings(self, person: Person, stints: Iterable[Stint]) -> Iterator[tuple[Stint, Earning]]:
        """Overtime falls on the last shifts of its week, so give whole weeks."""
        usual, steps = self.usual_minutes, self.overtime_steps(person)
        worked: Counter[tuple[int, int]] = Counter()
        for stint in sorted(stints):
            earning = self.shift(person, stint)
            if usual is not None:
                week, own = self.week_of(stint), self.overtime_premium(person, stint.role)
                owed = 0
                for level, rise in (step for step in steps if step[0] <= own):
                    worked[week, level] += stint.minutes
                    owed += rise * min(stint.minutes, max(0, worked[week, level] - usual))
                earning = earning._replace(overtime=Fraction(owed, PARTS))
            yield stint, earning
