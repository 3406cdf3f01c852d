"""A workbench: one kind of document, with its events, actions and tasks.

Its `Viewer` is here too, since each is defined in terms of the other.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import Q as Where
from django.http import Http404
from django.utils import timezone
from django.utils.module_loading import module_has_submodule
from django_stubs_ext import StrOrPromise

from handrail.accounts.models import User
from handrail.actions import faults
from handrail.actions.action import Action, Condition
from handrail.actions.people import Person
from handrail.actions.registry import Registry, add_once
from handrail.actions.reply import Message, Reply
from handrail.actions.wording import unquoted
from handrail.agents.models import Connection, Level, ceiling
from handrail.approvals.models import Batch
from handrail.history.access import membership
from handrail.history.events import Event, S
from handrail.history.models import Document, Member, Origin, StoredEvent
from handrail.history.stream import Stream
from handrail.jobs.models import Job
from handrail.jobs.task import A, Q, Task

E = TypeVar("E", bound=type[Event[Any]])
T = TypeVar("T")

_declared: dict[str, Workbench[Any]] = {}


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
    replies_shown: dict[str, str] = field(default_factory=dict, repr=False)
    """The tools whose last reply the page has asked for, each with that reply's stamp."""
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

    def tools(self) -> list[Action]:
        """The actions that exist now for this person's agent."""
        usable = [tool for tool in self.possible_tools() if not self.is_frozen(tool)]
        return [tool for tool in usable if all(map(self.meets, tool.when))]

    def is_frozen(self, action: Action) -> bool:
        """Whether the action would change a document that is archived."""
        exempt = action.any_level or action.name in self.workbench.while_archived
        return self.document.archived and action.writes and not exempt

    def apply(self, events: Iterable[StoredEvent]) -> None:
        for row in events:
            self.workbench.stream.apply(row, self.state)
        self.reconsider()

    def enter_draft(self) -> None:
        """A proposer sees their own proposals applied, so that they can build on them."""
        if self.level == Level.PROPOSE:
            self.batch = self.document.batches.filter(
                user=self.user,
                agent=self.agent,
                version=self.document.version,
                status=Batch.Status.PENDING,
            ).first()
            self.apply(self.batch.events() if self.batch else ())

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

    def possible_tools(self) -> list[Action]:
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


When = Condition[Viewer[S]]
PageContext = Callable[[Viewer[S]], Mapping[str, Any]]


