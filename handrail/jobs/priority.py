"""Running a search at a lower priority than the rest of its worker.

On Linux `nice` belongs to a thread, and to the threads and processes that it starts. So a worker
still claims and lands its jobs at the usual priority, and holds no lock while it is starved.
Elsewhere the whole process gives way.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

_thread: ThreadPoolExecutor | None = None


def start(nice: int) -> None:
    global _thread
    _thread = ThreadPoolExecutor(1, "low-priority", os.nice, (nice,))


def run_low(function: Callable[[], T]) -> T:
    """In a process that has not called `start`, this is a plain call."""
    if _thread is None:
        return function()
    try:
        return _thread.submit(function).result()
    finally:
        _thread.submit(lambda: connection.close())
