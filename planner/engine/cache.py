"""The results that a worker keeps from one search to the next."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Generic, TypeVar

from planner.engine.answers import Schedule, Verdict
from planner.engine.catalogue import Catalogue
from planner.engine.plan import Goal, Plan

K = TypeVar("K")
V = TypeVar("V")


class LruCache(Generic[K, V]):
    """A mapping that forgets what was used longest ago."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: OrderedDict[K, V] = OrderedDict()

    def __iter__(self) -> Iterator[K]:
        return reversed(self._items)

    def get(self, key: K) -> V | None:
        if (value := self._items.pop(key, None)) is not None:
            self._items[key] = value
        return value

    def put(self, key: K, value: V) -> V:
        self._items[key] = value
        if len(self._items) > self._size:
            self._items.popitem(last=False)
        return value


class SearchCache:
    """The verdicts of earlier searches. Reusing them saves time, and changes no status."""

    def __init__(self) -> None:
        self._start(None)

    def use(self, catalogue: Catalogue) -> None:
        if catalogue is not self._catalogue:
            self._start(catalogue)

    def verdicts(self, plan: Plan) -> dict[Goal, Verdict]:
        """The verdicts that are known for the plan. The caller adds to them."""
        known = self.plans.get(plan)
        return self.plans.put(plan, {}) if known is None else known

    def _start(self, catalogue: Catalogue | None) -> None:
        self._catalogue = catalogue
        self.plans = LruCache[Plan, dict[Goal, Verdict]](64)
        self.explained = LruCache[tuple[Plan, Goal], Verdict](5_000)
        """Open verdicts, with what they assume."""
        self.schedules = LruCache[Goal, Schedule](5_000)
        """The last schedule that met each goal, in any plan."""