@dataclass(eq=False, kw_only=True)
class Workbench(Registry[Viewer[S]], Generic[S]):
    title: StrOrPromise
    noun: StrOrPromise
    """What one document is called: "plan"."""
    blurb: StrOrPromise
    kickoff: StrOrPromise
    """The prompt that a person copies to start their agent off."""
    state: type[S]
    """Every field has a default: together they are a new document."""
    bulky: Collection[str] = ()
    """The state's fields that grow with use. All that they hold must be frozen."""
    creators: Collection[str]
    """The site roles that may start a document."""
    kinds: Mapping[str, Collection[str]] = field(default_factory=dict)
    """If its documents are of several kinds, each kind's roles. No role is in two of them."""
    starter: Callable[[User, str], Document] | None = None
    """Makes what a person starts with only a title, if that takes more than an empty document."""
    starter_role: str = ""
    """The role that `starter` gives them, if it is not the first."""
    limits: Callable[[S], Mapping[str, str]] = lambda state: {}
    """The limits that a person has set, as {key: sentence}. Losing a key needs an approval."""
    outline: Callable[[Viewer[S]], Sequence[str]] = lambda viewer: ()
    """The document as short lines for a person, from which a before-and-after view is made."""
    display: Callable[[Viewer[S], str], str] | None = None
    """Turns handles into names in any text that is about to be shown to this person on a page."""
    people: Callable[[Viewer[S]], Iterable[Person]] = lambda viewer: ()
    """The inverse: whose names become handles before the assistant's model reads them."""
    guidance: Callable[[Viewer[S]], str] = lambda viewer: ""
    """What the assistant's model is always told about its part here, in English."""
    caveat: Callable[[Viewer[S]], str] = lambda viewer: ""
    """A sentence that every answer to an agent starts with. The app's page shows it by itself."""
    sealed_before: Callable[[Viewer[S]], int] = lambda viewer: 0
    """Replies and changes from before this version cannot be read back now: in an exam, say."""
    is_examining: Callable[[User], bool] = lambda user: False
    """Whether this person is sitting an exam, which closes the assistant in every document."""
    proposers: Collection[str] = ()
    """The roles whose writes are only proposals, until the document's owner accepts them."""
    invites: bool = True
    """Whether a document's owner may invite others into it. If not, the app adds its members."""
    assigned_roles: Collection[str] = ()
    """The roles that only the app gives. No invitation offers them."""
    outside_changes: Callable[[Viewer[S]], object] = lambda viewer: None
    """A value that differs when rows on the page were changed by no call on this document."""
    recheck_seconds: Callable[[Viewer[S]], float | None] = lambda viewer: None
    """How often a page in view looks for those, if nothing announces them."""
    on_load: Callable[[S, int], None] = lambda state, document_id: None
    """Tells a state which document it is of, if it must look at other documents later."""
    while_archived: Collection[str] = ()
    """The writes that an archived document still allows, since they leave its content alone."""
    across_documents: Collection[str] = ()
    """The writes that also change the caller's other documents, and so lock them all first."""
    on_worker_start: Callable[[str], None] = lambda queue: None
    """Called with its queue when a worker is ready for jobs. It must return at once."""
    language: str = ""
    """What its pages and replies are in, whatever the client asks for, unless the person chose."""

    stream: Stream[S] = field(init=False)
    page_context: PageContext[S] = field(init=False)

    def __post_init__(self) -> None:
        self.stream = Stream(self.state, self.on_load, self.bulky)
        self.page_context = lambda viewer: {}
        add_once(_declared, self.name, self)

    def kind_of(self, role: str) -> str:
        """The kind of document that has this role. Blank if there is only one kind."""
        return next((kind for kind, roles in self.kinds.items() if role in roles), "")

    def actions_beside(self, role: str) -> list[Action]:
        """The actions of every role in the kind of document that has this one."""
        roles = self.kinds.get(self.kind_of(role), self.roles)
        return [action for action in self.actions.values() if not action.roles.isdisjoint(roles)]

    def module(self, name: str) -> ModuleType | None:
        """One of its app's optional modules, such as `views.shelf`."""
        package = next(each for each in settings.WORKBENCHES if each.split(".")[-1] == self.name)
        exists = module_has_submodule(import_module(package), name)
        return import_module(f"{package}.{name}") if exists else None

    def event(self, event_type: E) -> E:
        """Declare an event class."""
        add_once(self.stream.event_types, event_type.kind, event_type)
        return event_type

    def page(self, context: PageContext[S]) -> PageContext[S]:
        """Declare what `templates/<app>/document.html` is given."""
        self.page_context = context
        return context

    def start(self, owner: User, title: str) -> Document:
        """What a person or their agent gets when they ask for a new document."""
        return (self.starter or self.create)(owner, title)

    @transaction.atomic
    def create(self, owner: User, title: str) -> Document:
        """Start an empty document. Only actions put anything in it."""
        title = unicodedata.normalize("NFC", title)  # Text from a Mac may be decomposed.
        document = Document.objects.create(workbench=self.name, title=title)
        document.members.create(user=owner, role=self.owner_role)
        return document

    def open(
        self,
        user: User,
        document_id: int,
        *,
        origin: Origin = Origin.PAGE,
        agent: Connection | None = None,
        draft: bool = True,
    ) -> Viewer[S]:
        """A document as one member, or their agent, sees it now. Raises Http404 for anyone else."""
        if not user.is_active or (
            agent and not (agent.is_live and agent.reaches(self.name, document_id))
        ):
            raise Http404
        member = membership(user, self.name, document_id)
        viewer = Viewer(
            self, member, self.stream.state_of(member.document), origin=origin, agent=agent
        )
        if draft:
            viewer.enter_draft()
        return viewer


def workbenches() -> list[Workbench[Any]]:
    """The workbenches that are switched on, in the order of the settings."""
    names = (package.rpartition(".")[2] for package in settings.WORKBENCHES)
    return [_declared[name] for name in names if name not in settings.WORKBENCHES_OFF]


def workbench_named(name: str) -> Workbench[Any]:
    for workbench in workbenches():
        if workbench.name == name:
            return workbench
    raise Http404


def _ceiling(viewer: Viewer[Any]) -> Level:
    return ceiling(viewer.user, viewer.workbench.name)
