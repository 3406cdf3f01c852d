"""What a roster is made of: a period, shifts, people by handle, and what is published around it."""

from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, TypeAlias, get_args
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from handrail.i18n import gettext as _
from rota.engine.wording import date_name

MAX_DAYS = 731

Weekday: TypeAlias = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(_("That is not a time zone. Give one such as Europe/London.")) from None
    return name


def _on_the_minute(value: time) -> time:
    if value.tzinfo or value.second or value.microsecond:
        raise ValueError(_("Give a local time in hours and minutes, such as 06:30."))
    return value


Name: TypeAlias = Annotated[str, Field(min_length=1, max_length=40)]
ClockTime: TypeAlias = Annotated[time, AfterValidator(_on_the_minute)]


class Period(Data):
    """The days to fill."""

    start: date = Field(ge=date(1970, 1, 1), le=date(2200, 1, 1))
    days: int = Field(7, ge=1, le=MAX_DAYS)
    time_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"

    def date_of(self, day: int) -> date:
        return self.start + timedelta(days=day)

    @property
    def last(self) -> date:
        return self.date_of(self.days - 1)

    def day_of(self, when: date) -> int:
        return (when - self.start).days

    def weekday(self, day: int) -> Weekday:
        return WEEKDAYS[(self.start.weekday() + day) % 7]

    def day_name(self, day: int) -> str:
        """Such as "Fri 11 Sep"."""
        return date_name(self.date_of(day))

    @property
    def usual_week_start(self) -> Weekday:
        """Whole weeks begin on their own weekday. A month, or any other length, has Monday's."""
        month = self.start.day == self.date_of(self.days).day == 1
        return "mon" if self.days % 7 or month else self.weekday(0)

    def week_name(self, day: int = 0) -> str:
        """The ISO week, such as "2026-W53". Its year is not always the calendar's."""
        year, week, _ = self.date_of(day).isocalendar()
        return f"{year}-W{week:02}"

    def following(self) -> "Period":
        return self.model_copy(update={"start": self.date_of(self.days)})

    def span(self, day: int, start: time, end: time) -> tuple[datetime, datetime]:
        """Two local times as moments in UTC. An end that is not after the start is next day."""
        return self.moment(day, start), self.moment(day + (end <= start), end)

    def moment(self, day: int, at: time = time()) -> datetime:
        # In UTC, because Python subtracts two times of one zone by the wall clock.
        local = datetime.combine(self.date_of(day), at, ZoneInfo(self.time_zone))
        return local.astimezone(ZoneInfo("UTC"))


class Shift(Data):
    """A shift belongs to the day it starts on. `Period.span` gives its real start and end."""

    id: Name
    start: ClockTime
    end: ClockTime
    break_minutes: int = Field(0, ge=0, le=720)
    """Unpaid, and not counted as hours worked."""
    weekdays: tuple[Weekday, ...] = ()
    """The days on which it runs; none means every day."""


class RolePay(Data):
    role: Name
    hourly_pay: float = Field(ge=0, le=1e7)


class Person(Data):
    id: Name
    """A handle such as S3, never a name."""
    skills: tuple[Name, ...] = ()
    contract_hours: float | None = Field(None, gt=0, le=168)
    """A week. It binds through the rule `ContractHours`."""
    days_a_week: int = Field(5, ge=1, le=7)
    """So many days of leave make a week."""
    hourly_pay: float | None = Field(None, ge=0, le=1e7, repr=False)
    """Private: keep it out of events, and fill it in only to check or solve. See `WageBudget`."""
    role_pay: tuple[RolePay, ...] = Field((), repr=False)
    """For the roles in which it is not `hourly_pay`. Just as private."""
    start_date: date | None = None
    """They work no shift before it, and their hours are averaged from it."""
    end_date: date | None = None
    """Their last day."""
    adult_from: date | None = Field(None, repr=False)
    """Their 18th birthday. Private: keep it out of events, and fill it in only for its period."""


