"""From learners' handles to their names and back, for those who teach them."""

import re
from collections import Counter

from handrail.actions import Person, Viewer
from mastery.engine.record import Record
from mastery.models import Classroom
from mastery.services import roll
from mastery.workbench import CLASS_ROLES, TEACHER

# In ASCII, a Korean particle does not continue the word.
_HANDLE = re.compile(r"\b(?:learner-|invited-)\d{1,9}\b", re.ASCII)


def people(viewer: Viewer[Record]) -> list[Person]:
    return viewer.cached(_people)


def display(viewer: Viewer[Record], text: str) -> str:
    return _HANDLE.sub(lambda found: viewer.cached(_labels).get(found[0], found[0]), text)


def _people(viewer: Viewer[Record]) -> list[Person]:
    """Someone who has not joined is in no tool's reply, but a teacher may type their name."""
    if (classroom := _taught(viewer)) is None:
        return []
    return [
        Person(
            each.handle or f"invited-{each.pk}",
            each.name,
            (each.username, each.student_id, each.login, each.email),
        )
        for each in (*roll.enrolled(classroom), *roll.invited(classroom))
    ]


def _labels(viewer: Viewer[Record]) -> dict[str, str]:
    """With the handle added where two learners have one name."""
    named = [each for each in people(viewer) if each.name]
    uses = Counter(each.name for each in named)
    return {p.handle: f"{p.name} ({p.handle})" if uses[p.name] > 1 else p.name for p in named}


def _taught(viewer: Viewer[Record]) -> Classroom | None:
    if viewer.member.role in CLASS_ROLES:
        return Classroom.objects.filter(document=viewer.document).first()
    if viewer.member.role == TEACHER:
        return Classroom.objects.filter(enrolments__document=viewer.document).first()
    return None
