"""Comparing what several courses would close."""

from collections.abc import Sequence
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Next, PageNumber
from planner.actions.arguments import read_action
from planner.actions.closes import Closes, NamedTrack, Option, weigh
from planner.engine.check import faults_of_adding
from planner.replies import wording
from planner.replies.conditions import provided
from planner.services.context import PlanContext, as_faults
from planner.services.lookup import find_course
from planner.state import PlanState


class Options(Input):
    options: Annotated[
        list[Option], Field(min_length=2, max_length=8, description="The picks to compare.")
    ]
    page: PageNumber = 1


class ComparedOption(BaseModel):
    course: str
    term: int
    faults: list[Fault]
    """The catalogue's rules that it breaks. If there are any, it has no `effect`."""
    effect: Closes | None


class Comparison(BaseModel):
    options: list[ComparedOption]


@read_action(gettext_lazy("Compare options"))
def compare_options(call: Call[PlanState], args: Options) -> Answer[Comparison]:
    """Compare two or more picks side by side: which tracks each would close, and which it would
    keep open. Changes nothing."""
    context = PlanContext.of(call)
    codes = [context.next_take(find_course(context.catalogue, o.course).code) for o in args.options]
    terms = [o.term or context.likeliest_term(c) for o, c in zip(args.options, codes, strict=True)]
    context.check_term(max(terms))
    options = [_compared(call, context, *pick) for pick in zip(codes, terms, strict=True)]
    effects = [option.effect for option in options if option.effect]
    kept = [[track.name for track in effect.still_open] for effect in effects]
    by_all = [name for name in next(iter(kept), []) if all(name in names for names in kept)]
    lines = [line for option in options for line in _lines(option, by_all)]
    lines += wording.full_list(_("Open after every allowed option"), by_all)
    lines += wording.assumed(text for effect in effects for text in effect.assumed)
    lines += wording.assumed(t for e in effects for track in e.still_open for t in track.assumed)
    unproved = (track.name for e in effects for track in e.still_open if track.unproved)
    lines += wording.unproved(list(dict.fromkeys(unproved)))
    steps = [
        Next(
            tool="add_course",
            arguments={"course": effect.course, "term": effect.term},
            why=_("If the student chooses it."),
        )
        for effect in effects
        if not effect.forbidden
    ]
    conditions = [text for effect in effects for text in effect.assumed]
    verdicts = wording.short_list(list(map(_verdict, options)), 400)
    head = provided(_("Each by itself: %(verdicts)s.") % {"verdicts": verdicts}, conditions)
    text = wording.paged(head, list(dict.fromkeys(lines)), args.page)
    return Answer(text, Comparison(options=options), steps)


def _compared(call: Call[PlanState], context: PlanContext, code: str, term: int) -> ComparedOption:
    faults = as_faults(faults_of_adding(context.catalogue, context.plan, code, term))
    effect = None if faults else weigh(call, context, code, term)
    return ComparedOption(course=code, term=term, faults=faults, effect=effect)


def _verdict(option: ComparedOption) -> str:
    if (effect := option.effect) is None:
        return _("%(course)s is not allowed in term %(term)d") % dict(option)
    words = {**dict(option), "closed": len(effect.closed)}
    if effect.unknown:
        return _("%(course)s in term %(term)d closes %(closed)d or more") % words
    if len(effect.closed) == 1:
        words["track"] = effect.closed[0].name
        return _("%(course)s in term %(term)d closes %(track)s") % words
    return _("%(course)s in term %(term)d closes %(closed)d tracks") % words


def _lines(option: ComparedOption, by_all: list[str]) -> list[str]:
    pick = _("%(course)s in term %(term)d") % dict(option)
    if (effect := option.effect) is None:
        reasons = " ".join(fault.reason for fault in option.faults)
        return [
            wording.clip(_("%(pick)s is not allowed: %(why)s") % {"pick": pick, "why": reasons})
        ]
    headings: dict[str, Sequence[NamedTrack]] = {
        _("%(pick)s closes"): effect.closed,
        _("%(pick)s keeps open what another option closes"): [
            t for t in effect.still_open if t.name not in by_all
        ],
        _("%(pick)s leaves open only on a further condition"): effect.unsure,
        _("%(pick)s narrows"): effect.narrowed,
        _("%(pick)s, unknown as time ran out"): effect.unknown,
    }
    lines = (
        [] if effect.closed or effect.unknown else [_("%(pick)s closes no track.") % {"pick": pick}]
    )
    for heading, tracks in headings.items():
        lines += wording.full_list(heading % {"pick": pick}, [track.name for track in tracks])
    if effect.forbidden:
        lines.append(_("%(pick)s would be refused, to keep what is protected.") % {"pick": pick})
    return lines
