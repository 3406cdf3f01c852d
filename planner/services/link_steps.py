"""The steps of a link that holds a whole plan, as sentences for the person who opens it."""

from contextlib import suppress

from django.utils.translation import gettext as _
from pydantic import ValidationError

from handrail.actions import Event
from planner import events
from planner.formats.link import Step
from planner.state import PlanState

MAX_CHARACTERS = 200


def sentence(step: Step) -> str:
    """A link can be edited by hand, so a step may be anything."""
    with suppress(ValidationError):
        if event := _event(step):
            return event.describe()[:MAX_CHARACTERS]
    return _("A step that cannot be read.")


def _event(step: Step) -> Event[PlanState] | None:
    match step:
        case ("add_course", given):
            return events.CourseAdded.model_validate(given)
        case ("record_result", given):
            return events.ResultRecorded.model_validate(given)
        case ("record_transfer", {"course": str(code)}):
            return events.CourseCredited(course=code)
        case ("record_transfer", given):
            return events.TransferCreditsSet.model_validate(given)
        case ("record_waiver", {"course": str(code), "waives": "course"}):
            return events.CourseCredited(course=code, exempt=True)
        case ("record_waiver", {"course": str(code)}):
            return events.WaiverSet(course=code, waived=True)
        case ("set_term", {"term": int(term), "credit_cap": int(cap)}):
            return events.TermCapSet(term=term, cap=cap)
        case ("set_summer_term", {"after_term": int(term)}):
            return events.SummerAdded(term=term + 1)
        case ("set_plan", given):
            names = {"terms": "length", "starts_in": "start"}
            return events.PlanSet.model_validate({names.get(k, k): v for k, v in given.items()})
        case ("protect_track", {"together": bool(together)}):
            return events.TogetherSet(together=together)
        case ("protect_track", {"track": str(code), "release": True}):
            return events.TrackReleased(track=code, name=code)
        case ("protect_track", {"track": str(code)}):
            return events.TrackProtected(track=code, name=code)
    return None
