"""Keeping SQLite's one write lock busy only with work.

Left to itself, a writer that finds the lock taken sleeps for up to a tenth of a second, while the
lock may be free. And the thread that holds it shares Python with the process's other threads, and
so holds it several times as long. Here writers queue, and other threads give way to the one whose
turn it is. Only transactions queue: SQLite's own lock still keeps out a lone statement, and any
other program.
"""

import fcntl
import os
import sqlite3
import threading
import time
from functools import cache

POLL_SECONDS = 0.001
GIVE_WAY_SECONDS = 0.04
"""From the start of a turn. A longer write holds no reader up."""


class Turns:
    """Those of one process at one database."""

    def __init__(self, database: str) -> None:
        self._file = os.open(f"{database}-turn", os.O_RDONLY | os.O_CREAT, 0o644)
        self._queue = threading.Lock()
        self._left = threading.Event()
        self._urgent_until = 0.0

    def take(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        if not self._queue.acquire(timeout=timeout):
            raise sqlite3.OperationalError("database is locked")
        try:
            self._wait_for_other_processes(deadline)
        except BaseException:
            self._queue.release()
            raise
        self._left = threading.Event()
        self._urgent_until = time.monotonic() + GIVE_WAY_SECONDS

    def leave(self) -> None:
        self._urgent_until = 0
        self._left.set()
        fcntl.flock(self._file, fcntl.LOCK_UN)
        self._queue.release()

    def give_way(self) -> None:
        if (seconds := self._urgent_until - time.monotonic()) > 0:
            self._left.wait(seconds)

    def _wait_for_other_processes(self, deadline: float) -> None:
        while True:
            try:
                return fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise sqlite3.OperationalError("database is locked") from None
                time.sleep(POLL_SECONDS)


turns_at = cache(Turns)
