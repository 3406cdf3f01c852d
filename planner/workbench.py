from itertools import combinations

from django.utils.translation import gettext_lazy as _

from handrail.actions import Workbench
from planner.state import PlanState

CASELOAD = "caseload"
"""An adviser's role in the one document that is not a plan, but holds their caseload's tools."""


def _limits(plan: PlanState) -> dict[str, str]:
    names = {code: plan.protected[code].name for code in sorted(plan.protected)}
    alone = _("%(track)s must stay reachable.")
    together = _("%(first)s and %(second)s must stay possible together.")
    pairs = combinations(names if plan.together else (), 2)
    return {f"protect:{plan.catalogue}:{c}": alone % {"track": names[c]} for c in names} | {
        f"together:{plan.catalogue}:{a}:{b}": together % {"first": names[a], "second": names[b]}
        for a, b in pairs
    }


planner = Workbench(
    name="planner",
    title=_("Degree planner"),
    noun=_("plan"),
    blurb=_("Plan a degree term by term, and see what each course closes off before you take it."),
    kickoff=_(
        "Help me plan my degree with this page's tools. Start with plan_status. Before you add a "
        "course, call what_this_closes and tell me which tracks I would lose."
    ),
    state=PlanState,
    roles={
        "owner": _("student"),
        "adviser": _("adviser who proposes"),
        "reader": _("reader"),
        CASELOAD: _("adviser with a caseload"),
    },
    assigned_roles={CASELOAD},
    proposers={"adviser"},
    while_archived={"revoke_link"},
    creators={"student"},
    limits=_limits,
)
