"""Giving a document a past. Making a year's calls one by one would take minutes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from handrail.accounts.models import User
from handrail.actions import Event, Reply, Status, workbench_named
from handrail.history.models import CallRecord, Document, StoredEvent

YEAR = timedelta(days=364)
APPEND_EVERY = 50


def someone(role: str) -> User:
    user = User.objects.create(username=f"{role}-{uuid4().hex[:8]}", password="!")
    user.groups.add(Group.objects.get_or_create(name=role)[0])
    return user


def moments(how_many: int, span: timedelta) -> Iterator[datetime]:
    """Evenly spaced, so that `how_many` of them end an hour ago."""
    first = timezone.now() - span - timedelta(hours=1)
    return (first + span * n / how_many for n in count(1))


class Past:
    """Calls and their events, stamped when they would have been made. Get one from `past_of`."""

    def __init__(self, document: Document) -> None:
        document.refresh_from_db()
        self.document, self.version = document, document.version
        self.stream = workbench_named(document.workbench).stream
        self.state = self.stream.state_of(document)
        self._steps: list[list[StoredEvent]] = []
        self._calls: list[CallRecord] = []

    def call(self, user: User, tool: str, at: datetime, *events: Event[Any]) -> None:
        """With no events it is a read."""
        self.version += bool(events)
        facts = {"document": self.document, "origin": "page"}
        reply = Reply(status=Status.OK, text=f"The reply to {tool}.", version=self.version)
        outcome = {"status": reply.status, "http_status": 200, "reply": reply.stored()}
        asked = {"action": tool, "arguments": "{}", "key": uuid4().hex, "language": "en"}
        self._calls.append(CallRecord(user=user, created_at=at, **facts, **asked, **outcome))
        if not events:
            return
        facts |= {"version": self.version, "author": user, "at": at}
        rows = [
            StoredEvent(
                position=position,
                kind=event.kind,
                schema_version=event.schema_version,
                payload=event.model_dump_json(),
                **facts,
            )
            for position, event in enumerate(events)
        ]
        for row in rows:
            self.stream.apply(row, self.state)
        self._steps.append(rows)
        if self.version % APPEND_EVERY == 0:  # So that the stream takes its snapshots.
            self.store()

    def store(self) -> None:
        if self._steps:
            *earlier, last = self._steps
            StoredEvent.objects.bulk_create(row for rows in earlier for row in rows)
            self.stream.append(self.document, last, self.state)
        CallRecord.objects.bulk_create(self._calls)
        self._steps, self._calls = [], []


@contextmanager
def past_of(document: Document, span: timedelta) -> Iterator[Past]:
    """The document and its calls so far are moved back to before the span."""
    began = timezone.now() - span - timedelta(days=1)
    with transaction.atomic():
        Document.objects.filter(pk=document.pk).update(created_at=began)
        document.calls.update(created_at=began)
        yield (past := Past(document))
        past.store()
        document.calls.update(updated_at=F("created_at"))
