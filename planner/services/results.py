"""Which events put a result on the record, and which planned courses it leaves stranded."""

from itertools import count, takewhile

from handrail.actions import Event
from planner.engine.catalogue import RETAKE, Catalogue, first_take, take, unsized
from planner.engine.check import binding_rule, missing, violations
from planner.engine.plan import Plan
from planner.engine.rules import leaves
from planner.events import CourseRemoved, ResultRecorded
from planner.services.record import attempts
from planner.state import Outcome, PlanState


def code_on_record(catalogue: Catalogue, state: PlanState, code: str, term: int) -> str:
    """The take and size of the course that a result in that term belongs to."""
    if first_take(code) != code:
        return code
    numbered = (take(code, number) for number in count(1))
    takes = list(takewhile(catalogue.courses.__contains__, numbered))
    for each in attempts(state):
        if each.term == term and unsized(each.course) in takes:
            return each.course
    held = {unsized(each): each for each in state.courses}
    codes = [held.get(each, each) for each in takes]
    return next((each for each in codes if not _is_passed(state, each)), codes[0])


def _is_passed(state: PlanState, code: str) -> bool:
    held = state.courses.get(code)
    return held is not None and (held.completed or not held.term)


def result_events(
    catalogue: Catalogue,
    state: PlanState,
    fact: ResultRecorded,
    *,
    again: bool,
) -> list[Event[PlanState]]:
    """With `again`, a pass in another term is a further attempt, and not a correction."""
    events: list[Event[PlanState]] = []
    for size in catalogue.sizes(fact.course):
        if size != fact.course and (other := state.courses.get(size)):
            if _is_passed(state, size) and other.term != fact.term:
                fact = fact.model_copy(update={"course": size})
            elif other.term == fact.term or fact.result in ("completed", "planned"):
                events.append(CourseRemoved(course=size, term=other.term))
    held = state.courses.get(fact.course)
    if not (held and again and _is_passed(state, fact.course)) or held.term == fact.term:
        return [*events, fact]
    if held.term < fact.term:
        planned = state.courses.get(fact.course + RETAKE)
        # A pass in an earlier term than planned is that retake. The fold sees to the same term.
        if planned and planned.term > fact.term and _is_new_pass(state, fact):
            events.append(CourseRemoved(course=fact.course + RETAKE, term=planned.term))
        return [*events, fact.model_copy(update={"retake": True})]
    if fact.result != "completed":
        return [*events, fact]
    later = {"term": held.term, "grade": held.grade, "retake": True}
    return [*events, fact, fact.model_copy(update=later)]


def _is_new_pass(state: PlanState, fact: ResultRecorded) -> bool:
    known = any((each.course, each.term) == (fact.course, fact.term) for each in state.retaken)
    return fact.result == "completed" and not known


def on_record(state: PlanState, code: str, term: int) -> tuple[Outcome, str] | None:
    """The result and grade of the attempt in that term, if there is one."""
    found = (each for each in attempts(state) if (each.course, each.term) == (code, term))
    return next(((each.result, each.grade) for each in found), None)


def stranded(catalogue: Catalogue, before: Plan, after: Plan) -> dict[str, int]:
    """The courses of open terms that now lack something that they had, directly or in turn."""

    def lacks_more(code: str, term: int) -> bool:
        gap = missing(catalogue, after, binding_rule(catalogue, after, code), term)
        old = gap and missing(catalogue, before, binding_rule(catalogue, before, code), term)
        return not set(leaves(gap)) <= set(leaves(old))

    found: dict[str, int] = {}
    while more := {
        code: term
        for code, term in after.courses.items()
        if term in after.open_terms and before.courses.get(code) == term and lacks_more(code, term)
    }:
        found |= more
        after = after.without(*more)
    return found


def still_fitting(catalogue: Catalogue, plan: Plan, courses: dict[str, int]) -> dict[str, int]:
    """They are tried together, since some may need each other."""
    kept = {code: term for code, term in courses.items() if term in plan.open_terms}
    while broken := kept.keys() & violations(catalogue, plan.adding(kept)):
        del kept[max(broken)]
    return kept
