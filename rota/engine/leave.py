"""How much of a stretch of days a person owes work for, once their leave is taken off."""

from collections.abc import Collection, Iterable
from datetime import date
from fractions import Fraction

from rota.engine.entities import WEEKDAYS, Person, Shift
from rota.engine.grid import Grid


def working_days(leave: Iterable[date], person: Person, shifts: Collection[Shift]) -> list[date]:
    """Those days of leave that stand for a day's work, and so count as hours and use allowance.

    A fortnight is ten days for someone who works five a week: no seven days running hold more than
    a week's. A day on which no shift runs is never one.
    """
    open_on = {day for shift in shifts for day in shift.weekdays or WEEKDAYS} or set(WEEKDAYS)
    found: list[date] = []
    for day in sorted(leave):
        week = found[-person.days_a_week :]
        full = len(week) == person.days_a_week and (day - week[0]).days < 7
        if WEEKDAYS[day.weekday()] in open_on and not full:
            found.append(day)
    return found


def days_owed(grid: Grid, person: Person, days: Iterable[int]) -> Fraction:
    """How many of these days ask for their share of a minimum or a contract, at seven to a week.

    Days outside the person's employment ask nothing, and nor does leave. Each working day of leave
    also takes its share of the week's rest days with it, so Monday to Friday is a whole week.
    """
    own = {day for day in days if grid.employed(person, range(day, day + 1))}
    leave = grid.leave[person.id]
    if not own & leave:
        return Fraction(len(own))
    working = working_days(map(grid.period.date_of, leave), person, grid.shifts)
    taken = len(own.intersection(map(grid.period.day_of, working)))
    off = max(Fraction(len(own & leave)), Fraction(7 * taken, person.days_a_week))
    return max(Fraction(0), len(own) - off)


def is_much_away(grid: Grid, person: Person, days: range) -> bool:
    """Whether they are on leave, or not employed, on a quarter of these days or more."""
    present = set(grid.employed(person, days)) - grid.leave[person.id]
    return bool(days) and 4 * len(present) <= 3 * len(days)
