"""A web process's one thread that reads changes for all of its streams.

It asks the database many times a second, by one indexed query. LISTEN and Redis would each serve
only some set-ups: neither is there by default, and PgBouncer in transaction mode has no LISTEN.
"""

import logging
import threading
import time
from collections import deque

from django import db

from handrail.db.outages import is_outage
from handrail.server.streams.audience import END, Audience, Listener

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.02


class Hub:
    def __init__(self) -> None:
        self._arrivals: deque[Listener] = deque()
        self._departures: deque[Listener] = deque()
        self._wanted = threading.Event()
        self._thread: threading.Thread | None = None

    def join(self, listener: Listener) -> None:
        self._arrivals.append(listener)
        self._wanted.set()
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="changes", daemon=True)
            self._thread.start()

    def leave(self, listener: Listener) -> None:
        self._departures.append(listener)

    def _run(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            self._serve_until_empty()
            db.connection.close()

    def _serve_until_empty(self) -> None:
        """After a fault every stream ends. Its browser opens another, and then catches up."""
        audience, arrivals = None, []
        try:
            audience = Audience(time.monotonic())
            while audience or self._arrivals:
                # Departures are taken first, so that none is taken before its own arrival.
                departures, arrivals = _drained(self._departures), _drained(self._arrivals)
                if arrivals:
                    audience.admit(arrivals)
                for listener in departures:
                    audience.remove(listener)
                audience.attend(time.monotonic())
                time.sleep(TICK_SECONDS)
        except Exception as error:
            if not is_outage(error):
                logger.exception("Changes could not be passed on")
            for listener in (*(audience or ()), *arrivals, *_drained(self._arrivals)):
                listener.tell(END)


def _drained(queue: deque[Listener]) -> list[Listener]:
    return [queue.popleft() for _ in range(len(queue))]


hub = Hub()
