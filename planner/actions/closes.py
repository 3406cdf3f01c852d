"""Which tracks one course would close or narrow."""

from operator import not_
from typing import Annotated
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, Refusal
from planner.actions.arguments import CourseName, TermNumber, read_action
from planner.actions.writes import permission_steps, survey
from planner.engine.check import assumptions, faults_of_adding
from planner.replies import wording
from planner.replies.conditions import provided
from planner.services.context import PlanContext, as_faults
from planner.services.lookup import find_course
from planner.services.payloads import Effect
from planner.state import PlanState
from planner.tasks import weigh_pick


class Option(Input):
    course: CourseName
    term: Annotated[
        TermNumber | None,
        Field(description="The plan's term, counted from 1. By default, the first where it fits."),
    ] = None


class WhatIf(Option):
    page: PageNumber = 1


class NamedTrack(BaseModel):
    code: str
    name: str
    protected: bool
    assumed: list[str] = []
    """The unchecked conditions on which it stays open."""
    unproved: bool = Field(default=False, exclude_if=not_)
    """True if time ran out first: `assumed` is enough, but fewer conditions may do."""


class Loss(NamedTrack):
    reason: str
    courses: list[str]
    """For a closed track, the blocking courses; for a narrowed one, those now out of reach."""


class Closes(BaseModel):
    course: str
    title: str
    term: int
    closed: list[Loss]
    narrowed: list[Loss]
    still_open: list[NamedTrack]
    unknown: list[NamedTrack]
    complete: bool
    assumed: list[str]
    catalogue_revision: UUID
    unsure: list[NamedTrack] = Field(default=[], exclude_if=not_)
    """Those of `still_open` that the pick leaves to depend on a further condition."""
    splits: bool = False
    """Whether the tracks that are protected together would no longer be possible together."""

    @property
    def forbidden(self) -> bool:
        return self.splits or any(t.protected for t in [*self.closed, *self.unknown, *self.unsure])


@read_action(gettext_lazy("What does this close?"))
def what_this_closes(call: Call[PlanState], args: WhatIf) -> Answer[Closes]:
    """Find out which tracks (majors, minors) could no longer be finished, and which would have
    fewer options, if a course were taken in a term. Names the blocking course. Changes nothing."""
    context = PlanContext.of(call)
    code = context.next_take(find_course(context.catalogue, args.course).code)
    term = args.term or context.likeliest_term(code)
    context.check_term(term)
    if faults := faults_of_adding(context.catalogue, context.plan, code, term):
        raise Refusal(*as_faults(faults), next=permission_steps(context, {code: term}))
    # The page shows the answer beside each track's present state, so have that found as well.
    survey(call, context)
    answer = weigh(call, context, code, term)
    head = _head(answer)
    return Answer(wording.paged(head, _lines(answer), args.page), answer, _next(answer))


def weigh(call: Call[PlanState], context: PlanContext, code: str, term: int) -> Closes:
    return _answer(
        context, call.state, code, term, call.compute(weigh_pick, context.pick(code, term))
    )


def _answer(context: PlanContext, state: PlanState, code: str, term: int, effect: Effect) -> Closes:
    def named(track: str) -> NamedTrack:
        return NamedTrack(
            code=track,
            name=context.label(track),
            protected=track in state.protected,
            assumed=effect.assumed.get(track, []),
            unproved=track in effect.unproved,
        )

    def loss(track: str, reason: str, courses: tuple[str, ...]) -> Loss:
        return Loss(**dict(named(track)), reason=reason, courses=list(courses))

    closed = sorted(effect.closed, key=lambda each: each.track not in state.protected)
    return Closes(
        course=code,
        title=find_course(context.catalogue, code).title,
        term=term,
        closed=[loss(each.track, each.reason, each.blocking) for each in closed],
        narrowed=[loss(each.track, each.reason, each.lost) for each in effect.narrowed],
        still_open=[named(track) for track in effect.still_open],
        unknown=[named(track) for track in effect.unknown],
        complete=effect.complete,
        assumed=assumptions(context.catalogue, context.plan.adding({code: term}), [code]),
        catalogue_revision=context.edition.revision,
        unsure=[named(track) for track in effect.unsure],
        splits=effect.splits,
    )


def _head(answer: Closes) -> str:
    words = {
        **dict(answer),
        "names": wording.short_list([track.name for track in answer.closed], 450),
        "narrowed": len(answer.narrowed),
        "open": len(answer.still_open),
    }
    if answer.closed:
        parts = [_("%(course)s in term %(term)d closes: %(names)s.")]
    elif answer.unknown:
        parts = [_("It is not known whether %(course)s in term %(term)d closes a track.")]
    else:
        parts = [_("%(course)s in term %(term)d closes no track.")]
    further = (text for track in answer.unsure for text in track.assumed)
    first = provided(parts.pop() % words, [*answer.assumed, *further])
    parts.append(_("Tracks still open: %(open)d, of which narrowed: %(narrowed)d."))
    if conditional := sum(bool(track.assumed) for track in answer.still_open):
        parts.append(_("Of these, open only on conditions: %d.") % conditional)
    if not answer.complete:
        parts.append(_("The search ran out of time, so more may be closed or narrowed."))
    if answer.splits and not any(track.protected for track in answer.closed):
        parts.append(_("The protected tracks would not stay possible together."))
    if answer.forbidden:
        parts.append(_("A protected track is at stake, so adding it will be refused."))
    return f"{first} " + " ".join(parts) % words


def _lines(answer: Closes) -> list[str]:
    conditional = [track for track in answer.still_open if track.assumed]
    return [
        *(_loss_line(_("Closed"), track) for track in answer.closed),
        *wording.full_list(_("Unknown"), [track.name for track in answer.unknown]),
        *wording.full_list(
            _("Left open only on a further condition"), [t.name for t in answer.unsure]
        ),
        *wording.assumed(answer.assumed),
        *(_loss_line(_("Narrowed"), track) for track in answer.narrowed),
        *wording.full_list(_("Open only on conditions"), [t.name for t in conditional]),
        *wording.unproved([t.name for t in conditional if t.unproved]),
        *wording.assumed(
            t for track in conditional for t in track.assumed if t not in answer.assumed
        ),
    ]


def _loss_line(label: str, track: Loss) -> str:
    subject = "" if track.reason.startswith(f"{track.name} ") else f", {track.name}"
    return wording.clip(f"{label}{subject}: {track.reason}")


def _next(answer: Closes) -> list[Next]:
    if answer.forbidden:
        return [wording.find_courses()]
    pick = {"course": answer.course, "term": answer.term}
    if not answer.closed:
        return [Next(tool="add_course", arguments=pick, why=_("If the student wants it."))]
    keep = {"track": answer.closed[0].code}
    return [
        Next(tool="add_course", arguments=pick, why=_("Only if the student accepts the loss.")),
        Next(tool="protect_track", arguments=keep, why=_("If the student wants to keep it.")),
    ]
