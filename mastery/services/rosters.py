"""Bringing a roster into a class. Importing it again updates people, and removes nobody."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from django.utils.translation import gettext as _

from mastery.formats.roster import Listed
from mastery.models import Classroom, Enrolment, Seat
from mastery.services import enrolling, roll


@dataclass(frozen=True)
class Step:
    person: Listed
    outcome: Literal["new", "update", "same", "clash"]
    known: roll.Entry | None = None

    @property
    def changes(self) -> dict[str, str]:
        """A blank cell keeps what is there."""
        given = {name: getattr(self.person, name) for name in Seat.FIELDS}
        return {k: v for k, v in given.items() if v and v != getattr(self.known, k, "")}

    @property
    def label(self) -> str:
        return {
            "new": _("Gets an invitation"),
            "update": _("Updates %(name)s"),
            "same": _("Already here"),
            "clash": _("Left out: it partly matches %(name)s"),
        }[self.outcome] % {"name": self.known.label if self.known else ""}


def plan(classroom: Classroom, people: Sequence[Listed]) -> tuple[list[Step], list[roll.Entry]]:
    """What would happen to each person, and those of the class whom the roster lacks."""
    here = [each for each in roll.expected(classroom) if each.status != "record deleted"]
    by_key = {key: each for each in here for key in _listed(each).keys}
    names = Counter(each.name.casefold() for each in here)
    namesakes = Counter(each.name.casefold() for each in people)
    by_name = {e.name.casefold(): e for e in here if names[e.name.casefold()] == 1}
    steps: list[Step] = []
    taken: set[roll.Entry] = set()
    section = roll.spellings(classroom, (each.section for each in people))
    for person in (replace(each, section=section[each.section]) for each in people):
        matches = list(dict.fromkeys(by_key[key] for key in person.keys if key in by_key))
        named = by_name.get(person.name.casefold())
        is_unique = namesakes[person.name.casefold()] == 1
        if not matches and named and is_unique and not _contradicts(person, named):
            matches = [named]
        steps.append(_step(person, matches, taken))
        taken.update(matches)
    return steps, [each for each in here if each not in taken]


def apply(classroom: Classroom, steps: Sequence[Step]) -> list[tuple[Listed, str]]:
    """Returns the link of each person who is new."""
    links = []
    for step in steps:
        if step.known is None:
            link = enrolling.invite(classroom, step.person.name, assistant=False, **step.changes)
            links.append((step.person, link))
        elif step.outcome == "update" and step.known.status == "joined":
            Enrolment.objects.filter(pk=step.known.pk).update(remind_at=None, **step.changes)
        elif step.outcome == "update":
            unsent = {"mail": ""} if "email" in step.changes else {}
            Seat.objects.filter(invitation=step.known.pk).update(**step.changes, **unsent)
    return links


def _step(person: Listed, matches: list[roll.Entry], taken: set[roll.Entry]) -> Step:
    if not matches:
        return Step(person, "new")
    known = matches[0]
    other_id = person.student_id and known.student_id not in ("", person.student_id)
    if len(matches) > 1 or known in taken or other_id:
        return Step(person, "clash", known)
    update = Step(person, "update", known)
    return update if update.changes else Step(person, "same", known)


def _contradicts(person: Listed, known: roll.Entry) -> bool:
    """Two people of one name are two people if they differ in an ID, a login or an email."""
    theirs = dict(_listed(known).keys)
    return any(theirs.get(name, value) != value for name, value in person.keys)


def _listed(entry: roll.Entry) -> Listed:
    return Listed(entry.name, entry.student_id, entry.login, entry.email)
