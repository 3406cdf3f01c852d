"""Which of a plan's waivers and permissions are granted, and which are only what-ifs.

On a site with no advisers, a student's own record of one is taken as granted.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, cast

from django.db.models import QuerySet

from handrail.actions import Event, Viewer
from handrail.history.models import Member
from planner import events
from planner.models import Advisee, Grant
from planner.services.catalogues import edition_of
from planner.state import PlanState
from planner.workbench import planner

Waives = Literal["prerequisites", "course", "condition"]


class Waiver(NamedTuple):
    """A course's prerequisites, the course itself, or one condition (a permission)."""

    course: str
    waives: Waives
    condition: str = ""

    def event(self) -> Event[PlanState]:
        """The event that puts it in a plan."""
        if self.waives == "condition":
            return events.PermissionSet(course=self.course, condition=self.condition, given=True)
        if self.waives == "course":
            return events.CourseCredited(course=self.course, exempt=True)
        return events.WaiverSet(course=self.course, waived=True)


def what_ifs(viewer: Viewer[PlanState]) -> list[Waiver]:
    """The plan's waivers and permissions that no adviser has granted. All others are granted."""
    if not (held := waivers_in(viewer.state)) or not viewer.cached(_site_has_advisers):
        return []
    return [waiver for waiver in held if waiver not in viewer.once(granted_to_student)]


def has_advisers() -> bool:
    return Advisee.objects.exists()


def _site_has_advisers(viewer: Viewer[PlanState]) -> bool:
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


def without(state: PlanState, waivers: Iterable[Waiver]) -> PlanState:
    """A copy of the plan that does not rely on these."""
    state = state.model_copy(deep=True)
    for course, waives, condition in waivers:
        if waives == "condition":
            state.permissions[course].remove(condition)
        elif waives == "course":
            del state.courses[course]
        else:
            state.waived.remove(course)
    return state
