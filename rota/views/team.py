"""The published roster that staff see. It is drawn once, and then shown to each of them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import get_language

from rota.engine.entities import Period, Person, Role, Roster, Shift
from rota.engine.problem import Problem
from rota.views.table import Table


class TeamRow(NamedTuple):
    handle: str
    name: str
    cells: str
    """As HTML."""


@dataclass(frozen=True)
class DrawnTable:
    dates: str
    long: bool
    headings: str
    """As HTML."""
    rows: tuple[TeamRow, ...]


@dataclass(frozen=True)
class TeamTable:
    """All that the table is made from, and so the key of its drawing."""

    period: Period
    days: range
    shifts: tuple[Shift, ...]
    roster: Roster
    people: tuple[Person, ...]
    roles: tuple[Role, ...]
    names: tuple[tuple[str, str], ...]

    @property
    def drawn(self) -> DrawnTable:
        return _draw(self, get_language())


@lru_cache(maxsize=128)
def _draw(of: TeamTable, language: str) -> DrawnTable:
    problem = Problem(period=of.period, shifts=of.shifts, people=of.people, roles=of.roles)
    table = Table(problem, of.roster, dict(of.names), of.days)
    rows = (
        TeamRow(row.key, row.title, render_to_string("rota/staff/cells.html", {"row": row}))
        for row in table.rows
    )
    headings = render_to_string("rota/days.html", {"table": table})
    return DrawnTable(table.dates, table.long, headings, tuple(rows))
