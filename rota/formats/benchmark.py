"""The shift scheduling benchmark of Curtois and Qu, read into the ordinary kinds of rule.

Its files have no dates and no clock times. Day 0 becomes a Monday, and every shift starts at 08:00.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import time

from pydantic import ValidationError

from handrail.files import UnusableFile
from handrail.i18n import gettext as _
from rota.engine.entities import Period, Person, Shift
from rota.engine.problem import Problem
from rota.engine.rules import Kind
from rota.engine.rules.absence import DAY_OFF_BEGINS
from rota.engine.rules.amounts import MaxShifts, MaxWeekends, OneShiftPerDay
from rota.engine.rules.cover import Coverage
from rota.engine.rules.hours import Hours
from rota.engine.rules.presence import Preference, Unavailable
from rota.engine.rules.rest import BannedSuccession
from rota.engine.rules.runs import MaxConsecutiveDays, MinConsecutiveDays, MinDaysOff
from rota.formats.errors import first_faults
from rota.formats.instance_lines import MONDAY, Alike, Row, line_of, shared_rules, whole

START_MINUTE = 8 * 60


def is_benchmark(text: str) -> bool:
    return "SECTION_HORIZON" in text


def read_benchmark(text: str) -> Problem:
    """People keep the file's ids as their handles. Raises `UnusableFile`."""
    try:
        return _Reader(_sections(text)).problem()
    except ValidationError as error:
        message = _("The instance cannot be used. %(faults)s")
        raise UnusableFile(message % {"faults": first_faults(error)}) from None


def _sections(text: str) -> dict[str, list[Row]]:
    names = ("HORIZON", "SHIFTS", "STAFF", "DAYS_OFF", "SHIFT_ON_REQUESTS", "SHIFT_OFF_REQUESTS")
    known = [f"SECTION_{name}" for name in (*names, "COVER")]
    sections: dict[str, list[Row]] = {}
    rows = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if line in known:
            rows = sections.setdefault(line.removeprefix("SECTION_"), [])
        elif rows is None or line.startswith("SECTION_"):
            message = _("Line %(line)s: expected one of %(names)s.")
            raise UnusableFile(message % {"line": number, "names": ", ".join(known)})
        else:
            rows.append((number, [field.strip() for field in line.split(",")]))
    for name in ("HORIZON", "SHIFTS", "STAFF", "COVER"):
        if not sections.get(name):
            message = _("%(name)s is missing or empty: is the file whole?")
            raise UnusableFile(message % {"name": f"SECTION_{name}"})
    return defaultdict(list, sections)


