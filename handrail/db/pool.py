"""A web process's pool of database connections. Each serves one request at a time.

Django ties a connection to a thread, and under ASGI gives each request a new thread, so each would
open a connection of its own. Django's pool is for PostgreSQL only. With its stock ASGI handler in
place of this module and server/handler.py, a simple call took 1.5 times the CPU time on PostgreSQL
with psycopg's pool (18 ms against 12), and 1.8 times on SQLite (19 ms against 11).
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import LifoQueue
from typing import TypeVar
from weakref import WeakValueDictionary

import anyio
from django.db import DEFAULT_DB_ALIAS, close_old_connections, connections
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")

CONNECTIONS = 4
THREADS = 500
"""Most of these can only be waiting, for a connection or for a job."""

_threads = anyio.CapacityLimiter(THREADS)
_here = threading.local()
_free: LifoQueue[BaseDatabaseWrapper | None] = LifoQueue()
for _ in range(CONNECTIONS):
    _free.put(None)  # Made when it is first needed.
_reserved_thread = anyio.CapacityLimiter(1)
_reserved: LifoQueue[BaseDatabaseWrapper | None] = LifoQueue()
_reserved.put(None)
_turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()


async def in_thread(function: Callable[..., T], *args: object, turn: str = "") -> T:
    """Run ORM code for the event loop. Calls with the same `turn` hold one connection at most."""
    lock = _turns.setdefault(turn, threading.Lock()) if turn else None

    def run() -> T:
        with borrowed(turn=lock):
            return function(*args)

    return await anyio.to_thread.run_sync(run, limiter=_threads)


async def in_reserve(function: Callable[..., T], *args: object) -> T:
    """As `in_thread`, with a thread and a connection that nothing else is lent."""

    def run() -> T:
        with borrowed(_reserved):
            return function(*args)

    return await anyio.to_thread.run_sync(run, limiter=_reserved_thread)


@contextmanager
def borrowed(
    source: LifoQueue[BaseDatabaseWrapper | None] = _free, turn: "threading.Lock | None" = None
) -> Iterator[None]:
    """Wait for a connection, and make it this thread's."""
    _here.source, _here.turn = source, turn
    _take()
    try:
        yield
    finally:
        _give_back()


def sleep(seconds: float) -> None:
    with released():
        time.sleep(seconds)


@contextmanager
def released() -> Iterator[None]:
    """Let another request have this thread's connection meanwhile."""
    held = getattr(_here, "held", None)
    if held is None or held.in_atomic_block or held.execute_wrappers:
        yield
        return
    _give_back()
    try:
        yield
    finally:
        _take()


def _take() -> None:
    if _here.turn:
        _here.turn.acquire()
    held = _here.source.get()
    if held is None:
        held = connections.create_connection(DEFAULT_DB_ALIAS)
        held.inc_thread_sharing()
    connections[DEFAULT_DB_ALIAS] = _here.held = held


def _give_back() -> None:
    try:
        close_old_connections()  # Drops a broken one, and has the next borrower check a good one.
    finally:
        del connections[DEFAULT_DB_ALIAS]
        _here.source.put(_here.held)
        _here.held = None
        if _here.turn:
            _here.turn.release()
