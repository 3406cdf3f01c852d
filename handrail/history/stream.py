"""Reading and appending a document's events."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any, Generic

from django.db.models import Max

from handrail.changes import announce
from handrail.history import snapshots, typing_runs
from handrail.history.events import Event, S, Stamp, Undone
from handrail.history.models import Document, StoredEvent
from handrail.history.state_cache import StateCache

SNAPSHOT_EVERY = 50


class Stream(Generic[S]):
    """How the events of one kind of document are stored, and folded into its state."""

    def __init__(
        self,
        state_type: type[S],
        on_load: Callable[[S, int], None] = lambda state, pk: None,
        bulky: Collection[str] = (),
    ) -> None:
        self.state_type, self.on_load = state_type, on_load
        self._cache = StateCache(state_type, bulky)
        self.event_types: dict[str, type[Event[Any]]] = {Undone.kind: Undone}

    @cached_property
    def shape(self) -> str:
        """Changes with the state's fields or an event's schema version, which voids old caches."""
        versions = {kind: event.schema_version for kind, event in self.event_types.items()}
        described = json.dumps([self.state_type.model_json_schema(), versions], sort_keys=True)
        return sha256(described.encode()).hexdigest()

    def state_of(self, document: Document) -> S:
        """The current state, as a copy that the caller may change."""
        if document.cached_shape == self.shape and (state := self._cache.load(document)):
            self.on_load(state, document.pk)
            return state
        return self.fold(document, document.version)

    def fold(self, document: Document, version: int) -> S:
        """The state at `version`, from the events and the nearest snapshot before them."""
        if version < 0:
            raise ValueError(f"There is no version {version}: the first is 0.")
        usable = document.snapshots.filter(shape=self.shape).order_by("version")
        in_force: list[list[StoredEvent]] = []
        while True:
            snapshot = usable.filter(version__lte=version).last()
            start = snapshot.version if snapshot else 0
            steps, version = _in_force(document, start, version)
            in_force += steps
            if version == start:  # Otherwise an undo led back past this snapshot.
                break

        state = (
            self.state_type.model_validate_json(snapshot.state) if snapshot else self.state_type()
        )
        for step in reversed(in_force):
            for row in step:
                self.apply(row, state)
        self.on_load(state, document.pk)
        return state

    def apply(self, row: StoredEvent, state: S) -> None:
        self.read(row).apply(state, Stamp(row.version, row.author_id, row.origin, row.at))

    def read(self, row: StoredEvent) -> Event[S]:
        event_type = self.event_types[row.kind]
        if row.schema_version == event_type.schema_version:
            return event_type.model_validate_json(row.payload)
        payload = event_type.upgrade(json.loads(row.payload), row.schema_version)
        return event_type.model_validate(payload)

    def earliest_undo(self, document: Document) -> int:
        """The oldest version that an undo may return to: that of the last permanent event."""
        kinds = [kind for kind, event in self.event_types.items() if event.permanent]
        return document.events.filter(kind__in=kinds).aggregate(v=Max("version"))["v"] or 0

    def append(self, document: Document, rows: Sequence[StoredEvent], state: S) -> None:
        """Store a version, and tell the document's open pages."""
        self.store(document, rows, state)
        announce.changed(document.pk, by=rows[0].author_id)

    def store(self, document: Document, rows: Sequence[StoredEvent], state: S) -> None:
        """Store one version's events and the state that they lead to. Hold the document's lock."""
        StoredEvent.objects.bulk_create(rows)
        document.version = rows[0].version
        document.updated_at = rows[0].at
        if document.cached_shape != self.shape:
            document.cached_state = ""
        document.cached_state = self._cache.save(document, state)
        document.cached_shape = self.shape
        document.save(update_fields=["version", "updated_at", "cached_state", "cached_shape"])
        if self.event_types[rows[0].kind].typed:
            typing_runs.note(document, rows, self.read)
        if document.version % SNAPSHOT_EVERY == 0:
            document.snapshots.create(
                version=document.version, shape=self.shape, state=state.model_dump_json()
            )
            for version in snapshots.old_versions(document)[-1:]:
                snapshots.drop_if_wasteful(document, version)


def _in_force(document: Document, start: int, version: int) -> tuple[list[list[StoredEvent]], int]:
    """Walk back from `version` to `start` or beyond, following each undo.

    Returns the steps that were not undone, newest first, and the version that they build on.
    """
    steps: defaultdict[int, list[StoredEvent]] = defaultdict(list)
    for row in document.events.filter(version__gt=start, version__lte=version):
        steps[row.version].append(row)
    found = []
    while version > start:
        step = steps[version]
        if step[0].kind == Undone.kind:
            version = Undone.model_validate_json(step[0].payload).to
        else:
            found.append(step)
            version -= 1
    return found, version
