from handrail.actions import Viewer, perform
from planner.services.context import Desk
from planner.services.payloads import Survey
from planner.services.summary import Standing, standing
from planner.state import PlanState
from planner.tasks import survey_tracks


def surveyed(viewer: Viewer[PlanState], desk: Desk) -> Standing:
    """For what is not kept live: it waits for a worker if the tracks have not been checked."""
    if (survey := viewer.known(survey_tracks, desk.situation)) is None:
        perform(viewer.user, viewer.document, "plan_status")
        survey = viewer.known(survey_tracks, desk.situation)
    return standing(desk, viewer.state, survey or Survey())
