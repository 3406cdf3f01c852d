"""Choosing the search method, and how many threads run it, by the problem's size and shape."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import TYPE_CHECKING

from rota.engine.problem import Problem
from rota.engine.search.formulation import Formulation
from rota.engine.search.incumbent import SearchThread
from rota.engine.search.instance import Instance
from rota.engine.search.mip import cheapest, fewest_changes
from rota.engine.search.model_cache import ModelCache
from rota.engine.search.neighbourhoods import first_by_highs, improve_by_highs
from rota.engine.search.warm_start import cheapest_near_draft

if TYPE_CHECKING:
    from rota.engine.search.by_person import ByPerson

SMALL_DAYS, SMALL_CELLS = 8, 700
SMALL_CELLS_WITH_ROLES = 1500
HEAD_START = 0.3
POLL_SECONDS = 0.1


def _small(problem: Problem) -> bool:
    """A week or so for a small team, which one model solves quickly."""
    cells = len(problem.people) * problem.period.days * len(problem.shifts)
    if cells * len(problem.all_roles) > SMALL_CELLS_WITH_ROLES:
        return False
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
    from rota.engine.search.by_person import compile_kernels

    compile_kernels()


def searches_for(instance: Instance, *, warm: bool = False) -> list[Callable[[SearchThread], None]]:
    if (baseline := instance.problem.baseline) and baseline.stay_close:
        return [partial(fewest_changes, instance=instance)]
    if _small(instance.problem) and warm:
        return [partial(cheapest_near_draft, instance=instance)]
    if _small(instance.problem):
        return [lambda thread: cheapest(thread, instance, Formulation(instance).matrix())]
    models = ModelCache(instance)
    searches = [_proving_search] if models.huge else [_proving_search, _improving_search]
    return [partial(work, models=models) for work in searches]


def _proving_search(thread: SearchThread, models: ModelCache) -> None:
    """This thread finds rosters too, but its main job is the proof."""
    if search := _by_person(thread, models):
        if search.prove_optimal():
            return
    else:
        first_by_highs(thread, models)
    thread.stop_sharing()
    cheapest(thread, models.instance, models.matrix())


def _improving_search(thread: SearchThread, models: ModelCache) -> None:
    if models.tiny:
        # The first thread is mostly done within this, and sooner if it has Python to itself.
        thread.spend(HEAD_START)
        thread.synchronise(lag=0)
    if search := _by_person(thread, models):
        search.improve()
    first_by_highs(thread, models)
    improve_by_highs(thread, models)


def _by_person(thread: SearchThread, models: ModelCache) -> "ByPerson | None":
    from rota.engine.search.by_person import ByPerson

    if not models.by_person:
        return None
    search = ByPerson(thread, models, models.decomposition())
    return search if search.begin() else None
