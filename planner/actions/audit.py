"""How far each track has come, and how long it can wait."""

from dataclasses import asdict

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from handrail.actions import Answer, Call, Input, Next, PageNumber, WhichPage
from planner.actions.arguments import TrackName, read_action
from planner.engine.answers import Status
from planner.engine.audit import Requirement
from planner.replies import wording
from planner.services.context import PlanContext
from planner.services.lookup import find_track
from planner.services.payloads import Deadlines, Detail
from planner.state import PlanState
from planner.tasks import detail_track, find_deadlines


class WhichTrack(Input):
    track: TrackName
    page: PageNumber = 1


@read_action(gettext_lazy("Audit a track"))
def audit_track(call: Call[PlanState], args: WhichTrack) -> Answer[Detail]:
    """The degree audit: match the plan's courses to the requirements of a track and of the plan's
    degree, and say what is met and what is still short."""
    context = PlanContext.of(call)
    code = find_track(context.catalogue, args.track).code
    detail = call.compute(detail_track, context.about(code))
    words = {"track": context.label(code), "status": wording.status_words()[detail.status]}
    if (audit := detail.audit) is None:
        return Answer(_("The audit of %(track)s ran out of time. Try again.") % words, detail)
    lines = [*map(wording.clip, audit.problems), *map(_line, audit.requirements)]
    if detail.deadline:
        lines.append(_("Last safe moment: %(text)s.") % {"text": detail.deadline.text})
    lines += wording.full_list(_("In none of its groups"), audit.unused)
    lines += wording.assumed(audit.assumed)
    if audit.complete:
        head = _("The plan completes %(track)s.") % words
        if audit.assumed:
            head = _("The plan completes %(track)s only if what is assumed below holds.") % words
        return Answer(wording.paged(head, lines, args.page), detail)
    head = _("%(track)s is not complete. %(status)s.") % words
    if audit.problems:
        head = _("%(track)s is not complete: a course that it depends on breaks a rule.") % words
    tool = "plan_for_track" if detail.status == Status.OPEN else "explain_infeasibility"
    step = Next(tool=tool, arguments={"track": code})
    return Answer(wording.paged(head, lines, args.page), detail, [step])


def _line(each: Requirement) -> str:
    words = {**asdict(each), "short": each.need - each.have}
    if each.unit == "rule":
        return wording.clip((_("Met: %(title)s.") if each.met else _("Unmet: %(title)s.")) % words)
    words["unit"] = _("credits") if each.unit == "credits" else pgettext("planner", "courses")
    met = _("%(title)s: met, %(have)g of %(need)g %(unit)s.")
    short = _("%(title)s: %(have)g of %(need)g %(unit)s, %(short)g short.")
    parts = [(met if each.met else short) % words]
    if each.courses:
        parts.append(_("Counted: %(codes)s.") % {"codes": wording.short_list(each.courses, 160)})
    if each.options:
        sentence = _("Choose from: %(codes)s.")
        parts.append(sentence % {"codes": wording.short_list(each.options, 120)})
    return " ".join(parts)


@read_action(gettext_lazy("List the last safe moments"))
def list_deadlines(call: Call[PlanState], args: WhichPage) -> Answer[Deadlines]:
    """For each open track, the last safe moment: what must be added by which term, or the track
    closes. The most urgent come first."""
    context = PlanContext.of(call)
    found = call.compute(find_deadlines, context.solver_input)
    due = sorted(
        (each.term, context.label(c), each.text) for c, each in found.tracks.items() if each
    )
    lines = [f"{name}: {text}." for _term, name, text in due]
    unhurried = [context.label(code) for code, each in found.tracks.items() if each is None]
    lines += wording.full_list(_("Need no particular course"), unhurried)
    head = _("Open tracks: %(count)d.") % {"count": len(found.tracks)}
    if not found.complete:
        head += " " + _("The search ran out of time, so some are left out.")
    return Answer(wording.paged(head, lines, args.page), found)
