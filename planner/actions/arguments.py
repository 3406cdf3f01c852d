"""The arguments and the conditions that several tools share."""

from functools import partial
from typing import Annotated

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from handrail.actions import Input, Invalid, When
from planner.services.catalogues import edition_of
from planner.services.context import PlanContext
from planner.services.lookup import find_track
from planner.state import PlanState
from planner.workbench import CASELOAD, planner

CourseName = Annotated[
    str, Field(min_length=1, max_length=300, description="The course's code, in any letter case.")
]
TrackName = Annotated[
    str, Field(min_length=1, max_length=400, description="The track's name or code.")
]
TrackOrDeclared = Annotated[
    TrackName | None,
    Field(description="The track's name or code. By default, all that is declared."),
]
TermNumber = Annotated[int, Field(ge=1, description="The plan's term, counted from 1.")]
ChosenCredits = Annotated[
    float | None,
    Field(ge=0, le=1000, description="For a course of variable credits. By default, its least."),
]
OtherTracks = Annotated[
    list[TrackName], Field(max_length=4, description="Other tracks to finish as well.")
]


class Placing(Input):
    course: CourseName
    term: TermNumber


EVERYONE = tuple(role for role in planner.roles if role != CASELOAD)
EDITORS = ("owner", "adviser")
HAS_CATALOGUE = When[PlanState](
    lambda viewer: edition_of(viewer) is not None, _("Choose the plan's catalogue first.")
)

read_action = partial(
    planner.action, writes=False, roles=EVERYONE, when=[HAS_CATALOGUE], text_says_all=True
)
write_action = partial(read_action, writes=True, roles=EDITORS)


def named_or_declared(context: PlanContext, name: str | None) -> list[str]:
    if name is not None:
        return [find_track(context.catalogue, name).code]
    if not context.declared:
        reason = gettext("No track is named, and none is declared.")
        remedy = gettext("Give `track`, or first call declare_track.")
        raise Invalid.of("nothing_given", reason, remedy, message=reason, field="track")
    return context.declared
