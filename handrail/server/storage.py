"""Making the data folder and the database ready for use."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import TextIO

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from handrail.server import site_key

_ADVISORY_LOCK = int.from_bytes(b"handrail")
_IN_USE = "serve.lock"


def prepare() -> None:
    """Create whatever is missing, and apply new migrations."""
    with exclusively():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        site_key.agree()


def make_folder() -> None:
    _open_lock().close()


@contextmanager
def exclusively() -> Iterator[None]:
    """Wait for any other process that is setting this installation up, on any machine."""
    with _open_lock() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with _advisory_lock() if connection.vendor == "postgresql" else nullcontext():
            yield


@contextmanager
def in_use() -> Iterator[None]:
    """Held by each `serve` for as long as it runs. It first waits for a restore to end."""
    with _open_lock(_IN_USE) as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


@contextmanager
def kept_unused() -> Iterator[bool]:
    """Keep `serve` from starting on this data folder. False if one is running already."""
    with _open_lock(_IN_USE) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True


def _open_lock(name: str = "setup.lock") -> TextIO:
    folder = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock: TextIO = (folder / name).open("w")
    except OSError as error:
        raise CommandError(
            f"The data folder {folder} cannot be written ({error.strerror}): "
            "set HANDRAIL_DATA to a folder that can."
        ) from None
    return lock


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Held by a transaction on a connection of its own: behind a pooler there is no session.

    Those who wait hold no transaction open, or they could use up the pooler's connections.
    """
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        while True:
            cursor.execute("BEGIN")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
            if cursor.fetchone()[0]:
                break
            cursor.execute("ROLLBACK")
            time.sleep(0.2)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
