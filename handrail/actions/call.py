"""What an action is given: a member's view of the document, and the ways to change it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields

from handrail.actions.action import Action
from handrail.actions.workbench import Viewer
from handrail.approvals.card import Card
from handrail.history.events import Event, S, Undone
from handrail.history.models import CallRecord, StoredEvent
from handrail.history.timeline import History
from handrail.jobs.task import A, JobNeeded, Q, Task


@dataclass(kw_only=True)
class Call(Viewer[S]):
    """One run of an action. It is run again from the top after each job and after an approval."""

    action: Action
    log: CallRecord
    events: list[StoredEvent] = field(default_factory=list)
    card: Card | None = None
    jobs_used: set[int] = field(default_factory=set)

    @classmethod
    def by(cls, viewer: Viewer[S], action: Action, log: CallRecord) -> Call[S]:
        seen = {each.name: getattr(viewer, each.name) for each in fields(Viewer)}
        return cls(**seen, action=action, log=log)

    def record(self, *events: Event[S]) -> None:
        """Apply events to `self.state`. They are stored, as one version, if the action succeeds."""
        for event in events:
            # Applying the stored form, not the object, keeps the cache equal to a later fold.
            self.workbench.stream.apply(self._stage(event), self.state)

    def undo_to(self, version: int) -> None:
        """Make `self.state` what it was at `version`. It must be the call's only event."""
        self._stage(Undone(to=version))
        self.state = self.workbench.stream.fold(self.document, version)

    def confirm(self, title: str, changes: Iterable[str]) -> None:
        """Hold all that this call does until the person approves a card that lists `changes`."""
        if not self.action.approval:
            raise TypeError(f"Declare {self.action.name} with approval=True.")
        self.card = Card(title=title, changes=list(changes))

    def compute(self, task: Task[Q, A], question: Q) -> A:
        """The result of `task`, found by a worker.

        The first time, this ends the run and queues a job. When the job is done the action runs
        again on the document as it is then, and gets the result only if it asks the same question.
        """
        job = self._finished(task, question, self.log.pk or 0)
        if job is None:
            raise JobNeeded(task, question)
        self.jobs_used.add(job.pk)
        return task.result.model_validate_json(job.result)

    def sentences(self) -> list[str]:
        """What the call has recorded so far. For an undo, each change that it would reverse."""
        events = [self.workbench.stream.read(row) for row in self.events]
        if events and isinstance(events[0], Undone):
            return History(self.workbench.stream, self.document).preview(events[0].to)
        return [event.describe() for event in events]

    def _stage(self, event: Event[S]) -> StoredEvent:
        if not self.action.writes:
            raise TypeError(f"Declare {self.action.name} with writes=True.")
        if self.events and Undone.kind in (event.kind, self.events[0].kind):
            raise TypeError("An undo must be its call's only event.")
        row = StoredEvent(
            document=self.document,
            version=self.document.version + 1,
            position=len(self.events),
            kind=event.kind,
            schema_version=event.schema_version,
            payload=event.model_dump_json(),
            author=self.user,
            origin=self.log.origin,
            at=self.now,
        )
        self.events.append(row)
        self.reconsider()
        return row
