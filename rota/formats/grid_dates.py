"""The dates of a names-by-days sheet, from headings that each give only part of one."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from handrail.files import plain
from handrail.files.values import MONTHS

WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
KOREAN_WEEKDAYS = "월화수목금토일"
MAX_GAP = 4
"""Days from one column to the next: a sheet may leave out the days on which a place is closed."""
SERIAL_ZERO = dt.date(1899, 12, 30)
YEARS = range(1971, 2199)
DATE_IN_TEXT = re.compile(
    r"\d{4}[./년-] ?\d\d?[./월-] ?\d\d?|\d\d?[./-]\d\d?[./-]\d{2,4}|\d\d?/\d\d?"
    r"|(?<!\d)\d\d?(?:st|nd|rd|th)? [a-z]{3,9}|[a-z]{3,9} \d\d?(?!\d)"
)


@dataclass(frozen=True)
class Heading:
    """What is known of a day. Whatever is empty may be anything."""

    weekdays: frozenset[int] = frozenset()
    day: int = 0
    month: int = 0
    year: int = 0
    either_order: bool = False
    """As in 03/04, whose `day` and `month` may be the other way round."""

    def __or__(self, other: "Heading") -> "Heading":
        dated = self if self.month and self.day else other if other.day else self
        return replace(
            dated,
            weekdays=self.weekdays or other.weekdays,
            month=dated.month or self.month or other.month,
            year=self.year or other.year,
        )

    def fits(self, date: dt.date, day_first: bool) -> bool:
        swapped = self.either_order and not day_first
        day, month = (self.month, self.day) if swapped else (self.day, self.month)
        pairs = (day, date.day), (month, date.month), (self.year, date.year)
        on_weekday = not self.weekdays or date.weekday() in self.weekdays
        return on_weekday and all(given in (0, real) for given, real in pairs)


def read_heading(cell: str) -> Heading | None:
    """Such as Mon, M, 7, Mon 7th, 7 Dec, 07/12/26 or 2026-12-07. None if it names no day."""
    if len(cell) > 40:
        return None
    if re.fullmatch(r"[4-6][0-9]{4}", cell):  # A spreadsheet's date that has lost its format.
        cell = str(SERIAL_ZERO + dt.timedelta(days=int(cell)))
    text = re.sub(r"[t ]\d\d?:\d\d.*|(?<=\d)(st|nd|rd|th)\b", "", plain(cell).casefold())
    text = re.sub(r"(?<=\d)[년월일]|요일", " ", text)
    weekdays, month = frozenset[int](), 0
    for word in re.findall(r"[^\W\d_]+", text):
        if named := _month(word):
            month = named
        elif not (weekdays := _weekdays(word)):
            return None
    numbers = re.findall(r"[0-9]+", text)
    if not numbers:
        return Heading(weekdays) if weekdays else None
    found = _from_numbers(numbers, month)
    return found and replace(found, weekdays=weekdays)


def _from_numbers(numbers: list[str], month: int) -> Heading | None:
    values, year = [int(each) for each in numbers], 0
    year_first = len(numbers[0]) == 4
    if year_first:
        year = values.pop(0)
    elif len(values) == (2 if month else 3):
        year = values.pop()
        year += 2000 if year < 100 else 0
    if (year and year not in YEARS) or not all(1 <= each <= 31 for each in values):
        return None
    if len(values) == 1:
        return Heading(day=values[0], month=month, year=year)
    if len(values) != 2 or month:
        return None
    day, month = reversed(values) if year_first else values
    return Heading(day=day, month=month, year=year, either_order=not year_first)


def _month(word: str) -> int:
    return next(
        (n for n, name in enumerate(MONTHS, 1) if len(word) > 2 and name.startswith(word)), 0
    )


def _weekdays(word: str) -> frozenset[int]:
    word = {"weds": "wed"}.get(word, word)
    names = enumerate(zip(WEEKDAY_NAMES, KOREAN_WEEKDAYS, strict=True))
    return frozenset(n for n, (name, korean) in names if name.startswith(word) or word == korean)


def month_in(text: str) -> Heading:
    """The first month and year that a title names."""
    text = plain(text).casefold()
    months = [*filter(None, map(_month, re.findall("[a-z]+", text)))]
    months += map(int, re.findall(r"(?<!\d)(\d\d?)월", text))
    months += map(int, re.findall(r"(?<!\d)20\d\d[-/.](\d\d)(?!\d)", text))
    year = re.search(r"(?<!\d)20\d\d(?!\d)", text)
    return Heading(month=months[0] if months else 0, year=int(year[0]) if year else 0)


def date_in(text: str) -> Heading | None:
    """The first date in a title such as "Week commencing 7 Dec"."""
    text = plain(text).casefold()
    found = (DATE_IN_TEXT.match(text, word.start()) for word in re.finditer(r"\b\w", text))
    headings = (read_heading(each[0]) for each in found if each)
    date = next((each for each in headings if each and each.day and each.month), None)
    return date and replace(date, year=date.year or month_in(text).year)


def runs_on(headings: Sequence[Heading]) -> bool:
    """Whether they could be days that follow one another, as totals and shift codes are not."""
    if not any(each.day for each in headings):
        weekdays = (dt.date(2024, 1, day) for day in range(1, 8))
        whole = all(len(each.weekdays) == 1 for each in headings) or len(headings) >= 5
        return whole and any(walk(headings, first, True) for first in weekdays)
    year = next((each.year for each in headings if each.year), 2024)
    loose = [replace(each, weekdays=frozenset(), year=0) for each in headings]
    return any(readings(loose, range(year - 1, year + 1)))


def walk(headings: Sequence[Heading], first: dt.date, day_first: bool) -> list[dt.date]:
    """The date of each column if the first is this one, or none if they do not fit."""
    dates = [first] if headings[0].fits(first, day_first) else []
    for heading in headings[1:] if dates else ():
        later = (dates[-1] + dt.timedelta(days=gap) for gap in range(1, MAX_GAP + 1))
        if (date := next((each for each in later if heading.fits(each, day_first)), None)) is None:
            return []
        dates.append(date)
    return dates


def readings(headings: Sequence[Heading], years: range) -> Iterator[list[dt.date]]:
    """Every way to date the columns that begins in these years."""
    start, end = dt.date(years[0], 1, 1), dt.date(years[-1], 12, 31)
    orders = (True, False) if any(each.either_order for each in headings) else (True,)
    for ordinal in range(start.toordinal(), end.toordinal() + 1):
        for day_first in orders:
            if dates := walk(headings, dt.date.fromordinal(ordinal), day_first):
                yield dates


def likely_dates(headings: Sequence[Heading], title: str, today: dt.date) -> list[list[dt.date]]:
    """The readings that the headings and the title leave, or none if they name no month.

    With no year, those within a year of today, and of each day and month only the nearest.
    """
    own = any(each.day and each.month for each in headings)
    numbered = any(each.day for each in headings)
    named = Heading() if own else month_in(title) if numbered else date_in(title) or Heading()
    if numbered and not own and not named.month and (date := date_in(title)):
        named = date
    if not (own or named.month):
        return []
    year = next((each.year for each in headings if each.year), 0) or month_in(title).year
    year = named.year or year
    middle = year or today.year
    found = [
        dates
        for dates in readings(headings, range(middle - 1, middle + 2))
        if any(named.fits(day, order) for day in dates for order in (True, False))
        if (any(d.year == year for d in dates) if year else abs(dates[0] - today).days <= 366)
    ]
    if named.month and not named.day and found:
        most = max(sum(day.month == named.month for day in dates) for dates in found)
        found = [dates for dates in found if sum(d.month == named.month for d in dates) == most]
    if named.day:
        starting = [d for d in found if named.fits(d[0], True) or named.fits(d[0], False)]
        found = starting or found
    found.sort(key=lambda dates: abs(dates[0] - today), reverse=True)
    return list({(dates[0].month, dates[0].day): dates for dates in found}.values())
