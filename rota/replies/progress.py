"""Telling the page how a solve is going: the best roster so far, its cost and the bound."""

import time

from django.utils.translation import gettext as _

from handrail.actions import Running
from rota.engine.entities import Roster
from rota.engine.problem import Problem
from rota.engine.results import Improvement, Result
from rota.engine.wording import number
from rota.state import Trace

MAX_POINTS = 200
TICK_SECONDS = 0.4


class Reporter:
    def __init__(
        self, job: Running, problem: Problem, seconds: float, *, on_grid: bool = True
    ) -> None:
        """`on_grid` is whether the page's grid shows these dates, and so can show the rosters."""
        self._on_grid = on_grid
        self._job, self._problem, self._seconds = job, problem, seconds
        self._began = self._told = time.monotonic()
        self._trace: Trace = ()
        self._best: Roster | None = None
        self._sketched: tuple[Roster | None, object] = (None, None)

    def improved(self, found: Improvement) -> None:
        kept = self._trace[::2] if len(self._trace) >= MAX_POINTS else self._trace
        self._trace = (*kept, (self._elapsed(), found.objective, found.bound))
        self._best = found.roster or self._best
        self._tell()

    def cancelled(self) -> bool:
        """The solver asks often, so this also keeps the clock on the page moving."""
        if time.monotonic() - self._told > TICK_SECONDS:
            self._tell()
        return self._job.cancelled()

    def ended(self, result: Result) -> Trace:
        if result.objective is None:
            return ()
        return (*self._trace, (self._elapsed(), result.objective, result.bound))

    def _elapsed(self) -> float:
        return round(time.monotonic() - self._began, 2)

    def _tell(self) -> None:
        self._told = time.monotonic()
        best, bound = self._trace[-1][1:] if self._trace else (None, None)
        text = (
            _("Looking for a first roster")
            if best is None
            else _("Best so far: %(best)s") % {"best": number(best)}
        )
        if bound is not None:
            text = _("%(text)s. None can have fewer than %(bound)s penalty points.") % {
                "text": text,
                "bound": number(bound),
            }
        if self._on_grid and self._sketched[0] is not self._best:
            self._sketched = (self._best, _sketch(self._problem, self._best or ()))
        trace = [*self._trace, (self._elapsed(), best, bound)]
        fraction = min(1, self._elapsed() / self._seconds)
        self._job.report(text, fraction, trace=trace, sketch=self._sketched[1])


def _sketch(problem: Problem, roster: Roster) -> object:
    """A roster in few bytes, as static/rota/filling.js reads it."""
    numbers = {shift.id: str(at) for at, shift in enumerate(problem.shifts)}
    rows = {person.id: [""] * problem.period.days for person in problem.people}
    for each in roster:
        row = rows[each.person]
        row[each.day] += ("+" if row[each.day] else "") + numbers[each.shift]
    return {"shifts": list(numbers), "rows": {who: ",".join(row) for who, row in rows.items()}}
