"""People who are also on other rotas. Nothing leaves those rotas but when each person is busy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from handrail.history.models import Document, Member
from rota.engine.entities import Busy
from rota.models import Employee
from rota.services.history import timeline_of
from rota.state import RotaState
from rota.workbench import MANAGER, rota

_USER = Coalesce("account", "invitation__accepted_by")


def busy_of(state: RotaState) -> tuple[Busy, ...]:
    """The shifts that other rotas have published for its people. They are read once a request."""
    if state.busy is not None:
        return state.busy
    source = state.source
    if source.busy is None:
        source.busy = tuple(_busy(source.document_id)) if source.document_id else ()
    return source.busy


def fingerprint(busy: Iterable[Busy]) -> str:
    """Empty if nobody is busy."""
    text = "".join(each.model_dump_json() for each in busy)
    return sha256(text.encode()).hexdigest()[:16] if text else ""


def hold_shared_people(state: RotaState) -> None:
    """Call it before judging a change to what is published, so two rotas cannot both take one hour.

    Each rota has a lock of its own, so they take turns on the rows of the people they share.
    """
    source = state.source
    if connection.features.has_select_for_update and source.document_id:
        shared = [row.pk for pair in _same_people(source.document_id) for row in pair]
        if shared:
            rows = Employee.objects.filter(pk__in=shared).order_by("pk")
            list(rows.select_for_update(no_key=True).values_list("pk"))
            source.busy = None


def seen_from_others(
    document_id: int, among: QuerySet[Document], versions: Sequence[RotaState]
) -> Iterator[tuple[Document, dict[str, str], list[RotaState]]]:
    """Each of those rotas that shares people: its handles to this one's, and its state if this
    rota were in each of the versions."""
    handles: dict[int, dict[str, str]] = defaultdict(dict)
    for own, other in _same_people(document_id):
        handles[other.document_id][other.handle] = own.handle
    for document in among.filter(pk__in=list(handles)).order_by("pk") if handles else ():
        state = _state_of(document.pk, document.version, document.updated_at)
        busy = (tuple(_busy(document.pk, {document_id: each})) for each in versions)
        yield (
            document,
            handles[document.pk],
            [state.model_copy(update={"busy": each}) for each in busy],
        )


def _busy(document_id: int, instead: Mapping[int, RotaState] | None = None) -> Iterator[Busy]:
    handles: dict[int, dict[str, str]] = defaultdict(dict)
    for own, other in _same_people(document_id):
        handles[other.document_id][other.handle] = own.handle
    found, now = set(), timezone.now()
    rotas = Document.objects.filter(pk__in=list(handles))
    for pk, version, saved in rotas.values_list("pk", "version", "updated_at"):
        state = (instead or {}).get(pk) or _state_of(pk, version, saved)
        for publication in state.published:
            worked = timeline_of(publication).worked
            for each in (each for each in worked if each.person in handles[pk]):
                # A leaver's coming shifts stay published until the repair, but are not theirs.
                if each.person in state.people or each.start <= now:
                    who = handles[pk][each.person]
                    found.add((each.start, each.end, who, each.on, each.minutes))
    for start, end, who, on, minutes in sorted(found):
        yield Busy(person=who, on=on, start=start, end=end, minutes=minutes)


@lru_cache(maxsize=32)
def _state_of(document_id: int, *version: object) -> RotaState:
    return rota.stream.state_of(Document.objects.get(pk=document_id))


def _same_people(document_id: int) -> list[tuple[Employee, Employee]]:
    """Pairs of a row of this rota and a row of another.

    One account proves that they are one person. A name and an email address are only what someone
    typed, so they count only if the rotas share a manager: a stranger could type anyone's.
    """
    members = Member.objects.filter(document=document_id).values("user")
    elsewhere = Member.objects.filter(user__in=members, document__workbench=rota.name)
    if not elsewhere.exclude(document=document_id).exists():
        return []  # As it is for most rotas. The query below takes far longer to build.
    rows = Employee.objects.only("document", "handle", "name", "email").annotate(user_id=_USER)
    own = rows.filter(document=document_id)
    managers = Member.objects.filter(document=document_id, role=MANAGER).values("user")
    also_managed = Member.objects.filter(user__in=managers, role=MANAGER).values("document")
    namesake = own.exclude(email="").filter(
        email__iexact=OuterRef("email"), name__iexact=OuterRef("name")
    )
    others = rows.exclude(document=document_id).filter(
        document__archived=False,
        document__in=elsewhere.values("document"),
    )
    typed_alike = Q(Exists(namesake), document__in=also_managed)
    users = Employee.objects.filter(document=document_id).values_list(_USER)
    linked = Q(account__in=users) | Q(account=None, invitation__accepted_by__in=users)
    if not (found := list(others.filter(linked | typed_alike))):
        return []
    by_key = {key: row for row in own for key in _keys(row)}
    matches = (([by_key[key] for key in _keys(row) if key in by_key], row) for row in found)
    return [(alike[0], row) for alike, row in matches if alike]


def _keys(row: Employee) -> list[object]:
    user = getattr(row, "user_id", None)
    typed = (row.email.casefold(), row.name.casefold()) if row.email else None
    return [key for key in (user, typed) if key]
