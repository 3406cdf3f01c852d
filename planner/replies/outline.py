"""A plan as one line for each fact, so that two versions of it can be compared line by line."""

from django.utils.translation import gettext as _

from handrail.actions import Event
from planner import events
from planner.state import PlanState


def outline(plan: PlanState) -> list[str]:
    settings: dict[str, object] = {
        name: getattr(plan, name) or None
        for name in ("degree", "start", "start_year", "length", "credit_cap")
    }
    settings["current_term"] = plan.current_term if plan.current_term > 1 else None
    facts: list[Event[PlanState]] = [
        *(events.PlanSet.model_validate({k: v}) for k, v in settings.items() if v is not None),
        *(events.TermCapSet(term=term, cap=cap) for term, cap in sorted(plan.caps.items())),
        *(events.WaiverSet(course=code, waived=True) for code in plan.waived),
        *(events.TrackDeclared(track=c, name=name) for c, name in plan.declared.items()),
        *(
            events.PermissionSet(course=code, condition=condition, given=True)
            for code, conditions in plan.permissions.items()
            for condition in conditions
        ),
        *(events.TrackProtected(track=c, name=p.name) for c, p in plan.protected.items()),
    ]
    if plan.transfer_credits:
        facts.append(events.TransferCreditsSet(credits=plan.transfer_credits))
    if plan.together:
        facts.append(events.TogetherSet(together=True))
    in_order = sorted(plan.courses, key=lambda code: (plan.courses[code].term, code))
    attempts = [(plan.courses[code].term, _course(plan, code)) for code in in_order]
    others = [
        *map(events.ResultRecorded.of, plan.failed),
        *map(events.ResultRecorded.of, plan.retaken),
    ]
    attempts += ((each.term, each.describe()) for each in others)
    return [
        *(line for _term, line in sorted(attempts, key=lambda attempt: attempt[0])),
        *(_("Term %(term)d is a summer term.") % {"term": term} for term in plan.summers),
        *(fact.describe() for fact in facts),
    ]


def _course(plan: PlanState, code: str) -> str:
    placement = plan.courses[code]
    if not placement.term:
        return events.CourseCredited(
            course=code, exempt=placement.exempt, grade=placement.grade
        ).describe()
    words = {"term": placement.term, "course": code, "grade": placement.grade}
    if placement.grade:
        return _("Term %(term)d: %(course)s, completed with %(grade)s") % words
    if placement.completed:
        return _("Term %(term)d: %(course)s, completed") % words
    return _("Term %(term)d: %(course)s") % words
