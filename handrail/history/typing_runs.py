"""Noting which versions are one spell of typing, so that the history shows them as one entry.

A box is saved at each pause in typing, and each save is a version of its own.
"""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from handrail.history.events import Event
from handrail.history.models import Document, Origin, StoredEvent

MAX_PAUSE = timedelta(minutes=10)


def note(
    document: Document, rows: Sequence[StoredEvent], read: Callable[[StoredEvent], Event[Any]]
) -> None:
    """Join a new version to the one before it, if it carries on the same typing."""
    version = rows[0].version
    before = list(document.events.filter(version=version - 1)[:2])
    if not (len(rows) == len(before) == 1 and _same_sitting(before[0], rows[0])):
        return
    if not read(rows[0]).continues(read(before[0])):
        return
    if not document.typing_runs.filter(last=version - 1).update(last=version):
        document.typing_runs.create(first=version - 1, last=version)


def _same_sitting(earlier: StoredEvent, later: StoredEvent) -> bool:
    return (
        earlier.origin == later.origin == Origin.PAGE
        and earlier.author_id == later.author_id
        and later.at - earlier.at <= MAX_PAUSE
    )
