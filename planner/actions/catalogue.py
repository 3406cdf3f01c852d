"""Choosing the catalogue that a plan follows."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Viewer, When
from planner.actions.writes import conclude
from planner.events import CatalogueChosen
from planner.replies import wording
from planner.services import catalogues
from planner.services.change import PlanChange
from planner.services.lookup import find
from planner.state import PlanState
from planner.workbench import planner


class Choice(Input):
    catalogue: Annotated[
        str, Field(min_length=1, max_length=250, description="Its name, as plan_status lists it.")
    ]


def _is_empty(viewer: Viewer[PlanState]) -> bool:
    return not viewer.state.courses and not viewer.state.protected


def _has_choice(viewer: Viewer[PlanState]) -> bool:
    return bool(catalogues.other_editions(viewer))


@planner.action(
    gettext_lazy("Choose a catalogue"),
    writes=True,
    when=[
        When[PlanState](
            _is_empty, gettext_lazy("A plan keeps its catalogue. Start a new plan for another.")
        ),
        When[PlanState](_has_choice, gettext_lazy("This site has no other catalogue to choose.")),
    ],
    text_says_all=True,
)
def choose_catalogue(call: Call[PlanState], args: Choice) -> Answer[PlanChange]:
    """Choose the catalogue of courses and tracks that this empty plan follows."""
    editions = {str(edition): edition for edition in catalogues.editions(call)}
    name = find(args.catalogue, {name: name for name in editions}, "catalogue", _("catalogue"))
    chosen = CatalogueChosen(catalogue=editions[name].pk, name=name)
    call.record(chosen)
    return conclude(call, None, chosen.describe(), [wording.find_courses()])
