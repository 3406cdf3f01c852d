"""Searching the catalogue."""

from textwrap import shorten
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, paginate
from planner.actions.arguments import TermNumber, TrackName, read_action
from planner.engine.catalogue import Course, take
from planner.engine.credits import Amount
from planner.engine.rules import describe
from planner.replies import wording
from planner.services.context import PlanContext
from planner.services.lookup import find_track, matching_courses, nearest_codes
from planner.state import PlanState
from planner.tasks import preview_picks

PAGE_SIZE = 6


class CourseQuery(Input):
    query: Annotated[
        str, Field(max_length=200, description="Words of a title, or part of a code.")
    ] = ""
    term: Annotated[
        TermNumber | None, Field(description="Only courses offered in this term, counted from 1.")
    ] = None
    track: Annotated[
        TrackName | None, Field(description="Only courses that this track lists, by name or code.")
    ] = None
    closes: Annotated[
        bool, Field(description="True also names the tracks that each course would close.")
    ] = False
    page: PageNumber = 1


class Closing(BaseModel):
    """What a course would close in the term asked for, or in the first where it fits."""

    term: int
    closed: list[str]
    unknown: list[str]
    protected: bool


class FoundCourse(BaseModel):
    code: str
    title: str
    credits: Amount
    offered: list[str]
    requires: str
    planned_term: int | None
    fits_terms: list[int]
    """Where the catalogue's rules allow it now. It may still close a track."""
    repeats: bool = False
    preview: Closing | None = None


class Found(BaseModel):
    total: int
    page: int
    pages: int
    courses: list[FoundCourse]


@read_action(gettext_lazy("Search courses"))
def search_courses(call: Call[PlanState], args: CourseQuery) -> Answer[Found]:
    """Search the catalogue by code or title. Gives each course's credits, what it needs, and the
    terms of this plan in which it fits now."""
    context = PlanContext.of(call)
    matches = _matches(context, args)
    page = paginate(matches, args.page, PAGE_SIZE)
    courses = [_found(context, course) for course in page.items]
    if args.closes:
        _preview(call, context, courses, args.term)
    data = Found(total=len(matches), page=page.number, pages=page.count, courses=courses)
    if not courses:
        return Answer(_nothing(context, args), data)
    head = _("Courses found: %(total)d.") % {"total": len(matches)}
    steps = [
        Next(
            tool="what_this_closes",
            arguments={"course": course.code, "term": term},
            why=_("Ask this of a course before adding it."),
        )
        for course in courses
        for term in course.fits_terms
        if args.term in (None, term)
    ]
    return Answer("\n".join([head, *map(_line, courses), page.note]), data, steps[:1])


def _matches(context: PlanContext, args: CourseQuery) -> list[Course]:
    courses = matching_courses(context.catalogue, args.query)
    if args.term:
        context.check_term(args.term)
        courses = [c for c in courses if context.plan.offers(context.catalogue, c.code, args.term)]
    if args.track:
        listed = set(find_track(context.catalogue, args.track).courses)
        courses = [c for c in courses if c.code in listed]
    return courses


def _preview(
    call: Call[PlanState], context: PlanContext, courses: list[FoundCourse], term: int | None
) -> None:
    picks = {
        (context.next_take(course.code), fitting[0]): course
        for course in courses
        if (fitting := [t for t in course.fits_terms if term in (None, t)])
    }
    for pick in call.compute(preview_picks, context.candidates(picks)).picks if picks else ():
        course = picks[pick.course, pick.term]
        course.preview = Closing(
            term=pick.term,
            closed=list(map(context.label, pick.closed)),
            unknown=list(map(context.label, pick.unknown)),
            protected=not context.state.protected.keys().isdisjoint(pick.closed + pick.unknown),
        )


def _found(context: PlanContext, course: Course) -> FoundCourse:
    return FoundCourse(
        code=course.code,
        title=course.title,
        credits=course.credits,
        offered=list(course.terms),
        requires=describe(course.requires) if course.requires else "",
        planned_term=context.plan.courses.get(course.code),
        repeats=take(course.code, 2) in context.catalogue.courses,
        fits_terms=context.fitting_terms(context.next_take(course.code)),
    )


def _line(course: FoundCourse) -> str:
    title = shorten(course.title, 60, placeholder="…")
    parts = [f"{course.code} {title}, " + _("%(credits)g credits.") % dict(course)]
    if course.requires:
        rule = shorten(course.requires, 90, placeholder="…")
        parts.append(_("Needs %(rule)s.") % {"rule": rule})
    if course.repeats:
        parts.append(_("Repeatable."))
    if course.planned_term:
        parts.append(_("Planned in term %(planned_term)d.") % dict(course))
    elif course.planned_term == 0:
        parts.append(_("Held from before the plan."))
    if course.fits_terms:
        terms = ", ".join(map(str, course.fits_terms))
        parts.append(_("Fits term %(terms)s.") % {"terms": terms})
    elif course.planned_term is None:
        terms = ", ".join(course.offered) or _("never")
        parts.append(_("Fits no term yet; offered: %(terms)s.") % {"terms": terms})
    if preview := course.preview:
        names = wording.short_list(preview.closed, 60) or (
            _("unknown") if preview.unknown else _("none")
        )
        sentence = _("In term %(term)d closes: %(names)s.")
        parts.append(sentence % {"term": preview.term, "names": names})
    return " ".join(parts)


def _nothing(context: PlanContext, args: CourseQuery) -> str:
    if args.term or args.track:
        return _("No course matches. Try again without the term or the track.")
    titles = {code: course.title for code, course in context.catalogue.courses.items()}
    near = ", ".join(f"{code} ({titles[code]})" for code in nearest_codes(args.query, titles))
    return _("No course matches. The nearest are: %(names)s.") % {"names": near or _("none")}
