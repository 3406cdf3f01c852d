"""Request counters. Each web process counts in memory and adds its counts to the database.

So whichever process is scraped answers for the whole site. prometheus_client's multiprocess mode
adds up the files of one folder: with two machines' folders it reported 200 and 100 of 300 requests.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django import db
from django.db import transaction
from django.db.models import F

from handrail.server.models import Tally

BOUNDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, math.inf)
SAVE_SECONDS = 10


class Key(NamedTuple):
    route: str
    status: int
    bound: str


_unsaved: dict[Key, tuple[int, float]] = {}
_lock = threading.Lock()


def count(route: str, status: int, seconds: float) -> None:
    bound = next(each for each in BOUNDS if seconds <= each)
    _add(Key(route, status, str(bound)), 1, seconds)


def save() -> None:
    """Move this process's counts to the database. If that fails, they wait for the next time."""
    with _lock:
        taken = dict(_unsaved)
        _unsaved.clear()
    try:
        if taken:
            _write(taken)
    except db.Error:
        for key, amounts in taken.items():
            _add(key, *amounts)
        raise


@contextmanager
def saved_regularly() -> Iterator[None]:
    stopping = threading.Event()

    def keep_saving() -> None:
        last = False
        while not last:
            last = stopping.wait(SAVE_SECONDS)
            with suppress(db.Error):
                save()
            db.connection.close()

    thread = threading.Thread(target=keep_saving, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(1)


def _add(key: Key, requests: int, seconds: float) -> None:
    with _lock:
        before = _unsaved.get(key, (0, 0.0))
        _unsaved[key] = before[0] + requests, before[1] + seconds


@transaction.atomic
def _write(counts: dict[Key, tuple[int, float]]) -> None:
    # In one order everywhere, so that two processes cannot deadlock.
    for key, (requests, seconds) in sorted(counts.items()):
        row = Tally.objects.filter(**key._asdict())
        more = {"requests": F("requests") + requests, "seconds": F("seconds") + seconds}
        if not row.update(**more):
            Tally.objects.get_or_create(**key._asdict())
            row.update(**more)
