"""Finding a course, and seeing what it would close before it is picked."""

from dataclasses import dataclass, field
from math import ceil
from typing import Any

from planner.actions.closes import Closes
from planner.actions.compare import Comparison
from planner.actions.requirement import Requirement
from planner.engine.catalogue import Course
from planner.engine.check import fallout, faults_of_adding
from planner.engine.rules import describe
from planner.services.lookup import matching_courses, nearest_codes
from planner.tasks import preview_picks
from planner.views.page import Ask, Screen
from planner.views.suggestions import safest_first, suggestions

COURSES_A_PAGE = 6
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


def finder(screen: Screen) -> dict[str, Any]:
    desk, words = screen.desk, screen.query.get("q", "").strip()[:200]
    term = screen.number("term", desk.plan.open_terms)
    track = desk.catalogue.tracks.get(screen.query.get("in", ""))
    suggested = {} if words or track else suggestions(screen, term)
    courses = [desk.catalogue.courses[code] for code in suggested] or [
        course
        for course in matching_courses(desk.catalogue, words)
        if not term or desk.plan.offers(desk.catalogue, course.code, term)
        if not track or course.code in track.courses
    ]
    pages = ceil(len(courses) / COURSES_A_PAGE)
    page = screen.number("page", range(1, pages + 1)) or 1
    shown = courses[(page - 1) * COURSES_A_PAGE : page * COURSES_A_PAGE]
    if suggested:
        suggested = safest_first(screen, {c.code: suggested[c.code] for c in shown}, move=not term)
        shown = [desk.catalogue.courses[code] for code in suggested]
    candidates = [_candidate(screen, c, suggested.get(c.code, term)) for c in shown]
    titles = {} if courses else {c.code: c.title for c in desk.catalogue.courses.values()}
    return {
        "candidates": candidates,
        "ask_previews": _preview(screen, candidates),
        "found": {"total": len(courses), "page": page, "pages": pages, "term": term},
        "suggested": bool(suggested),
        "nearest": nearest_codes(words, titles) if words else [],
        **_last_answer(screen),
        **_comparison(screen),
    }


def _candidate(screen: Screen, course: Course, term: int | None) -> Candidate:
    desk = screen.desk
    code = desk.next_take(course.code)
    term = term or desk.likeliest_term(code)
    faults = faults_of_adding(desk.catalogue, desk.plan, code, term)
    return Candidate(course, code, None if faults else term, " ".join(f.reason for f in faults))


def _preview(screen: Screen, candidates: list[Candidate]) -> Ask | None:
    """Fill in what each closes, or give the call that will find it out."""
    picks = {(each.code, each.term): each for each in candidates if each.term}
    if not picks:
        return None
    found = screen.viewer.known(preview_picks, screen.desk.candidates(picks))
    if found is None:
        return Ask("preview_courses", {"picks": [{"course": c, "term": t} for c, t in picks]})
    for pick in found.picks:
        candidate = picks[pick.course, pick.term]
        candidate.checked, candidate.closes = True, screen.names(pick.closed)
        candidate.forbidden = not screen.desk.state.protected.keys().isdisjoint(pick.closed)
    return None


def _last_answer(screen: Screen) -> dict[str, Any]:
    last, answer = screen.latest("what_this_closes"), screen.answer("what_this_closes", Closes)
    if not (last and answer and answer.catalogue_revision == screen.desk.edition.revision):
        return {}
    return {"answer": answer, "answer_origin": last.record.origin}


def _comparison(screen: Screen) -> dict[str, Any]:
    """Of the picks that are ticked or, with none ticked, of those that the agent compared."""
    desk, comparison = screen.desk, screen.answer("compare_options", Comparison)
    terms = {str(term): term for term in desk.plan.open_terms}
    ticked = (key.partition(":") for key in dict.fromkeys(screen.query.getlist("pick")))
    picks = [
        (code, terms[term])
        for term, _, code in ticked
        if term in terms and code in desk.catalogue.courses and code not in desk.plan.courses
    ][:MAX_COMPARED]
    last = screen.latest("compare_options")
    theirs = not picks and last is not None and last.record.origin != "page"
    if comparison and not theirs and [(o.course, o.term) for o in comparison.options] != picks:
        comparison = None
    options = [{"course": code, "term": term} for code, term in picks]
    ask = Ask("compare_options", {"options": options}, bool(comparison)) if picks[1:] else None
    return {"picks": [f"{t}:{c}" for c, t in picks], "comparison": comparison, "ask_options": ask}


def course_sheet(screen: Screen) -> dict[str, Any] | None:
    """All about the course that the address names, planned or not."""
    desk, code = screen.desk, screen.query.get("course", "")
    course, placement = desk.catalogue.courses.get(code), desk.state.courses.get(code)
    if course is None:
        return {"code": code, "placement": placement} if placement else None
    terms = desk.fitting_terms(desk.next_take(code))
    candidates = [Candidate(course, desk.next_take(code), term) for term in terms]
    found = screen.answer("explain_requirement", Requirement)
    found = found if found and found.course == code else None
    return {
        "code": code,
        "course": course,
        "requires": describe(course.requires) if course.requires else "",
        "excludes": desk.catalogue.conflicts(code),
        "placement": placement,
        "waived": code in desk.plan.waived,
        "failed": [each.term for each in desk.state.failed if each.course == code],
        "needed_by": fallout(desk.catalogue, desk.plan, code) if placement else [],
        "candidates": candidates,
        "ask_previews": _preview(screen, candidates),
        "requirement": found,
        "ask": Ask("explain_requirement", {"course": code}, bool(found)),
    }
