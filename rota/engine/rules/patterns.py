"""Repeating patterns of lines, which people work in turn."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Literal, Self

from pydantic import Field, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import Name, Person
from rota.engine.grid import Grid, RosterIndex
from rota.engine.rules.absence import DAY_OFF_BEGINS
from rota.engine.rules.kind import ForPeople, Kind, Violation
from rota.engine.terms import Charge, Sum, Term
from rota.engine.wording import date_name, listed

OFF, FREE = "-", "?"
LINES_SPELT_OUT = 3
MAX_LENGTH = 10_000


def _entries(line: str) -> list[str]:
    return [each.strip() for each in line.split("," if "," in line else None)]


class Pattern(ForPeople):
    """People work these lines in turn, each a line after the one before. Leave is exempt."""

    reads_leave = True

    kind: Literal["pattern"] = "pattern"
    people: tuple[Name, ...] = Field(min_length=1, description="Handles, in order of their lines.")
    lines: str = Field(
        max_length=MAX_LENGTH,
        description="Equally long lines, split by newline or ';'. A day is a shift id, - for off "
        "or ? for free: 'early, late, -, ?; night, night, -, -'.",
    )
    starts: date = Field(description="When the first person begins first_line.")
    first_line: int = Field(1, ge=1, le=1000, description="Counted from 1.")
    skip: tuple[date, ...] = Field((), description="Dates exempt.")

    @property
    def table(self) -> list[list[str]]:
        return [_entries(line) for line in re.split(r"[;\n]", self.lines) if line.strip()]

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        table = self.table
        if not table or not all(entry for line in table for entry in line):
            raise ValueError(_("Give each day of each line a shift, - for off, or ? for free."))
        for number, line in enumerate(table, 1):
            if len(line) != len(table[0]):
                text = _("Line %(line)s has %(n)s days, and the first line has %(first)s.")
                raise ValueError(text % {"line": number, "n": len(line), "first": len(table[0])})
        if self.first_line > len(table):
            raise ValueError(_("There is no line %(line)s.") % {"line": self.first_line})
        if len(set(self.people)) < len(self.people):
            raise ValueError(_("Name each person once."))
        return self

    def sentence(self) -> str:
        lines = [", ".join(line) for line in self.table]
        if (more := len(lines) - LINES_SPELT_OUT) > 0:
            lines[LINES_SPELT_OUT:] = [_("%(count)s more") % {"count": more}]
        text = self.say(
            _(
                "%(who)s works these lines in turn: %(lines)s. "
                "%(first)s is on line %(n)s from %(day)s."
            ),
            lines=" / ".join(lines),
            first=self.people[0],
            n=self.first_line,
            day=f"{date_name(self.starts)} {self.starts.year}",
        )
        skipped = _("Except on %(dates)s.") % {"dates": listed(map(date_name, self.skip))}
        return f"{text} {skipped}" if self.skip else text

    def _duties(self, grid: Grid) -> Iterator[tuple[Person, int, str]]:
        """Each day on which the pattern binds someone, with their shift or `OFF`."""
        table, first = self.table, grid.period.day_of(self.starts)
        cycle = [entry for line in table for entry in line]
        skipped = set(map(grid.period.day_of, self.skip))
        for person in grid.who(self.people):
            ahead = (self.first_line - 1 + self.people.index(person.id)) * len(table[0])
            for day in grid.employed(person, self.within(grid, range(max(0, first), grid.days))):
                entry = cycle[(ahead + day - first) % len(cycle)]
                if entry != FREE and day not in skipped and day not in grid.leave[person.id]:
                    yield person, day, entry if _can_work(grid, person, day, entry) else OFF

    def terms(self, grid: Grid) -> Iterator[Term]:
        for person, day, wanted in self._duties(grid):
            first = grid.first_cell(person)
            if others := [shift.id for shift in grid.shifts if shift.id != wanted]:
                yield Charge(first + grid.slots_of([day], others), self.price)
            if wanted != OFF:
                yield Sum(first + grid.slots_of([day], [wanted]), self.price, low=1)

    def check(self, index: RosterIndex) -> Iterator[Violation]:
        grid = index.grid
        for person, day, wanted in self._duties(grid):
            worked = index.shifts[person.id, day]
            wrong = [shift for shift in worked if shift != wanted]
            wrong += [] if wanted == OFF or wanted in worked else [wanted]
            if wrong := [shift for shift in wrong if not self.excuses(grid, day, shift)]:
                text = _("%(person)s has %(worked)s on %(day)s, where their line has %(line)s.") % {
                    "person": person.id,
                    "worked": listed(worked) or _("no shift"),
                    "day": grid.period.day_name(day),
                    "line": _("no shift") if wanted == OFF else wanted,
                }
                yield Violation(text, len(wrong), (person.id,), (day,), tuple(wrong))

    def excused(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        """Those who leave their line get a rule of their own, and everyone keeps their place."""

        def dates(person: str) -> list[date]:
            own = (each for each in violations if person in each.people)
            return [grid.period.date_of(each.days[0]) for each in own]

        rules, line = [], self.first_line - 1
        for skip, group in groupby(self.people, key=dates):
            people, first_line = tuple(group), line % len(self.table) + 1
            rules.append(self.but(people=people, first_line=first_line, skip=(*self.skip, *skip)))
            line += len(people)
        return tuple(rules)

    def names(self) -> dict[str, tuple[str, ...]]:
        shifts = dict.fromkeys(each for line in self.table for each in line)
        return super().names() | {"shifts": tuple(s for s in shifts if s not in (OFF, FREE))}

    def with_shift_renamed(self, old: str, new: str) -> Self:
        if old not in self.names()["shifts"]:
            return self
        table = [[new if each == old else each for each in line] for line in self.table]
        renamed = self.model_copy(update={"lines": "\n".join(map(", ".join, table))})
        if new in (OFF, FREE) or renamed.table != table or len(renamed.lines) > MAX_LENGTH:
            raise ValueError(_("A repeating pattern uses this shift, and cannot hold that name."))
        return renamed


def _can_work(grid: Grid, person: Person, day: int, shift: str) -> bool:
    """Whether the shift runs that day, and does not run on into the person's leave."""
    if not grid.runs(day, shift):
        return False
    morning = grid.span(day + 1, DAY_OFF_BEGINS, DAY_OFF_BEGINS)[0]
    return day + 1 not in grid.leave[person.id] or grid.usual_stint(day, shift).end <= morning
