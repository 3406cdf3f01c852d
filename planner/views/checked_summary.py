from handrail.actions import Viewer, perform
from planner.services.context import PlanContext
from planner.services.payloads import Survey
from planner.services.summary import PlanSummary, summarise
from planner.state import PlanState
from planner.tasks import survey_tracks


def checked_summary(viewer: Viewer[PlanState], context: PlanContext) -> PlanSummary:
    """For downloads and pages that do not refresh: it waits until a worker checks the tracks."""
    if (survey := viewer.known(survey_tracks, context.solver_input)) is None:
        perform(viewer.user, viewer.document, "plan_status")
        survey = viewer.known(survey_tracks, context.solver_input)
    return summarise(context, survey or Survey())
