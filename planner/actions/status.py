"""A plan's terms, and the status of its tracks."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Next, PageNumber
from planner.actions.arguments import TrackName, read_action
from planner.actions.writes import survey
from planner.engine.answers import Status
from planner.replies import wording
from planner.replies.conditions import only_if, provided
from planner.services import catalogues
from planner.services.context import PlanContext
from planner.services.lookup import find_track
from planner.services.summary import PlanSummary, TrackSummary, summarise
from planner.state import PlanState

MAX_TRACKS_EXPLAINED = 8


class StatusQuery(Input):
    track: Annotated[
        TrackName | None, Field(description="A track's name or code, to see a way to finish it.")
    ] = None
    page: PageNumber = 1


@read_action(gettext_lazy("Check the plan"), when=[])
def plan_status(call: Call[PlanState], args: StatusQuery) -> Answer[PlanSummary]:
    """Show the plan: each term's courses and credits, and which tracks (majors, minors) are open,
    closed or protected. Given a track, show a checked schedule that would finish it."""
    if (context := PlanContext.find(call)) is None:
        return without_catalogue(call)
    asked = find_track(context.catalogue, args.track) if args.track else None
    plan = summarise(context, survey(call, context))
    if asked:
        track = next(track for track in plan.tracks if track.code == asked.code)
        head = f"{track.name}: {wording.status_words()[track.status]}."
        if track.status == Status.OPEN and track.assumed:
            head = _is_open(track)
        if track.terms_needed:
            head = f"{track.name}: {wording.too_long(track.terms_needed)}"
        tool = "plan_for_track" if track.status == Status.OPEN else "explain_infeasibility"
        step = Next(tool=tool, arguments={"track": track.code})
        return Answer(wording.paged(head, _track_lines(track), args.page), plan, [step])
    conditions = _of_courses(plan)
    head = provided(_("%(catalogue)s: %(credits)g credits planned.") % dict(plan), conditions)
    head += " " + wording.track_counts(plan)
    steps = [] if plan.credits else [wording.find_courses()]
    if plan.degree:
        head += " " + _("Degree: %(degree)s.") % dict(plan)
    elif context.catalogue.degrees:
        head += " " + _("No degree is chosen, so only the tracks' rules apply.")
        steps.append(Next(tool="set_plan", why=_("Ask the student for their degree.")))
    return Answer(wording.paged(head, _plan_lines(plan), args.page), plan, steps)


def without_catalogue(call: Call[PlanState]) -> Answer[PlanSummary]:
    names = [str(edition) for edition in catalogues.editions(call)]
    if not names:
        text = _("This site has no catalogue yet. Ask its admin to import one.")
        return Answer(text, PlanSummary())
    text = _("This plan has no catalogue yet. There are: %(names)s.")
    step = Next(tool="choose_catalogue", why=_("Ask the student which one is theirs."))
    return Answer(text % {"names": wording.short_list(names, 1000)}, PlanSummary(), [step])


def _plan_lines(plan: PlanSummary) -> list[str]:
    """What the student has chosen, and what is closed, come before the long lists."""
    chosen = [track for track in plan.tracks if track.declared or track.protected_since]
    lines = [*map(_standing, chosen), *wording.term_lines(plan)]
    lines += [
        wording.clip(_("No longer fits the catalogue: %(problem)s") % {"problem": problem})
        for term in plan.terms
        for course in term.courses
        for problem in course.problems
    ]
    conditional = [track for track in plan.tracks if track.assumed]
    doubtful = [track.name for track in conditional]
    for status, heading in wording.status_words().items():
        names = [name for name in wording.names_of(plan, status) if name not in doubtful]
        lines += wording.full_list(heading, names)
        if status == Status.OPEN:
            lines += wording.full_list(_("Open only on conditions"), doubtful)
            lines += wording.unproved([track.name for track in conditional if track.unproved])
    lines += wording.longer_lines(plan)
    if len(conditional) > MAX_TRACKS_EXPLAINED:
        lines.append(_("Give `track` to see the conditions of one."))
        conditional = chosen
    return lines + wording.assumed(
        [*_of_courses(plan), *(t for c in conditional for t in c.assumed)]
    )


def _of_courses(plan: PlanSummary) -> list[str]:
    return [text for term in plan.terms for course in term.courses for text in course.assumed]


def _is_open(track: TrackSummary) -> str:
    claim = _("%(track)s is open.") % {"track": track.name}
    return only_if(claim, track.assumed, unproved=track.unproved)


def _standing(track: TrackSummary) -> str:
    if not track.kind:
        return _("%(track)s is not offered in this catalogue or degree.") % {"track": track.name}
    if track.status == Status.OPEN:
        return wording.clip(_is_open(track))
    return f"{track.name}: {wording.status_words()[track.status]}."


def _track_lines(track: TrackSummary) -> list[str]:
    lines = []
    if track.protected_since:
        lines.append(_("Protected since %(date)s.") % {"date": track.protected_since.date()})
    if route := wording.schedule_lines(track.schedule, track.electives):
        lines += [_("One checked way to finish it, not the only one:"), *route]
    elif track.status == Status.OPEN and track.assumed:
        lines.append(_("The planned courses finish it only if its conditions hold."))
    elif track.status == Status.OPEN:
        lines.append(_("The planned courses already finish it."))
    return lines + wording.assumed(track.assumed)
