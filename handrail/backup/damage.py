"""Restoring over a SQLite file that can no longer be read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection
from django.utils import timezone

_SUFFIXES = ("", "-wal", "-shm")


def damaged_file() -> Path | None:
    if connection.vendor != "sqlite":
        return None
    path = Path(connection.settings_dict["NAME"])
    return path if path.is_file() and not is_sound(path) else None


def is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as database:
            database.text_factory = bytes
            return bool(database.execute("PRAGMA integrity_check(1)").fetchone() == (b"ok",))
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname == "SQLITE_BUSY"
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        return False


@contextmanager
def set_aside(path: Path) -> Iterator[Path]:
    """Rename it, since it may hold work newer than the backup. If the block fails, put it back."""
    kept = path.with_name(f"damaged-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3")
    _move(path, kept)
    try:
        yield kept
    except BaseException:
        _move(kept, path)
        raise


def _move(source: Path, target: Path) -> None:
    connection.close()
    for suffix in _SUFFIXES:
        old, new = Path(f"{source}{suffix}"), Path(f"{target}{suffix}")
        if old.exists():
            old.replace(new)
        else:
            new.unlink(missing_ok=True)
