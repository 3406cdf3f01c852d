"""The handles by which the site's assistant knows an adviser's students."""

import re

from django.utils.translation import gettext as _

from handrail.actions import Person, Viewer
from planner.services.caseloads import handle, students_of
from planner.state import PlanState

_HANDLE = re.compile(r"\bstudent#\d+\b", re.ASCII)
_NAMED_TWICE = re.compile(r"(student#\d+) \(\1\)")


def people(viewer: Viewer[PlanState]) -> list[Person]:
    return [
        Person(handle(each.pk), each.get_full_name(), (each.username, each.email))
        for each in students_of(viewer.user)
    ]


def display(viewer: Viewer[PlanState], text: str) -> str:
    if not _HANDLE.search(text):
        return text
    labels, gone = viewer.cached(_labels), _("student")
    return _HANDLE.sub(lambda found: labels.get(found[0], gone), _NAMED_TWICE.sub(r"\1", text))


def _labels(viewer: Viewer[PlanState]) -> dict[str, str]:
    """With the username, as on the adviser's pages, since two students may have one name."""
    return {
        each.handle: f"{each.name} ({each.aliases[0]})" if each.name else each.aliases[0]
        for each in people(viewer)
    }
