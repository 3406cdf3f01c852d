"""Running a search at a lower priority than the rest of its worker.

On Linux `nice` belongs to a thread, and to the threads and processes that it starts. So a worker
still claims and lands its jobs at the usual priority, and holds no lock while it is starved.
Elsewhere the whole process gives way.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

LOWEST = 19

_thread: ThreadPoolExecutor | None = None


def start(nice: int) -> None:
    global _thread
    _thread = ThreadPoolExecutor(1, "low-priority", _lower, (nice,))


def _lower(nice: int) -> None:
    """At the lowest, Linux can also hand the core at once to any other thread that wakes."""
    if os.nice(nice) == LOWEST and sys.platform == "linux":
        with suppress(OSError):  # Some sandboxes have only the one policy.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def run_low(function: Callable[[], T]) -> T:
    """In a process that has not called `start`, this is a plain call."""
    if _thread is None:
        return function()
    try:
        return _thread.submit(function).result()
    finally:
        _thread.submit(lambda: connection.close())
