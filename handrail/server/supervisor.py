"""Keeping the web processes and the workers running, and ending them together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import NoReturn, Self

from django import db

from handrail.actions.sweep import sweep
from handrail.jobs.background import enqueue_due
from handrail.server import health, retention, spares

logger = logging.getLogger(__name__)

DUE_EVERY_SECONDS = 5
FIRST_PRUNING_SECONDS = 10 * 60
PRUNE_EVERY_SECONDS = 24 * 60 * 60

GRACE_SECONDS = 3
SETTLED_SECONDS = 5
MAX_PAUSE_SECONDS = 30


def _note_alive() -> None:
    """For a restore on another machine, which cannot see this data folder's lock."""
    if db.connection.vendor == "postgresql":
        health.note_alive(os.getpid(), health.NO_QUEUE)


class Child:
    """One process, started again whenever it ends."""

    def __init__(self, *arguments: str, descriptors: tuple[int, ...] = ()) -> None:
        self.arguments = arguments
        self.descriptors = descriptors
        self.pause = 0.5
        self.retiring = False
        self._start()

    def _start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            # -P: a folder named `config` in the working directory must not shadow ours.
            [sys.executable, "-P", "-m", "handrail.server.child", *self.arguments],
            stdin=subprocess.PIPE,
            # Celery says goodbye there, which would spoil the one value that --json promises.
            stdout=subprocess.DEVNULL,
            pass_fds=self.descriptors,
            # Ctrl-C then reaches only the supervisor, which ends the children in good order.
            # Not setsid: Linux shares a processor equally among those, whatever their `nice`.
            process_group=0,
        )

    def revive(self) -> None:
        """Start it again if it has ended; less and less often if it keeps ending at once."""
        age = time.monotonic() - self.started
        if self.process.poll() is None or age < self.pause:
            return
        name, code = " ".join(self.arguments), self.process.returncode
        logger.warning("The process '%s' ended with status %s and is started again", name, code)
        self.pause = 0.5 if age > SETTLED_SECONDS else min(2 * self.pause, MAX_PAUSE_SECONDS)
        self.reap(0)
        self._start()

    def retire(self) -> None:
        """A worker first finishes its job, however long that takes."""
        self.retiring = True
        self.process.terminate()

    def reap(self, patience: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        # The whole group, in case a task started a program of its own.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        health.forget(self.process.pid)


def _are_working(workers: Iterable[Child]) -> bool:
    return all(health.is_working(child.process.pid) for child in workers)


class Supervisor:
    """Inside its `with` block, children are kept alive and jobs are swept. After it, none is left.

    Both happen in threads of their own, so that neither waits for the other, or for demo data.
    """

    def __init__(self, spare_limit: int = 0) -> None:
        self._children: list[Child] = []
        self._spares: list[Child] = []
        self._policy = spares.Policy(spare_limit)
        self._changing_spares = threading.Lock()
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        _note_alive()
        self._watcher.start()
        threading.Thread(target=self._sweep, daemon=True).start()
        threading.Thread(target=self._prune, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        self._watcher.join()
        with self._changing_spares:
            children = [*self._children, *self._spares]
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in children:
            child.reap(max(0, deadline - time.monotonic()))
        health.forget(os.getpid())

    def start_worker(self, queue: str) -> None:
        self._children.append(Child("worker", queue))

    def start_web(self, listener: socket.socket) -> None:
        """The socket stays open here, so requests queue while a web process is restarted."""
        descriptor = listener.fileno()
        self._children.append(Child("web", str(descriptor), descriptors=(descriptor,)))

    def workers_ready(self) -> bool:
        workers = [child for child in self._children if child.arguments[0] == "worker"]
        return _are_working(workers)

    def wait(self) -> NoReturn:
        while True:
            time.sleep(60)

    def _watch(self) -> None:
        while not self._stopping.wait(0.2):
            for child in self._children:
                try:
                    child.revive()
                except OSError as error:
                    logger.error("A process could not be started: %s", error)

    def _prune(self) -> None:
        seconds = FIRST_PRUNING_SECONDS
        while not self._stopping.wait(seconds):
            try:
                retention.prune()
                seconds = PRUNE_EVERY_SECONDS
            except Exception:
                logger.exception("Pruning failed, and is tried again later")
                seconds = FIRST_PRUNING_SECONDS
            db.connection.close()

    def _adjust_spares(self) -> None:
        with self._changing_spares:
            if self._stopping.is_set() or not self._policy.limit:
                return
            for ended in [each for each in self._spares if each.process.poll() is not None]:
                if not ended.retiring:
                    logger.warning("A spare worker ended with status %s", ended.process.returncode)
                self._spares.remove(ended)
                ended.reap(0)
            staying = {each.arguments[1]: each for each in self._spares if not each.retiring}
            if not _are_working(staying.values()):
                return
            demand, now = spares.Demand.now(), time.monotonic()
            kinds = [each.arguments[1] for each in self._spares]
            if kind := self._policy.to_start(demand, kinds, now):
                self._spares.append(Child("worker", kind))
            elif kind := self._policy.to_retire(demand, list(staying), now):
                staying[kind].retire()

    def _sweep(self) -> None:
        unavailable = started = False
        seconds = count()
        while not self._stopping.wait(1):
            try:
                _note_alive()
                sweep()
                if started := started or self.workers_ready():
                    health.flag_unserved_jobs()
                    self._adjust_spares()
                if next(seconds) % DUE_EVERY_SECONDS == 0:
                    enqueue_due()
                unavailable = False
            except db.Error as error:
                if not unavailable:
                    logger.warning("The database is unavailable, and jobs wait for it: %s", error)
                unavailable = True
                db.connection.close()
            except Exception:
                logger.exception("The sweep failed")
