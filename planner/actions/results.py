"""Results and grades. What has happened is recorded whatever the rules would have allowed."""

from functools import partial
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Input, Invalid, PageNumber, Refusal
from planner.actions.arguments import (
    ChosenCredits,
    CourseName,
    TermNumber,
    TrackName,
    read_action,
    write_action,
)
from planner.actions.writes import (
    change,
    conclude_fact,
    pin_edition,
    protection_faults,
    require_real,
)
from planner.engine.catalogue import RETAKE, unsized
from planner.events import CourseAdded, CourseSetAside, ResultRecorded
from planner.replies import wording
from planner.replies.record import headline, record_lines
from planner.services import results
from planner.services.change import PlanChange
from planner.services.context import PlanContext
from planner.services.grading import outcome
from planner.services.lookup import find_course, find_size, find_track
from planner.services.record import Record, attempts, record_of
from planner.state import Outcome, PlanState


class Result(Input):
    course: CourseName
    result: Annotated[
        Outcome | None,
        Field(description="By default, what the grade implies. “planned” takes a result back."),
    ] = None
    term: Annotated[
        TermNumber | None, Field(description="When it was taken. By default, where it is planned.")
    ] = None
    grade: Annotated[
        Annotated[str, Field(max_length=20)] | Annotated[float, Field(ge=0, le=100)] | None,
        Field(description="A letter or a mark on the catalogue's scale, such as B+ or 78."),
    ] = None
    credits: ChosenCredits = None


class RecordQuery(Input):
    track: Annotated[
        TrackName | None, Field(description="A track's name or code, to see its GPA too.")
    ] = None
    page: PageNumber = 1


@read_action(gettext_lazy("Show the record"))
def show_record(call: Call[PlanState], args: RecordQuery) -> Answer[Record]:
    """Show the student's results and grades term by term, the GPA overall and in each declared
    track, the credits earned, standing and residency."""
    context = PlanContext.of(call)
    asked = [find_track(context.catalogue, args.track).code] if args.track else []
    record = record_of(context, asked)
    return Answer(wording.paged(headline(record), record_lines(record), args.page), record)


@write_action(gettext_lazy("Record a result"))
def record_result(call: Call[PlanState], args: Result) -> Answer[PlanChange]:
    """Record that a course was completed, failed or withdrawn from, and its grade. No prerequisite,
    cap or protection refuses it; the reply says what it closed. Later courses that needed a pass
    or a better grade are taken out, and come back if the result is corrected. A second grade in
    another term is a retake."""
    was = PlanContext.of(call)
    fact = _fact(was, args)
    old = results.on_record(was.state, fact.course, fact.term)
    held = was.state.courses.get(fact.course)
    _check_order(was, fact)
    again = bool(held and held.grade and fact.grade) or (old is not None and held is not None)
    events = results.result_events(
        was.catalogue, was.state, fact, again=again or fact.course + RETAKE in was.plan.courses
    )
    if fact.result == "planned" and old is None:
        return change(call, was, events, in_past=True)
    pin_edition(call, was)
    call.record(*events)
    lines = [event.describe() for event in events]
    if held and held.term > fact.term and fact.result in ("failed", "withdrawn"):
        lines.append(_("It stays in term %(term)d, as a second attempt.") % {"term": held.term})
    lines += _put_back(call, was, fact) + _set_aside(call, was, fact)
    # Taking a result back makes it a plan again, and a plan must keep the protected tracks.
    if fact.result == "planned" and (faults := protection_faults(call, was, PlanContext.of(call))):
        raise Refusal(*faults)
    if fact.grade:
        lines.append(headline(record_of(PlanContext.of(call))))
    return conclude_fact(call, was, lines)


def _fact(context: PlanContext, args: Result) -> ResultRecorded:
    catalogue, state = context.catalogue, context.state
    text = f"{args.grade:g}" if isinstance(args.grade, int | float) else args.grade or ""
    result, grade = outcome(catalogue.scale, text, args.result)
    code = find_course(catalogue, args.course).code.removesuffix(RETAKE)
    require_real(code)
    term = args.term or _term_of(context, code, result)
    context.check_term(term)
    code = results.code_on_record(catalogue, state, code, term)
    if args.credits is not None:
        code = find_size(catalogue, code, args.credits)
    if not grade and (old := results.on_record(state, code, term)) and old[0] == result:
        grade = old[1]
    return ResultRecorded(course=code, term=term, result=result, grade=grade)


def _term_of(context: PlanContext, code: str, result: Outcome) -> int:
    """Where it is planned or, failing that, its latest attempt. Taking back goes the other way."""
    made = [a for a in attempts(context.state) if a.term and unsized(a.course) == unsized(code)]
    planned = [each for each in made if each.result == "planned"]
    passed = [each for each in made if each.result == "completed"]
    if found := (result == "planned" and passed) or planned or made:
        return found[-1].term
    reason = _("%(code)s is in no term of the plan.") % {"code": code}
    remedy = _("Give the term in which it was taken.")
    raise Invalid.of("not_planned", reason, remedy, field="term")


def _check_order(context: PlanContext, fact: ResultRecorded) -> None:
    """Refuse what would contradict the record itself."""
    state, words = context.state, fact.model_dump()
    if (held := state.courses.get(fact.course)) is None:
        return
    unsettled = 0 < held.term < fact.term and not held.completed
    if unsettled and fact.result in ("failed", "withdrawn"):
        reason = _("The plan holds %(course)s from before term %(term)d.") % words
        remedy = _("Give the term in which it was taken, or move it there first.")
        raise Refusal.of("already_planned", reason, remedy)
    retaken = any(each.course == fact.course for each in state.retaken)
    if retaken and fact.result == "planned" and held.term >= fact.term:
        reason = _("%(course)s was passed again after term %(term)d.") % words
        raise Refusal.of("retaken", reason, _("Take that back first."))


def _put_back(call: Call[PlanState], was: PlanContext, fact: ResultRecorded) -> list[str]:
    """The courses that the old result took out return to their terms, where they still fit."""
    old = was.state.failure(fact.course, fact.term) or was.state.courses.get(fact.course)
    if old is None or old.term != fact.term or fact.result in ("failed", "withdrawn"):
        return []
    plan = PlanContext.of(call).plan
    wanted = {code: term for code, term in old.set_aside.items() if code not in plan.courses}
    back = results.still_fitting(was.catalogue, plan, wanted)
    call.record(*(CourseAdded(course=code, term=term) for code, term in back.items()))
    left = [code for code in wanted if code not in back]
    sentences = [
        (_("Put back: %(codes)s."), list(back)),
        (_("Not put back, as they no longer fit: %(codes)s."), left),
    ]
    return [text % {"codes": wording.short_list(codes)} for text, codes in sentences if codes]


def _set_aside(call: Call[PlanState], was: PlanContext, fact: ResultRecorded) -> list[str]:
    if fact.result == "planned":
        return []
    lost = results.stranded(was.catalogue, was.plan, PlanContext.of(call).plan)
    set_aside = partial(CourseSetAside, failed=fact.course, failed_term=fact.term)
    call.record(*(set_aside(course=code, term=term) for code, term in lost.items()))
    sentence = _("Taken out, as they needed it: %(codes)s.")
    if fact.result == "completed" and fact.grade:
        sentence = _("Taken out, as they need a better grade or a retake: %(codes)s.")
    return [sentence % {"codes": wording.short_list(list(lost))}] if lost else []
