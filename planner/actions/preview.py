"""What each course in the page's search results would close."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Refusal
from planner.actions.arguments import Placing, read_action
from planner.engine.check import faults_of_adding
from planner.engine.plan import MAX_TERMS
from planner.replies import wording
from planner.services.context import PlanContext, as_faults
from planner.services.payloads import Previews
from planner.state import PlanState
from planner.tasks import preview_picks


class Picks(Input):
    picks: Annotated[
        list[Placing], Field(min_length=1, max_length=MAX_TERMS, description="Those on show.")
    ]


@read_action(
    gettext_lazy("Check what each course closes"),
    withheld=gettext_lazy("It fills in the page's list. search_courses tells an agent the same."),
)
def preview_courses(call: Call[PlanState], args: Picks) -> Answer[Previews]:
    """Find which tracks each of the courses on show would close."""
    context = PlanContext.of(call)
    picks = [(pick.course, pick.term) for pick in args.picks]
    if faults := [
        f for pick in picks for f in faults_of_adding(context.catalogue, context.plan, *pick)
    ]:
        raise Refusal(*as_faults(faults[:6]))
    found = call.compute(preview_picks, context.candidates(picks))
    closing = wording.short_list([pick.course for pick in found.picks if pick.closed]) or _("none")
    return Answer(_("Courses that close a track: %(codes)s.") % {"codes": closing}, found)
