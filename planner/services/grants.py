"""Which of a plan's waivers and permissions are granted, and which are only what-ifs.

On a site with no advisers, a student's own record of one is taken as granted.
"""

from collections.abc import Iterable
from textwrap import shorten
from typing import Literal, NamedTuple, cast

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from handrail.actions import Viewer
from handrail.history.models import Member
from planner.models import Advisee, Grant
from planner.services.catalogues import edition_of
from planner.state import Placement, PlanState
from planner.workbench import planner

MAX_NOTE_LENGTH = 200

Waives = Literal["prerequisites", "course", "condition"]


class Waiver(NamedTuple):
    """A course's prerequisites, the course itself, or one condition (a permission)."""

    course: str
    waives: Waives
    condition: str = ""

    @property
    def label(self) -> str:
        return {
            "prerequisites": _("the prerequisites of %(course)s waived"),
            "course": _("%(course)s waived, with no credit"),
            "condition": _("“%(condition)s” for %(course)s"),
        }[self.waives] % self._asdict()


def what_ifs(viewer: Viewer[PlanState]) -> list[Waiver]:
    """The plan's waivers and permissions that no adviser has granted. All others are granted."""
    if not (held := waivers_in(viewer.state)) or not viewer.cached(site_has_advisers):
        return []
    return [waiver for waiver in held if waiver not in viewer.once(granted_to_student)]


def what_if_note(viewer: Viewer[PlanState]) -> str:
    """What any answer about the plan has to say first, or "" if it relies on no what-if."""
    if not (labels := [each.label for each in what_ifs(viewer)]):
        return ""
    sentence = _("This plan is a what-if until an adviser grants: %(what)s.")
    return sentence % {"what": shorten("; ".join(labels), MAX_NOTE_LENGTH, placeholder="…")}


def has_advisers() -> bool:
    """A demo's caseload does not count once the demo's accounts are switched off."""
    return Advisee.objects.filter(adviser__is_active=True).exists()


def site_has_advisers(viewer: Viewer[PlanState]) -> bool:
    return has_advisers()


def owners() -> QuerySet[Member]:
    """A plan's student is the first of its owners."""
    return Member.objects.filter(role=planner.owner_role).order_by("pk")


def granted_to_student(viewer: Viewer[PlanState]) -> list[Waiver]:
    student = owners().filter(document=viewer.document).values("user")[:1]
    return in_force(Grant.objects.filter(student=student, catalogue=edition_of(viewer)))


def in_force(decisions: Iterable[Grant]) -> list[Waiver]:
    """What stands granted after one student's decisions, given oldest first."""
    latest = {
        Waiver(row.course, cast(Waives, row.waives), row.condition): row.granted
        for row in decisions
    }
    return sorted(waiver for waiver, granted in latest.items() if granted)


def waivers_in(state: PlanState) -> list[Waiver]:
    return sorted(
        [
            *(Waiver(code, "prerequisites") for code in state.waived),
            *(Waiver(code, "course") for code, each in state.courses.items() if each.exempt),
            *(Waiver(c, "condition", t) for c, texts in state.permissions.items() for t in texts),
        ]
    )


def on_record(state: PlanState, granted: Iterable[Waiver], what_ifs: Iterable[Waiver]) -> PlanState:
    """A copy of the plan without its what-ifs, and with the grants that it does not use yet."""
    state = state.model_copy(deep=True)
    for course, waives, condition in what_ifs:
        if waives == "condition":
            state.permissions[course].remove(condition)
        elif waives == "course":
            del state.courses[course]
        else:
            state.waived.remove(course)
    for course, waives, condition in granted:
        if waives == "condition":
            state.permissions.setdefault(course, []).append(condition)
        elif waives == "course":
            state.courses.setdefault(course, Placement(term=0, exempt=True))
        else:
            state.waived.append(course)
    return state
