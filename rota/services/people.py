"""From handles to people and back. Only pages, exports and withheld actions may show the result."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from zoneinfo import ZoneInfo

from django.db.models import Q

from handrail.actions import Viewer
from handrail.actions.reply import UNFINISHED
from handrail.history.models import Document
from rota.engine.entities import WEEKDAYS, Person
from rota.engine.rules.presence import TimeOff
from rota.formats import wording
from rota.models import Employee, EmployeeQuerySet, Notice, Screen
from rota.services.rule_index import absences_of
from rota.state import RotaState
from rota.workbench import MANAGER


def employees(document: Document) -> EmployeeQuerySet:
    return Employee.objects.filter(document=document).order_by("pk")


def own_row(viewer: Viewer[RotaState]) -> Employee | None:
    """Who the viewer is on this rota, if their account is linked to someone on it."""
    return viewer.once(_own_row)


def _own_row(viewer: Viewer[RotaState]) -> Employee | None:
    for row in employees(viewer.document).signed_in_as(viewer.user):
        person = viewer.state.people.get(row.handle)
        if person and not has_left(viewer, person):
            row.document = viewer.document
            return row
    return None


def has_left(viewer: Viewer[RotaState], person: Person) -> bool:
    """Whether their end date has passed."""
    today = viewer.now.astimezone(ZoneInfo(viewer.state.period.time_zone)).date()
    return person.end_date is not None and person.end_date < today


def hides_names(viewer: Viewer[RotaState]) -> bool:
    return viewer.once(_hides_names)


def _hides_names(viewer: Viewer[RotaState]) -> bool:
    return Screen.objects.filter(member=viewer.member.pk).exists()


def sees_team(viewer: Viewer[RotaState]) -> bool:
    """A member who is not, or no longer, on the rota sees nothing of those who are."""
    return viewer.member.role == MANAGER or own_row(viewer) is not None


def names_for(viewer: Viewer[RotaState]) -> dict[str, str]:
    """The names that this person's screen may show, by handle."""
    return viewer.once(_names_for)


def _names_for(viewer: Viewer[RotaState]) -> dict[str, str]:
    if hides_names(viewer) or not sees_team(viewer):
        return {}
    return names_in(viewer.document)


def names_in(document: Document) -> dict[str, str]:
    return dict(employees(document).exclude(name="").values_list("handle", "name"))


def labels_for(viewer: Viewer[RotaState]) -> dict[str, str]:
    """As `names_for`, with the handle added where two people have one name."""
    names = names_for(viewer)
    uses = Counter(names.values())
    return {who: f"{name} ({who})" if uses[name] > 1 else name for who, name in names.items()}


def display(viewer: Viewer[RotaState], text: str) -> str:
    return wording.named(text, viewer.once(labels_for))


def new_row(document: Document) -> Employee:
    """Counted from the rows, which no undo takes back, so a handle never means two people."""
    handles = employees(document).values_list("handle", flat=True)
    last = max((int(each[1:]) for each in handles if re.fullmatch(r"S\d+", each)), default=0)
    return Employee.objects.create(document=document, handle=f"S{last + 1}")


def blank(row: Employee) -> None:
    """Leave nothing of a person but their handle."""
    if row.name:
        # Someone may have typed the name where a handle belongs.
        typed = row.document.calls.filter(arguments__icontains=row.name)
        typed.exclude(status__in=UNFINISHED).update(arguments="")
    row.revoke_invitation()
    row.requests.all().delete()
    row.birth_dates.all().delete()
    Notice.objects.filter(employee=row).delete()
    if row.name:
        here = Q(employee__document=row.document) | Q(manager__document=row.document)
        Notice.objects.filter(here, body__contains=row.name).delete()
    Employee(pk=row.pk, document=row.document, handle=row.handle).save()


def matching_handles(name: str, rows: Iterable[Employee]) -> list[str]:
    """The handles of those with this name, or failing that, with all of its words in theirs.

    Only whole words match, so that a name cannot be spelt out a letter at a time.
    """
    wanted, named = _words(name), [(row.handle, _words(row.name)) for row in rows]
    exact = [handle for handle, words in named if wanted and words == wanted]
    return exact or [handle for handle, words in named if wanted and set(wanted) <= set(words)]


def names_someone(text: str, rows: Iterable[Employee]) -> bool:
    """Whether text that agents will read has someone's whole name, or "Tom's", in it."""
    words, owners = set(_words(text)), set(re.findall(r"(\w+)['’]s\b", text.casefold()))
    names = filter(None, (set(_words(row.name)) for row in rows))
    return any(name <= words or name & owners for name in names)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def days_off(state: RotaState, handle: str, *, as_leave: bool | None = None) -> list[date]:
    """The whole days of time off that are this person's alone: leave, the others, or both."""
    sorts = (True, False) if as_leave is None else (as_leave,)
    plain = [TimeOff(people=(handle,), as_leave=each) for each in sorts]
    named = (r for r in absences_of(state, handle) if r.people == (handle,))
    own = [rule for rule in named if rule.but(days=()) in plain]
    return sorted({date.fromisoformat(day) for r in own for day in r.days if day not in WEEKDAYS})
