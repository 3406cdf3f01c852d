"""Choosing a way by the problem's size and shape."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import TYPE_CHECKING

from rota.engine.problem import Problem
from rota.engine.search.formulation import Formulation
from rota.engine.search.incumbent import Lane
from rota.engine.search.instance import Statement
from rota.engine.search.mip import cheapest, fewest_changes
from rota.engine.search.model_cache import Shared
from rota.engine.search.neighbourhoods import first_by_highs, improve_by_highs

if TYPE_CHECKING:
    from rota.engine.search.by_person import ByPerson

SMALL_DAYS, SMALL_CELLS = 8, 700
HEAD_START = 0.3
POLL_SECONDS = 0.1


def _small(problem: Problem) -> bool:
    """A week or so for a small team, which one model settles."""
    cells = len(problem.people) * problem.period.days * len(problem.shifts)
    return not cells or (problem.period.days <= SMALL_DAYS and cells <= SMALL_CELLS)


def warm_up(problem: Problem | None = None, cancelled: Callable[[], bool] | None = None) -> None:
    """Load the compiled steps, if the problem needs them. The first time ever, this compiles."""
    if problem is None or not _small(problem):
        while not (wait([_loading()], POLL_SECONDS).done or (cancelled and cancelled())):
            pass
        if _loading().done():
            _loading().result()


@cache
def _loading() -> Future[None]:
    return ThreadPoolExecutor(1, "roster compiler").submit(_load_kernels)


def _load_kernels() -> None:
    from rota.engine.search.by_person import rehearse

    rehearse()


def lanes_for(statement: Statement) -> list[Callable[[Lane], None]]:
    if (baseline := statement.problem.baseline) and baseline.stay_close:
        return [partial(fewest_changes, statement=statement)]
    if _small(statement.problem):
        return [lambda lane: cheapest(lane, statement, Formulation(statement).matrix())]
    shared = Shared(statement)
    works = [_lead] if shared.vast else [_lead, _second]
    return [partial(work, shared=shared) for work in works]


def _lead(lane: Lane, shared: Shared) -> None:
    """Finds rosters too, but is the lane that proves."""
    if search := _by_person(lane, shared):
        if search.lead():
            return
    else:
        first_by_highs(lane, shared)
    lane.go_alone()
    cheapest(lane, shared.statement, shared.matrix())


def _second(lane: Lane, shared: Shared) -> None:
    if shared.tiny:
        # The first lane is mostly done within this, and sooner if it has Python to itself.
        lane.spend(HEAD_START)
        lane.look(lag=0)
    if search := _by_person(lane, shared):
        search.second()
    first_by_highs(lane, shared)
    improve_by_highs(lane, shared)


def _by_person(lane: Lane, shared: Shared) -> "ByPerson | None":
    from rota.engine.search.by_person import ByPerson

    if not shared.by_person:
        return None
    search = ByPerson(lane, shared, shared.split())
    return search if search.begin() else None
