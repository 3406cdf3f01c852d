"""Which of a process's streams are told of which change, and when."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone

from handrail.accounts.models import User
from handrail.changes.models import Change
from handrail.changes.reader import Noted, Reader
from handrail.history.models import Member

ALIVE_SECONDS = 20
MAX_STREAMS_A_PERSON = 50
TOLD_AT_ONCE, TOLD_A_SECOND = 10, 5
"""Of one document's other members. Each then fetches a page, so a large ward takes turns."""


class Notice(NamedTuple):
    kind: str
    document: int | None = None
    tool: str = ""
    key: str = ""
    """The tool and the idempotency key are told only to the person who made the call."""


READY, ALIVE, END = Notice("ready"), Notice("alive"), Notice("end")


@dataclass(eq=False)
class Listener:
    """One open stream."""

    user_id: int
    session_key: str
    password: str
    """The hash that the account had when the stream opened."""
    tell: Callable[[Notice], object]


@dataclass
class Turns:
    """Those who have yet to hear that a document changed. More changes add no second turn."""

    counted_at: float
    allowed: float = TOLD_AT_ONCE
    waiting: dict[Listener, None] = field(default_factory=dict)

    def due(self, now: float) -> Iterator[Listener]:
        self.allowed = min(TOLD_AT_ONCE, self.allowed + (now - self.counted_at) * TOLD_A_SECOND)
        self.counted_at = now
        while self.waiting and self.allowed >= 1:
            self.allowed -= 1
            del self.waiting[listener := next(iter(self.waiting))]
            yield listener


class Audience:
    """For one thread. A listener hears of every change that is committed after its `READY`."""

    def __init__(self, now: float) -> None:
        self._reader = Reader(now)
        self._of_user: dict[int, set[Listener]] = {}
        self._turns: dict[int, Turns] = {}
        self._checked_at = now

    def __iter__(self) -> Iterator[Listener]:
        return (each for listeners in self._of_user.values() for each in listeners)

    def __bool__(self) -> bool:
        return bool(self._of_user)

    def admit(self, arrivals: Collection[Listener]) -> None:
        """They are checked again, since a sign-out may have been read before they were here."""
        allowed = _still_signed_in(arrivals)
        for each in arrivals:
            if each in allowed and len(self._of_user.get(each.user_id, ())) < MAX_STREAMS_A_PERSON:
                self._of_user.setdefault(each.user_id, set()).add(each)
                each.tell(READY)
            else:
                each.tell(END)

    def remove(self, listener: Listener) -> None:
        theirs = self._of_user.get(listener.user_id, set())
        theirs.discard(listener)
        if not theirs:
            self._of_user.pop(listener.user_id, None)
        for turns in self._turns.values():
            turns.waiting.pop(listener, None)

    def attend(self, now: float) -> None:
        if changes := self._reader.read(now):
            self._end_access(changes)
            self._pass_on(changes, now)
        for document_id, turns in list(self._turns.items()):
            for listener in turns.due(now):
                listener.tell(Notice(Change.Kind.WRITE, document_id))
            if turns.allowed == TOLD_AT_ONCE:
                del self._turns[document_id]
        if now - self._checked_at >= ALIVE_SECONDS:
            self._checked_at = now
            self._check_all()

    def _end_access(self, changes: Iterable[Noted]) -> None:
        for change in changes:
            if change.kind == Change.Kind.ACCESS and change.user_id:
                self._end(self._of_user.get(change.user_id, ()))

    def _pass_on(self, changes: Collection[Noted], now: float) -> None:
        written = {each.document_id for each in changes if each.kind == Change.Kind.WRITE}
        members = _members_of(written) if written else defaultdict(dict)
        for kind, document_id, author, role, tool, key in changes:
            if document_id is None:
                continue
            is_write = kind == Change.Kind.WRITE
            if author:
                # A write may change the author's other pages too, as the start of an exam does.
                own = Notice(Change.Kind.OWN) if is_write else Notice(kind, document_id)
                for listener in self._of_user.get(author, ()):
                    listener.tell(own._replace(tool=tool, key=key))
            if is_write:
                roles = members[document_id]
                others = (user for user in roles if user != author and role in ("", roles[user]))
                listeners = (each for user in others for each in self._of_user.get(user, ()))
                self._turns.setdefault(document_id, Turns(now)).waiting |= dict.fromkeys(listeners)

    def _check_all(self) -> None:
        """For a session that expired, and an account that was changed with no signal."""
        everyone = set(self)
        allowed = _still_signed_in(everyone)
        self._end(everyone - allowed)
        for listener in allowed:
            listener.tell(ALIVE)

    def _end(self, listeners: Iterable[Listener]) -> None:
        for listener in list(listeners):
            self.remove(listener)
            listener.tell(END)


def _members_of(document_ids: set[int | None]) -> defaultdict[int, dict[int, str]]:
    """With their roles, in the order in which they joined, so that an owner's turn comes first."""
    members: defaultdict[int, dict[int, str]] = defaultdict(dict)
    rows = Member.objects.filter(document__in=document_ids - {None}, user__is_active=True)
    for document_id, user_id, role in rows.order_by("pk").values_list("document", "user", "role"):
        members[document_id][user_id] = role
    return members


def _still_signed_in(listeners: Collection[Listener]) -> set[Listener]:
    sessions = Session.objects.filter(
        pk__in={each.session_key for each in listeners}, expire_date__gt=timezone.now()
    )
    users = User.objects.filter(pk__in={each.user_id for each in listeners}, is_active=True)
    keys = set(sessions.values_list("pk", flat=True))
    passwords = dict(users.values_list("pk", "password"))
    return {
        e for e in listeners if e.session_key in keys and passwords.get(e.user_id) == e.password
    }
