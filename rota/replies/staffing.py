"""Hours by person and cover by role, as data and as lines."""

import datetime as dt
from collections import Counter
from itertools import groupby
from operator import not_

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from rota.engine import staffing
from rota.engine.entities import Roster
from rota.engine.grid import Grid, RosterIndex
from rota.engine.problem import Problem
from rota.engine.wording import listed, number

PEOPLE_A_LINE = 20


class PersonHours(BaseModel):
    person: str
    hours: float
    """In the period, without breaks."""
    by_role: dict[str, float] = Field(default={}, exclude_if=not_)
    contract_hours: float | None
    """A week."""


class Cover(BaseModel):
    """Of a shift, or of a stretch of the clock."""

    date: dt.date
    role: str | None
    on: int
    needed: int
    shift: str | None = None
    from_time: dt.time | None = None
    to_time: dt.time | None = None
    counted: str


def hours_by_person(grid: Grid, roster: Roster) -> list[PersonHours]:
    index, found = RosterIndex(grid, filter(grid.holds, roster)), []
    for person in grid.people:
        minutes: Counter[str] = Counter()
        for stint in index.stints[person.id]:
            minutes[stint.role] += stint.minutes
        found.append(
            PersonHours(
                person=person.id,
                hours=round(minutes.total() / 60, 2),
                by_role={role: round(n / 60, 2) for role, n in sorted(minutes.items()) if role},
                contract_hours=person.contract_hours,
            )
        )
    return found


def hours_lines(people: list[PersonHours]) -> list[str]:
    parts = [f"{each.person} {number(each.hours)}" for each in people]
    return [
        _("Hours: %(people)s.") % {"people": ", ".join(parts[at : at + PEOPLE_A_LINE])}
        for at in range(0, len(parts), PEOPLE_A_LINE)
    ]


def group_name(group: staffing.Group) -> str:
    name = group.role or _("everyone")
    if group.skill:
        name = _("%(people)s with the skill %(skill)s") % {"people": name, "skill": group.skill}
    return f"{name} ({listed(group.shifts)})" if group.shifts else name


def cover_by_role(problem: Problem, roster: Roster, grid: Grid) -> list[Cover]:
    date_of = problem.period.date_of
    found = [
        Cover(date=date_of(day), shift=shift, role=role, on=on, needed=needed, counted=role)
        for day, shift, role, on, needed in staffing.crews(problem, roster, grid)
    ]
    found += [
        Cover(
            date=date_of(curve.day),
            role=curve.group.role,
            counted=group_name(curve.group),
            from_time=grid.local(step.start).time(),
            to_time=grid.local(step.end).time(),
            on=step.on,
            needed=step.needed,
        )
        for curve in staffing.curves(problem, roster, grid)
        for step in curve.steps
        if step.needed
    ]
    return sorted(found, key=lambda each: (each.date, each.counted))


def cover_lines(problem: Problem, cover: list[Cover]) -> list[str]:
    """A line for each day and role: "Cover (on/needed), Mon 7 Sep, cook: lunch 2/2"."""
    text, period = _("Cover (on/needed), %(day)s, %(role)s: %(counts)s."), problem.period
    asked = (each for each in cover if each.needed)
    return [
        text
        % {
            "day": period.day_name(period.day_of(date)),
            "role": counted,
            "counts": ", ".join(f"{_when(each)} {each.on}/{each.needed}" for each in own),
        }
        for (date, counted), own in groupby(asked, key=lambda each: (each.date, each.counted))
    ]


def _when(each: Cover) -> str:
    return each.shift or f"{each.from_time:%H:%M}–{each.to_time:%H:%M}"
