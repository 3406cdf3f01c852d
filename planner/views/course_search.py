"""Finding a course, and seeing what it would close before it is picked."""

from dataclasses import dataclass, field
from typing import Any

from handrail.actions.pagination import paginate
from planner.actions.closes import Closes
from planner.actions.compare import Comparison
from planner.actions.requirement import Requirement
from planner.engine.catalogue import RETAKE, Course, first_take
from planner.engine.check import all_dependents, faults_of_adding
from planner.engine.rules import describe
from planner.services.lookup import matching_courses, nearest_codes
from planner.tasks import preview_picks
from planner.views.page import Ask, PlanPage
from planner.views.suggestions import safest_first, suggestions

PAGE_SIZE = 6
MAX_COMPARED = 8


@dataclass
class Candidate:
    course: Course
    code: str
    """As it would be added: of a repeatable course, that of its next take."""
    term: int | None
    """Where it fits. If it fits nowhere, `obstacle` says why."""
    obstacle: str = ""
    checked: bool = False
    closes: list[str] = field(default_factory=list)
    forbidden: bool = False

    @property
    def key(self) -> str:
        return f"{self.term}:{self.code}"


def course_search(page: PlanPage) -> dict[str, Any]:
    context, words = page.context, page.query.get("q", "").strip()[:200]
    term = page.number("term", context.plan.open_terms)
    track = context.catalogue.tracks.get(page.query.get("in", ""))
    suggested = {} if words or track else suggestions(page, term)
    courses = [context.catalogue.courses[code] for code in suggested] or [
        course
        for course in matching_courses(context.catalogue, words)
        if not term or context.plan.offers(context.catalogue, course.code, term)
        if not track or course.code in track.courses
    ]
    last = paginate(courses, 1, PAGE_SIZE).count
    found = paginate(courses, page.number("page", range(1, last + 1)) or 1, PAGE_SIZE)
    shown = found.items
    if suggested:
        suggested = safest_first(page, {c.code: suggested[c.code] for c in shown}, move=not term)
        shown = [context.catalogue.courses[code] for code in suggested]
    candidates = [_candidate(page, c, suggested.get(c.code, term)) for c in shown]
    titles = {} if courses else {c.code: c.title for c in context.catalogue.courses.values()}
    return {
        "candidates": candidates,
        "ask_previews": _preview(page, candidates),
        "found": {"total": len(courses), "page": found.number, "pages": last, "term": term},
        "suggested": bool(suggested),
        "nearest": nearest_codes(words, titles) if words else [],
        **_last_answer(page),
        **_comparison(page),
    }


def _candidate(page: PlanPage, course: Course, term: int | None) -> Candidate:
    context = page.context
    code = context.next_take(course.code)
    term = term or context.likeliest_term(code)
    faults = faults_of_adding(context.catalogue, context.plan, code, term)
    return Candidate(course, code, None if faults else term, " ".join(f.reason for f in faults))


def _preview(page: PlanPage, candidates: list[Candidate]) -> Ask | None:
    """Fill in what each closes, or give the call that will find it out."""
    picks = {(each.code, each.term): each for each in candidates if each.term}
    if not picks:
        return None
    found = page.viewer.known(preview_picks, page.context.candidates(picks))
    if found is None:
        return Ask("preview_courses", {"picks": [{"course": c, "term": t} for c, t in picks]})
    for pick in found.picks:
        candidate = picks[pick.course, pick.term]
        candidate.checked, candidate.closes = True, page.names(pick.closed)
        candidate.forbidden = not page.context.state.protected.keys().isdisjoint(
            pick.closed + pick.unsure
        )
    return None


def _last_answer(page: PlanPage) -> dict[str, Any]:
    last, answer = page.latest("what_this_closes"), page.answer("what_this_closes", Closes)
    if not (last and answer and answer.catalogue_revision == page.context.edition.revision):
        return {}
    return {"answer": answer, "answer_origin": last.record.origin}


def _comparison(page: PlanPage) -> dict[str, Any]:
    """Of the picks that are ticked or, with none ticked, of those that the agent compared."""
    context, comparison = page.context, page.answer("compare_options", Comparison)
    terms = {str(term): term for term in context.plan.open_terms}
    ticked = (key.partition(":") for key in dict.fromkeys(page.query.getlist("pick")))
    picks = [
        (code, terms[term])
        for term, _, code in ticked
        if term in terms and code in context.catalogue.courses and code not in context.plan.courses
    ][:MAX_COMPARED]
    last = page.latest("compare_options")
    theirs = not picks and last is not None and last.record.origin != "page"
    if comparison and not theirs and [(o.course, o.term) for o in comparison.options] != picks:
        comparison = None
    options = [{"course": code, "term": term} for code, term in picks]
    ask = Ask("compare_options", {"options": options}, bool(comparison)) if picks[1:] else None
    return {"picks": [f"{t}:{c}" for c, t in picks], "comparison": comparison, "ask_options": ask}


def course_sheet(page: PlanPage) -> dict[str, Any] | None:
    """All about the course that the address names, planned or not."""
    context, code = page.context, page.query.get("course", "")
    course, placement = context.catalogue.course(code), context.state.courses.get(code)
    if course is None:
        return {"code": code, "placement": placement} if placement else None
    terms = context.fitting_terms(context.next_take(code))
    candidates = [Candidate(course, context.next_take(code), term) for term in terms]
    found = page.answer("explain_requirement", Requirement)
    found = found if found and found.course == code else None
    return {
        "code": code,
        "course": course,
        "requires": describe(course.requires) if course.requires else "",
        "excludes": context.catalogue.conflicts(code),
        "placement": placement,
        "sizes": [context.catalogue.credits(size) for size in context.catalogue.sizes(code)],
        "retake": code + RETAKE if code in context.plan.grades else "",
        "conditions": context.unrecorded(code),
        "permissions": context.state.permissions.get(first_take(code), []),
        "waived": code in context.plan.waived,
        "failed": [each.term for each in context.state.failed if each.course == code],
        "needed_by": all_dependents(context.catalogue, context.plan, code) if placement else [],
        "candidates": candidates,
        "ask_previews": _preview(page, candidates),
        "requirement": found,
        "ask": Ask("explain_requirement", {"course": code}, bool(found)),
    }
