"""Changing many rows without keeping other writers waiting."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, TypeVar

from django.db.models import Expression, Model, QuerySet, Value

M = TypeVar("M", bound=Model)

MAX_ROWS = 100
MAX_CHARACTERS = 500_000
REST_FACTOR = 3


@contextmanager
def resting_after() -> Iterator[None]:
    """SQLite's writers poll for the lock, so they get it only if it is free most of the time."""
    started = time.monotonic()
    yield
    time.sleep(REST_FACTOR * (time.monotonic() - started))


def batches(rows: QuerySet[M], size: Expression | None = None) -> Iterator[QuerySet[M]]:
    """The rows, a few at a time and with a rest between. `size` is how much text a row holds.

    Finding them takes no lock. Each batch has the filter again, in case a row has changed since.
    """
    sized = rows.annotate(row_size=size or Value(0)).order_by("pk").values_list("pk", "row_size")
    found: list[tuple[Any, int]] = list(sized[:MAX_ROWS])
    while found:
        totals = accumulate(length for _, length in found)
        fitting = max(1, sum(total <= MAX_CHARACTERS for total in totals))
        keys = [key for key, _ in found[:fitting]]
        with resting_after():
            yield rows.filter(pk__in=keys)
        found = found[fitting:] or list(sized.filter(pk__gt=keys[-1])[:MAX_ROWS])


def delete_in_batches(rows: QuerySet[M], size: Expression | None = None) -> int:
    label = rows.model._meta.label
    return sum(batch.only("pk").delete()[1].get(label, 0) for batch in batches(rows, size))
