"""주간학습안내: a timetable, with each of the week's lessons in the period that its date names."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from lessonplan.engine.blocks import plain
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.text import fold

DAYS = "월화수목금"
MAX_PERIODS = 8

_DATE = re.compile(
    r"(?<![\d~])(?:(?P<year>20\d\d|\d\d(?=\s*\.\s*\d+\s*\.\s*\d+\s*(?:[.(]|$)))\s*[년./-]\s*)?"
    r"(?P<month>\d{1,2})\s*[월./-]\s*(?P<day>\d{1,2})(?!\d|\s*교시)"
)
_PERIODS = re.compile(r"(?<!\d)(\d)(?:\s*[~∼～,·-]\s*(\d))?\s*교시")

Problem = Literal["no_period", "other_subject", "taken"]


@dataclass
class Period:
    subject: str = ""
    unit: str = ""
    content: str = ""
    pages: str = ""
    plan: int | None = None

    @property
    def details(self) -> str:
        return "\n".join(filter(None, (self.unit, self.content, self.pages)))


@dataclass
class Sheet:
    monday: date
    grade: str
    periods: list[list[Period]]
    """For each period, one for each day."""
    materials: list[str]
    notice: str
    left_out: dict[int, Problem] = field(default_factory=dict)
    """The plans of this week that found no period."""

    @property
    def days(self) -> list[date]:
        return [self.monday + timedelta(days) for days in range(len(DAYS))]

    @property
    def dates(self) -> str:
        first, last = self.days[0], self.days[-1]
        return f"{first.year}. {first.month}. {first.day}. ~ {last.month}. {last.day}."

    @property
    def headings(self) -> list[str]:
        return [f"{DAYS[n]} ({day.month}/{day.day})" for n, day in enumerate(self.days)]

    @property
    def used(self) -> list[list[Period]]:
        """Without the empty periods at the end of the day."""
        rows = list(self.periods)
        while rows and not any(each.subject or each.details for each in rows[-1]):
            rows.pop()
        return rows


def weekday_of(text: str, monday: date) -> int | None:
    """The school day of this week that a plan's date names. The year may be left out."""
    for found in _DATE.finditer(text):
        years = [int(found["year"]) % 2000 + 2000] if found["year"] else []
        for year in years or [monday.year, monday.year + 1]:
            with suppress(ValueError):
                days = (date(year, int(found["month"]), int(found["day"])) - monday).days
                if 0 <= days < len(DAYS):
                    return days
    return None


def typed(timetable: Sequence[Sequence[str]]) -> list[list[Period]]:
    """A period's first line is its subject, and the rest is the teacher's own text."""
    rows = [*timetable, *[[""] * len(DAYS)] * (MAX_PERIODS - len(timetable))]
    split = ([text.partition("\n") for text in row] for row in rows)
    return [[Period(subject, content=rest) for subject, _, rest in row] for row in split]


def place(sheet: Sheet, plans: Mapping[int, LessonPlan]) -> None:
    """Plans that name their period go first. The others take their subject's next free one."""
    for id in sorted(plans, key=lambda id: not _PERIODS.search(plans[id].date)):
        plan = plans[id]
        if (day := weekday_of(plan.date, sheet.monday)) is None:
            continue
        periods = _periods_for(plan, [row[day] for row in sheet.periods])
        if not periods:
            sheet.left_out[id] = "no_period"
        elif any(period.plan for period in periods):
            sheet.left_out[id] = "taken"
        elif not all(_suits(period, plan) for period in periods):
            sheet.left_out[id] = "other_subject"
        else:
            for period in periods:
                _write(period, id, plan)
            needed = [sheet.materials[day], *map(plain, plan.materials)]
            sheet.materials[day] = "\n".join(dict.fromkeys(filter(None, needed)))


def _periods_for(plan: LessonPlan, day: Sequence[Period]) -> Sequence[Period]:
    if named := _PERIODS.search(plan.date):
        first, last = int(named[1]), int(named[2] or named[1])
        return day[first - 1 : last] if first >= 1 and last <= len(day) else []
    free = (each for each in day if each.subject and plan.subject and not each.plan)
    return [each for each in free if _suits(each, plan)][:1]


def _suits(period: Period, plan: LessonPlan) -> bool:
    names = [fold(re.sub(r"\(.*", "", name)) for name in (period.subject, plan.subject)]
    return not all(names) or names[0].removesuffix("과") == names[1].removesuffix("과")


def _write(period: Period, id: int, plan: LessonPlan) -> None:
    period.plan, period.subject, period.unit = id, period.subject or plan.subject, plan.unit
    period.content = "\n".join(filter(None, (plan.topic, period.content)))
    pages = f"{plan.pages}쪽" if plan.pages[-1:].isdigit() else plan.pages
    period.pages = f"{pages} ({plan.lesson_number})".strip() if plan.lesson_number else pages


def is_for_class(plans: str, sheets: str) -> bool:
    """False only if the two name different years or classes, as 4학년 2반 and 4-3 do."""
    one, other = (re.findall(r"(?<!\d)\d{1,2}(?=\s*(?:학년|반|-|$))", t) for t in (plans, sheets))
    return all(a == b for a, b in zip(one, other, strict=False))
