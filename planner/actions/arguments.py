"""The arguments and the conditions that several tools share."""

from functools import partial
from typing import Annotated

from django.utils.translation import gettext_lazy as _
from pydantic import Field

from handrail.actions import Input, When
from planner.services.catalogues import edition_of
from planner.state import PlanState
from planner.workbench import CASELOAD, planner

CourseName = Annotated[
    str, Field(min_length=1, max_length=300, description="The course's code, in any letter case.")
]
TrackName = Annotated[
    str, Field(min_length=1, max_length=400, description="The track's name or code.")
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
