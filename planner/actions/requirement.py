"""What a course requires, and how soon it can be taken."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input, PageNumber
from planner.actions.arguments import CourseName, read_action
from planner.engine.answers import Status
from planner.engine.blocker import Blocker
from planner.engine.catalogue import RETAKE
from planner.engine.check import assumptions, binding_rule, missing
from planner.engine.rules import describe, named_codes
from planner.replies import wording
from planner.replies.conditions import provided
from planner.services.context import PlanContext
from planner.services.lookup import find_course
from planner.services.payloads import GoalQuery
from planner.state import PlanState
from planner.tasks import propose_route


class WhichCourse(Input):
    course: CourseName
    page: PageNumber = 1


class Requirement(BaseModel):
    course: str
    title: str
    requires: str
    published: str
    """The requirement as the catalogue words it."""
    missing: str
    """The part of it that the plan does not meet."""
    planned_term: int | None
    status: Status = Status.OPEN
    earliest_term: int | None = None
    proved_earliest: bool = False
    chain: dict[str, int] = {}
    """The courses to add before or beside it, with their terms, to take it that early."""
    blocker: Blocker | None = None
    assumed: list[str] = []


@read_action(gettext_lazy("Explain a requirement"))
def explain_requirement(call: Call[PlanState], args: WhichCourse) -> Answer[Requirement]:
    """Say what a course requires, which chain of courses the plan still lacks for it, and the
    earliest term in which it can be taken. Changes nothing."""
    context = PlanContext.of(call)
    course = find_course(context.catalogue, args.course)
    if course.code.endswith(RETAKE) and course.code not in context.plan.courses:
        course = find_course(context.catalogue, course.code.removesuffix(RETAKE))
    course = context.catalogue.courses.get(context.held_size(course.code), course)
    code, plan = course.code, context.plan
    term = plan.courses.get(code)
    gap = missing(
        context.catalogue, plan, binding_rule(context.catalogue, plan, code), term or plan.end
    )
    found = Requirement(
        course=code,
        title=course.title,
        requires=describe(course.requires) if course.requires else "",
        published=course.requires_text,
        missing=describe(gap) if gap and term != 0 else "",
        planned_term=term,
    )
    if term is None:
        _search(call, context, found)
    else:
        found.assumed = assumptions(context.catalogue, plan, [code])
    lines = _rule_lines(context, found) + _chain_lines(found) + wording.assumed(found.assumed)
    if absent := [c for c in named_codes(gap) if c not in context.catalogue.courses]:
        lines += wording.full_list(_("Named by its rule, but missing from the catalogue"), absent)
    held = found.planned_term is not None or found.earliest_term
    head = provided(_head(found), found.assumed if held else [])
    return Answer(wording.paged(head, lines, args.page), found)


def _search(call: Call[PlanState], context: PlanContext, found: Requirement) -> None:
    query = GoalQuery(
        solver_input=context.solver_input, courses=[found.course], objective="soonest_finish"
    )
    proposal = call.compute(propose_route, query)
    found.status, found.blocker = proposal.status, proposal.blocker
    if route := proposal.route.courses:
        found.earliest_term = route[found.course]
        found.proved_earliest = proposal.route.status == "optimal"
        found.chain = {code: term for code, term in route.items() if code != found.course}
        found.assumed = list(proposal.route.assumed)


def _head(found: Requirement) -> str:
    if found.planned_term == 0:
        head = _("%(course)s (%(title)s) is held from before the plan.")
    elif found.planned_term:
        head = _("%(course)s (%(title)s) is in term %(planned_term)d.")
    elif found.proved_earliest:
        head = _("The earliest that %(course)s (%(title)s) can be taken is term %(earliest_term)d.")
    elif found.earliest_term:
        head = _("%(course)s can be taken in term %(earliest_term)d; time ran out to try earlier.")
    elif found.status == Status.CLOSED:
        head = _("%(course)s (%(title)s) fits in no term of this plan.")
    else:
        head = _("The search for a term for %(course)s ran out of time.")
    return head % dict(found)


def _rule_lines(context: PlanContext, found: Requirement) -> list[str]:
    lines = [_("It requires %(requires)s.") if found.requires else _("It has no prerequisites.")]
    if found.course in context.plan.waived:
        lines.append(_("That is waived for this student."))
    if found.missing:
        lines.append(_("The plan lacks %(missing)s."))
    if found.published and found.published != found.requires:
        lines.append(_("As published: %(published)s"))
    return [wording.clip(line % dict(found)) for line in lines]


def _chain_lines(found: Requirement) -> list[str]:
    if found.blocker:
        return [wording.clip(found.blocker.reason)]
    chain = wording.schedule_lines(found.chain, {})
    return [_("The missing chain:"), *chain] if chain else []
