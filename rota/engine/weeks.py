"""What a calendar week asks of a period that holds only part of it, or of someone who is away."""

from rota.engine.entities import Person
from rota.engine.grid import Grid
from rota.engine.leave import days_owed


def owed_in_period(grid: Grid, person: Person, days: range, amount: int) -> int:
    """Some of the period's days owe their share of its minimum, rounded down."""
    period = next(each for each in grid.periods if days.start < each.stop)
    return amount * days_owed(grid, person, days) // len(period)


def owed_in_week(grid: Grid, person: Person, week: range, amount: int, done: int) -> int:
    """What the period must add to the `done` in other periods, to meet a week's minimum.

    The known days owe their share, rounded down. If another period fell short of its own share,
    this one does not have to make that up.
    """
    known, own = list(filter(grid.is_known, week)), grid.inside(week)
    if not days_owed(grid, person, own):
        return 0
    elsewhere = days_owed(grid, person, (day for day in known if day not in own))
    return max(0, amount * days_owed(grid, person, known) // 7 - max(done, amount * elsewhere // 7))


def averaged_days(grid: Grid, person: Person, week: range, weeks: int) -> tuple[range, int, int]:
    """The days of an average that ends with `week`, how many are known, and how many are to come.

    As in regulation 4(4) of the Working Time Regulations 1998, it goes back no further than the
    person's start. With no start date, that is the week of their first published shift, or else
    the period's first day.
    """
    first = week.stop - 7 * weeks
    if person.start_date:
        first = max(first, grid.period.day_of(person.start_date))
    elif past := grid.past[person.id]:
        first = max(first, past[0].day - (past[0].day - week.start) % 7)
    else:
        first = max(first, 0)
    days = range(first, week.stop)
    to_come = sum(day >= grid.days and not grid.is_known(day) for day in week if day in days)
    return days, sum(map(grid.is_known, days)), to_come
