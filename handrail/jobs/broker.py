"""A Celery broker in a folder, for an installation without Redis.

Kombu's own file transport creates a message under its final name and then writes it, so a worker
can read half of one and crash. Here a message appears whole, by a rename, and belongs to the
reader that renames it away.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json


def remove_older(folder: Path, seconds: float) -> int:
    """Delete what killed processes left, and messages that no worker took. The sweep sends more."""
    removed = 0
    for path in folder.glob("*/*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - seconds:
                path.unlink()
                removed += 1
    return removed


class Channel(virtual.Channel):
    def _folder(self, queue: str) -> Path:
        client: Any = self.connection.client
        return Path(client.transport_options["folder"], queue)

    def _waiting(self, queue: str) -> list[Path]:
        return sorted(self._folder(queue).glob("*.message"))

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        folder = self._folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns():020}-{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(json.dumps(message))
            draft.replace(draft.with_suffix(".message"))
        finally:
            draft.unlink(missing_ok=True)  # A full disk leaves an empty one.

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._waiting(queue):
            try:
                claimed = path.replace(path.with_suffix(".claimed"))
            except FileNotFoundError:
                continue  # Another worker was first.
            content = claimed.read_bytes()
            claimed.unlink()
            try:
                return json.loads(content)
            except ValueError:
                continue  # Cut short by a power failure. The sweep sends another.
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._waiting(queue))

    def _purge(self, queue: str) -> int:
        waiting = self._waiting(queue)
        for path in waiting:
            path.unlink(missing_ok=True)
        return len(waiting)


class Transport(virtual.Transport):
    Channel = Channel
    polling_interval = 0.02
    driver_type = driver_name = "filesystem"
