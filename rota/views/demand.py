"""Demand against cover through each day, as small step charts."""

from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext as _

from rota.engine.entities import Roster
from rota.engine.grid import Grid
from rota.engine.problem import Problem
from rota.engine.staffing import Curve, Step, clock_minute, curves
from rota.replies.staffing import group_name

LEFT, RIGHT, TOP, BOTTOM = 16, 152, 6, 70
"""The plot's edges, in a picture of 160 by 84."""


@dataclass(frozen=True)
class Chart:
    day: str
    cover: str
    need: str
    gaps: str
    """These three are SVG paths."""
    hours: list[tuple[int, str]]
    most: int
    description: str


def charts(
    problem: Problem, roster: Roster, grid: Grid, days: range
) -> list[tuple[str, list[Chart]]]:
    """For each group that is counted. Its days share both scales, so that they can be compared."""
    shown = (each for each in curves(problem, roster, grid) if each.day in days)
    found = []
    for group, own in groupby(shown, key=lambda each: each.group):
        plot = _Plot(grid, list(own))
        found.append((group_name(group), [plot.chart(each) for each in plot.curves]))
    return found


class _Plot:
    def __init__(self, grid: Grid, curves: list[Curve]) -> None:
        self.grid, self.curves = grid, curves
        self.first = min(self._clock(each, each.steps[0].start) for each in curves) // 60 * 60
        self.last = max(self.first + 60, *(self._clock(e, e.steps[-1].end) for e in curves))
        self.most = max(1, *(max(s.on, s.needed) for each in curves for s in each.steps))

    def _clock(self, curve: Curve, moment: int) -> int:
        return clock_minute(self.grid, curve.day, moment)

    def _x(self, minute: int) -> int:
        return LEFT + round((RIGHT - LEFT) * (minute - self.first) / (self.last - self.first))

    def _y(self, people: int) -> int:
        return BOTTOM - round((BOTTOM - TOP) * people / self.most)

    def chart(self, curve: Curve) -> Chart:
        start = self._x(self._clock(curve, curve.steps[0].start))
        left, cover, need, gaps = start, "", "", ""
        for step in curve.steps:
            right, on, needed = self._x(self._clock(curve, step.end)), *map(self._y, step[2:])
            cover, need = f"{cover}V{on}H{right}", f"{need}V{needed}H{right}"
            if step.on < step.needed:
                gaps += f"M{left} {on}V{needed}H{right}V{on}Z"
            left = right
        every = 60 * (1 + (self.last - self.first) // 300)
        return Chart(
            day=self.grid.period.day_name(curve.day),
            cover=f"M{start} {BOTTOM}{cover}V{BOTTOM}Z",
            need=f"M{start} {BOTTOM}{need}V{BOTTOM}",
            gaps=gaps,
            hours=[
                (self._x(at), f"{at // 60 % 24}") for at in range(self.first, self.last + 1, every)
            ],
            most=self.most,
            description=" ".join(self._described(step) for step in curve.steps if step.needed),
        )

    def _described(self, step: Step) -> str:
        times = "–".join(f"{self.grid.local(moment):%H:%M}" for moment in step[:2])
        text = _("%(times)s: %(on)s on, of %(needed)s needed.")
        return text % {"times": times, "on": step.on, "needed": step.needed}