class _Reader:
    def __init__(self, sections: dict[str, list[Row]]) -> None:
        self.sections = sections
        with line_of(sections["HORIZON"][0], 1) as (days,):
            self.period = Period(start=MONDAY, days=whole(days))
        self.dates = [self.period.date_of(day).isoformat() for day in range(self.period.days)]
        self.shift_ids = {fields[0] for _number, fields in sections["SHIFTS"]}
        self.staff_ids = {fields[0] for _number, fields in sections["STAFF"]}

    def problem(self) -> Problem:
        shifts = tuple(self._shifts())
        rules = [
            OneShiftPerDay(),
            *self._successions(),
            *shared_rules(self._contracts(), len(self.staff_ids)),
            *self._days_off(shifts),
            *self._requests("SHIFT_ON_REQUESTS", wants=True),
            *self._requests("SHIFT_OFF_REQUESTS", wants=False),
            *self._cover(),
        ]
        return Problem(
            period=self.period,
            shifts=shifts,
            people=tuple(Person(id=fields[0]) for _number, fields in self.sections["STAFF"]),
            rules=dict(enumerate(rules, 1)),
            assignment_cost=0,
        )

    def _date(self, text: str) -> str:
        if (day := whole(text)) >= len(self.dates):
            message = _("Day %(day)s is outside the horizon, 0 to %(last)s.")
            raise ValueError(message % {"day": day, "last": len(self.dates) - 1})
        return self.dates[day]

    def _shift(self, text: str) -> str:
        if text not in self.shift_ids:
            message = _("The shift “%(text)s” is not in SECTION_SHIFTS.")
            raise ValueError(message % {"text": text[:40]})
        return text

    def _person(self, text: str) -> str:
        if text not in self.staff_ids:
            message = _("The person “%(text)s” is not in SECTION_STAFF.")
            raise ValueError(message % {"text": text[:40]})
        return text

    def _shifts(self) -> Iterator[Shift]:
        for row in self.sections["SHIFTS"]:
            with line_of(row, None if len(row[1]) == 2 else 3) as (name, length, *_banned):
                if not 0 < (minutes := whole(length)) <= 1440:
                    raise ValueError(_("A shift lasts from 1 to 1440 minutes."))
                start, end = (divmod((START_MINUTE + m) % 1440, 60) for m in (0, minutes))
                yield Shift(id=name, start=time(*start), end=time(*end))

    def _successions(self) -> Iterator[Kind]:
        before: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for row in self.sections["SHIFTS"]:
            with line_of(row, None) as (name, _length, *banned):
                if any(banned):
                    then = {self._shift(each.strip()) for each in banned[0].split("|")}
                    before[tuple(sorted(then))].append(name)
        for following, after in before.items():
            yield BannedSuccession(after=tuple(after), then=following)

    def _contracts(self) -> Iterator[tuple[str, Kind]]:
        for row in self.sections["STAFF"]:
            with line_of(row, 8) as (name, maxima, *limits):
                for rule in (*self._maxima(maxima), *_limits(*map(whole, limits))):
                    yield name, rule

    def _maxima(self, text: str) -> Iterator[Kind]:
        for entry in filter(None, text.split("|")):
            name, _sign, most = entry.partition("=")
            shift, count = self._shift(name.strip()), whole(most)
            if count < self.period.days:
                yield MaxShifts(shifts=(shift,), count=count, per="period")

    def _days_off(self, shifts: tuple[Shift, ...]) -> Iterator[Kind]:
        # Here a day off bars only that day's shifts, even if our clock times make one a night.
        nights = any(DAY_OFF_BEGINS < shift.end <= shift.start for shift in shifts)
        named = tuple(shift.id for shift in shifts if nights)
        for row in self.sections["DAYS_OFF"]:
            with line_of(row, None) as (name, *days):
                person = self._person(name)
                if dates := tuple(self._date(day) for day in days if day):
                    yield Unavailable(people=(person,), days=dates, shifts=named)

    def _requests(self, section: str, *, wants: bool) -> Iterator[Kind]:
        alike = Alike()
        for row in self.sections[section]:
            with line_of(row, 4) as (name, day, shift, weight):
                key = self._person(name), self._shift(shift), whole(weight)
                alike.add(key, self._date(day))
        return alike.rules(
            lambda days, person, shift, weight: (
                Preference(people=(person,), days=days, shifts=(shift,), wants=wants, weight=weight)
                if weight
                else None
            )
        )

    def _cover(self) -> Iterator[Kind]:
        alike = Alike()
        for row in self.sections["COVER"]:
            with line_of(row, 5) as (day, shift, *numbers):
                alike.add((self._shift(shift), *map(whole, numbers)), self._date(day))
        return alike.rules(_coverage)


def _limits(most: int, least: int, longest: int, run: int, rest: int, ends: int) -> Iterator[Kind]:
    if least > most:
        yield from (Hours(min=least / 60, per="period"), Hours(max=most / 60, per="period"))
    else:
        yield Hours(min=least / 60, max=most / 60, per="period")
    yield MaxConsecutiveDays(count=longest) if longest else MaxShifts(count=0, per="period")
    if run > 1:
        yield MinConsecutiveDays(count=run)
    if rest > 1:
        yield MinDaysOff(count=rest)
    yield MaxWeekends(count=min(ends, 105))


def _coverage(days: tuple[str, ...], shift: str, wanted: int, under: int, over: int) -> Kind | None:
    low = wanted if under else 0
    if not over:
        return Coverage(days=days, shifts=(shift,), min=low, weight=under) if low else None
    return Coverage(
        days=days, shifts=(shift,), min=low, max=wanted, weight=under or over, over_weight=over
    )
