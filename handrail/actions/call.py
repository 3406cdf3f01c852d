"""What an action is given: the document as its caller sees it, and the ways to act on it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from django.db.models import Q as Where
from django.utils import timezone

from handrail.accounts.models import User
from handrail.actions import faults
from handrail.actions.reply import Message, Reply
from handrail.actions.wording import unquoted
from handrail.agents.levels import ceiling
from handrail.agents.models import Connection, Level
from handrail.approvals.card import Card
from handrail.approvals.models import Batch
from handrail.history.events import Event, S, Undone
from handrail.history.models import CallRecord, Document, Member, Origin, StoredEvent
from handrail.jobs.models import Job
from handrail.jobs.task import A, JobNeeded, Q, Task

if TYPE_CHECKING:
    from handrail.actions.action import Action, When
    from handrail.actions.workbench import Workbench

T = TypeVar("T")


@dataclass
class Viewer(Generic[S]):
    """One member's view of one document, at one moment."""

    workbench: Workbench[S]
    member: Member
    state: S
    now: datetime = field(default_factory=timezone.now)
    origin: Origin = Origin.PAGE
    agent: Connection | None = None
    batch: Batch | None = None
    """A proposer's open batch, which `state` includes."""
    _cached: dict[object, Any] = field(default_factory=dict, repr=False)
    _answers: dict[object, Any] = field(default_factory=dict, repr=False)

    @property
    def user(self) -> User:
        return self.member.user

    @property
    def document(self) -> Document:
        return self.member.document

    @property
    def level(self) -> Level:
        return self.level_from(self.origin)

    def level_from(self, origin: Origin) -> Level:
        """How far a call from there may go: the least that role, agent and institution allow."""
        levels = [Level.PROPOSE if self.member.role in self.workbench.proposers else Level.ACT]
        if self.agent:
            levels.append(Level(self.agent.level))
        if origin not in (Origin.PAGE, Origin.INSPECTOR):
            levels.append(self.cached(_ceiling))
        return min(levels)

    def tools(self) -> list[Action[S]]:
        """The actions that exist now for this person's agent."""
        usable = [tool for tool in self.possible_tools() if not tool.is_frozen_for(self)]
        return [tool for tool in usable if all(map(self.meets, tool.when))]

    def meets(self, condition: When[S]) -> bool:
        return self.once(condition.holds)

    def once(self, look_up: Callable[[Viewer[S]], T]) -> T:
        """The function's result, kept until the state changes. Many tools share a condition."""
        return self._remember(self._answers, look_up)

    def cached(self, look_up: Callable[[Viewer[S]], T]) -> T:
        """The function's result, kept for the whole call or page. It must not keep the viewer."""
        return self._remember(self._cached, look_up)

    def _remember(self, results: dict[object, Any], look_up: Callable[[Viewer[S]], T]) -> T:
        if look_up not in results:
            results[look_up] = look_up(self)
        result: T = results[look_up]
        return result

    def reconsider(self) -> None:
        """Forget what `once` has kept, because the state or a row may have changed."""
        self._answers.clear()

    def possible_tools(self) -> list[Action[S]]:
        """Those and the ones that may yet appear, for a client that lists tools only once."""
        level, actions = self.level_from(Origin.WEBMCP), self.workbench.actions.values()
        return [action for action in actions if action.is_tool_for(self.member.role, level)]

    def may_reread(self, reply: Reply) -> bool:
        """Whether an earlier reply may be given again now. See `Workbench.sealed_before`."""
        return (reply.version or 0) >= self.workbench.sealed_before(self)

    def reread(self, reply: Reply) -> Reply:
        """An earlier reply, or the refusal that stands in for it while it is sealed."""
        return reply if self.may_reread(reply) else faults.sealed().reply(self.document.version)

    def display(self, text: str) -> str:
        """A reply's or an event's text as this person reads it, with names for handles."""
        display = self.workbench.display
        return display(self, unquoted(text)) if display else unquoted(text)

    def messages(self, reply: Reply) -> list[Message]:
        """What this person reads in place of the reply's text."""
        return reply.for_a_person(self.display)

    def readable_versions(self) -> range:
        """The versions whose changes may be listed now, newest first."""
        return range(self.document.version, max(0, self.workbench.sealed_before(self) - 1), -1)

    def running(self, task: Task[Any, Any]) -> Job | None:
        """The job, queued or under way, that any member started for `task` on this document."""
        return self.document.jobs.filter(task=task.name, status__in=Job.UNFINISHED).first()

    def known(self, task: Task[Q, A], question: Q) -> A | None:
        """A reusable result that a worker has already found. It starts no job, so pages may ask."""
        job = self._finished(task, question)
        return task.result.model_validate_json(job.result) if job else None

    def _finished(self, task: Task[Q, A], question: Q, call: int = 0) -> Job | None:
        """The latest result that any call may reuse, or that was found for this one."""
        done = self.document.jobs.filter(
            Where(reusable=True) | Where(call=call),
            digest=task.digest(question),
            status=Job.Status.DONE,
        )
        return done.only("result", "document").order_by("-pk").first()


@dataclass(kw_only=True)
class Call(Viewer[S]):
    """One run of an action. It is run again from the top after each job and after an approval."""

    action: Action[S]
    log: CallRecord
    events: list[StoredEvent] = field(default_factory=list)
    card: Card | None = None
    jobs_used: set[int] = field(default_factory=set)

    @classmethod
    def by(cls, viewer: Viewer[S], action: Action[S], log: CallRecord) -> Call[S]:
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
        """What the call has recorded so far."""
        return [self.workbench.stream.read(row).describe() for row in self.events]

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


def _ceiling(viewer: Viewer[Any]) -> Level:
    return ceiling(viewer.user, viewer.workbench.name)