Percent: TypeAlias = Annotated[float, Field(ge=0, le=1000)]


class Premiums(Data):
    """What is paid on top of the hourly rate, in percent of it."""

    overtime_after: float | None = Field(None, gt=0, le=168)
    """Hours in one of the rota's weeks."""
    overtime_percent: Percent = 0
    night_from: ClockTime = time(22)
    night_until: ClockTime = time(6)
    night_percent: Percent = 0
    holiday_percent: Percent = 0
    holidays: tuple[date, ...] = ()


class Role(Data):
    """A skill in which people are rostered. Whoever can fill any role fills one on each shift."""

    id: Name
    covered_by: tuple[Name, ...] = ()
    """Other skills, such as a higher band, whose holders may fill it too."""


class Times(Data):
    """What one person works in place of the shift's usual times."""

    start: ClockTime
    end: ClockTime
    break_minutes: int = Field(0, ge=0, le=720)


def _is_none(value: object) -> bool:
    return value is None


class Assignment(Data):
    person: Name
    day: int
    """Counted from 0, the period's first day."""
    shift: Name
    role: Name | None = Field(None, exclude_if=_is_none)
    """With none, someone who has roles fills their first. See `Grid.role_of`."""
    times: Times | None = Field(None, exclude_if=_is_none)

    @property
    def place(self) -> tuple[str, int, str]:
        """Who, when and on which shift. A valid roster has each at most once."""
        return self.person, self.day, self.shift

    def timed(self, shift: Shift) -> Shift:
        """Its shift, with the times that this person works."""
        return shift.model_copy(update=dict(self.times)) if self.times else shift

    def with_times(self, usual: Shift, own: Shift) -> "Assignment":
        """Working the times of `own`, which may be the usual ones. Raises `ValueError`."""
        if own == usual:
            return self.model_copy(update={"times": None})
        length = (own.end.hour - own.start.hour) * 60 + own.end.minute - own.start.minute
        if own.break_minutes >= length % (24 * 60):
            raise ValueError(_("That leaves no time to work, once the break is taken."))
        times = Times(start=own.start, end=own.end, break_minutes=own.break_minutes)
        return self.model_copy(update={"times": times})


Roster: TypeAlias = tuple[Assignment, ...]


class Worked(Data):
    """A shift of another period, with the times that it had then."""

    person: Name
    shift: Name
    on: date
    start: AwareDatetime
    end: AwareDatetime
    minutes: int = Field(ge=0)
    role: Name | None = Field(None, exclude_if=_is_none)


class Busy(Data):
    """A shift on another rota, of which nothing more is told."""

    person: Name
    on: date
    start: AwareDatetime
    end: AwareDatetime
    minutes: int = Field(ge=0)


class History(Data):
    """What is published before and after the period. `periods.Timeline` makes it."""

    days: int = Field(0, ge=0, le=MAX_DAYS)
    """How many days before the period are known. A known day with no shift was a day off."""
    worked: tuple[Worked, ...] = ()
    later_days: int = Field(0, ge=0, le=MAX_DAYS)
    """How many days after the period are known."""
    later: tuple[Worked, ...] = ()
    busy: tuple[Busy, ...] = ()
    """Before, during or after the period. It counts toward rest, days in a row and hours."""
    joins: tuple[date, ...] = ()
    """If the period is several published ones, repaired as one: where each later one begins."""
    unpublished: tuple[date, ...] = ()
    """Dates among those days that no published period covers. No average counts them."""
    week_start: Weekday | None = None
    """The weekday on which the rota's weeks begin, if it is not the period's usual one."""
    leave: dict[Name, tuple[date, ...]] = {}
    """Each person's leave around the period. Leave within it is read from the rules."""


def in_order(roster: Roster) -> Roster:
    def key(each: Assignment) -> tuple[int, str, str, str, str]:
        return each.day, each.shift, each.person, each.role or "", str(each.times)

    return tuple(sorted(set(roster), key=key))
