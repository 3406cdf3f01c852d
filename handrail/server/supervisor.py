"""Keeping the web processes and the workers running, and ending them together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count
from typing import NoReturn, Self

from django import db

from handrail.actions.sweep import sweep
from handrail.jobs.background import enqueue_due
from handrail.server import health, retention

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

    def reap(self, patience: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        # The whole group, in case a task started a program of its own.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        health.forget(self.process.pid)


class Supervisor:
    """Inside its `with` block, children are kept alive and jobs are swept. After it, none is left.

    Both happen in threads of their own, so that neither waits for the other, or for demo data.
    """

    def __init__(self) -> None:
        self._children: list[Child] = []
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
        for child in self._children:
            child.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self._children:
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
        return all(health.is_working(child.process.pid) for child in workers)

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

    def _sweep(self) -> None:
        unavailable = False
        seconds = count()
        while not self._stopping.wait(1):
            try:
                _note_alive()
                sweep()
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
