"""What a transcript would put on a plan. The preview shows it, and the import records it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.actions import Event, Invalid, Stamp
from handrail.files import BadValue, Problem
from planner import events
from planner.engine.catalogue import RETAKE, Catalogue
from planner.engine.credits import STEP
from planner.engine.plan import MAX_TERMS, Plan
from planner.formats.codes import squash
from planner.formats.term_names import NamedTerm, read_term
from planner.formats.transcript import PENDING_GRADES, TRANSFER_GRADES, Entry, Transcript
from planner.services import results
from planner.services.context import PlanContext
from planner.services.grading import outcome
from planner.services.lookup import find_size
from planner.services.record import Attempt, attempts
from planner.state import Outcome, PlanState

STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(["completed", "complete", "passed", "pass", "taken", "이수"], "completed"),
    **dict.fromkeys(["failed", "fail"], "failed"),
    **dict.fromkeys(["withdrawn", "withdrew", "withdrawal", "dropped"], "withdrawn"),
    **dict.fromkeys(["planned", "inprogress", "enrolled", "registered", "current"], "planned"),
}


@dataclass
class Draft:
    """Events, and the state that they lead to."""

    catalogue: Catalogue
    state: PlanState
    events: list[Event[PlanState]] = field(default_factory=list)
    read: list[Attempt] = field(default_factory=list)
    """Each course that was understood, whether or not the plan had it already."""
    left: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What else changes."""

    @property
    def plan(self) -> Plan:
        return self.state.plan(self.catalogue)

    def add(self, *new: Event[PlanState], noted: bool = False) -> None:
        for event in new:
            event.apply(self.state, Stamp(0, 0, "", timezone.now()))
            self.events.append(event)
            if noted:
                self.notes.append(event.describe())


def draft_of(context: PlanContext, transcript: Transcript) -> Draft:
    catalogue = context.catalogue
    draft = Draft(catalogue, context.state.model_copy(deep=True), left=list(transcript.left))
    dated = [(entry, _when(catalogue, entry)) for entry in transcript.entries]
    _shape_terms(draft, [when for entry, when in dated if entry.course in catalogue.courses])
    before, unassigned = draft.plan, 0.0
    numbers = {_named(catalogue, before, term): term for term in range(1, before.end)}
    placed = [(numbers.get(w) if isinstance(w, NamedTerm) else w, entry) for entry, w in dated]
    placed = [(t if e.term or t == 0 else before.courses.get(e.course), e) for t, e in placed]
    for term, entry in sorted(placed, key=lambda pair: pair[0] or 0):
        try:
            if term == 0 and entry.course not in catalogue.courses and entry.credits:
                unassigned += _unassigned(draft, entry)
            else:
                _enter(draft, entry, term)
        except BadValue as error:
            draft.left.append(Problem(entry.where, f"{entry.course[:60]}: {error}"))
        except Invalid as error:
            draft.left.append(Problem(entry.where, f"{entry.course}: {error.faults[0].reason}"))
    if unassigned and unassigned != draft.state.transfer_credits:
        draft.add(events.TransferCreditsSet(credits=unassigned), noted=True)
    listed = {each.course for each in draft.read if each.result == "planned"}
    for code, term in results.stranded(catalogue, before, draft.plan).items():
        if code not in listed:
            draft.add(events.CourseRemoved(course=code, term=term))
            sentence = _("%(code)s leaves term %(term)d, as these results do not allow it.")
            draft.notes.append(sentence % {"code": code, "term": term})
    return draft


def _when(catalogue: Catalogue, entry: Entry) -> NamedTerm | int | None:
    transferred = squash(entry.status).startswith("transfer") or _marks_a_transfer(catalogue, entry)
    return 0 if transferred else read_term(catalogue, entry.term)


def _marks_a_transfer(catalogue: Catalogue, entry: Entry) -> bool:
    return entry.grade.upper() in TRANSFER_GRADES and not catalogue.scale.read(entry.grade)


def _named(catalogue: Catalogue, plan: Plan, term: int) -> NamedTerm:
    return NamedTerm(plan.season(catalogue, term), plan.calendar_year(catalogue, term) or 0)


def _shape_terms(draft: Draft, terms: Iterable[NamedTerm | int | None]) -> None:
    """Give the plan the start, the length and the summers that these terms need."""
    catalogue, state, terms = draft.catalogue, draft.state, set(terms)
    named = sorted((_place(catalogue, t), t) for t in terms if isinstance(t, NamedTerm))
    if named and state.start_year is None:
        _set_start(draft, named[0][0])
    first = _place(catalogue, _named(catalogue, draft.plan, 1))
    regular = [place - first + 1 for place, _term in named]
    regular += [term - len(state.summers) for term in terms if isinstance(term, int)]
    length = max((n for n in regular if n + len(state.summers) <= MAX_TERMS), default=0)
    if length > draft.plan.term_count - len(state.summers):
        draft.add(events.PlanSet(length=length), noted=True)
    for place, summer in named:
        plan = draft.plan
        held = [_named(catalogue, plan, term) for term in range(1, plan.end)]
        places = [_place(catalogue, each) for each in held]
        if summer not in held and place in places and plan.term_count < MAX_TERMS:
            draft.add(events.SummerAdded(term=places.index(place) + 2), noted=True)


def _place(catalogue: Catalogue, term: NamedTerm) -> int:
    """Its number among all regular terms ever. A summer has that of the term that it follows."""
    calendar = catalogue.calendar
    within = calendar.index(term.season) if term.season in calendar else len(calendar) - 1
    return (term.year - catalogue.years_ahead[term.season]) * len(calendar) + within


def _set_start(draft: Draft, earliest: int) -> None:
    """A plan that has courses keeps its first season, so that they stay in theirs."""
    catalogue, size = draft.catalogue, len(draft.catalogue.calendar)
    if draft.state.summers or any(each.term for each in attempts(draft.state)):
        earliest -= (earliest - draft.plan.start) % size
    season = catalogue.calendar[earliest % size]
    year = earliest // size + catalogue.years_ahead[season]
    draft.add(events.PlanSet(start=season, start_year=year), noted=True)


def _result(catalogue: Catalogue, entry: Entry) -> tuple[Outcome, str]:
    scale, grade, status = catalogue.scale, entry.grade, STATUSES.get(squash(entry.status))
    if entry.status and not status and not squash(entry.status).startswith("transfer"):
        grade = grade or entry.status  # A column headed "result" may hold the grades.
    if not scale.read(grade) and grade.upper() in PENDING_GRADES | TRANSFER_GRADES:
        grade = ""
    if not (status or scale.read(grade)) and (status := STATUSES.get(squash(grade))):
        grade = ""
    return outcome(scale, grade, status if grade else status or "planned")


def _transfer_grade(catalogue: Catalogue, entry: Entry) -> str:
    """Another institution's grade may be on another scale. Its minimums then stay unknown."""
    try:
        result, grade = _result(catalogue, entry)
    except Invalid:
        if squash(entry.status) in ("waived", "exempt"):
            raise BadValue(_("A waiver is recorded under Setup.")) from None
        return ""
    if result in ("failed", "withdrawn"):
        raise BadValue(_("It was not passed, so it brings no transfer credit."))
    return grade


def _unassigned(draft: Draft, entry: Entry) -> float:
    _transfer_grade(draft.catalogue, entry)
    credits = entry.credits or 0
    if credits % STEP or not 0 < credits <= 1000:
        raise BadValue(_("Credits go in steps of 0.25."))
    sentence = _("%(code)s is not in the catalogue: its %(credits)g credits count in totals only.")
    draft.notes.append(sentence % {"code": entry.course[:60] or entry.where, "credits": credits})
    return credits


def _enter(draft: Draft, entry: Entry, term: int | None) -> None:
    catalogue, state = draft.catalogue, draft.state
    if entry.course not in catalogue.courses:
        raise BadValue(_("The catalogue has no such course."))
    if term is None or term > draft.plan.term_count:
        raise BadValue(_no_term(catalogue, entry))
    code = results.code_on_record(catalogue, state, entry.course.removesuffix(RETAKE), term)
    if entry.credits and catalogue.sizes(code)[1:]:
        code = find_size(catalogue, code, entry.credits)
    result, grade = (
        _result(catalogue, entry) if term else ("completed", _transfer_grade(catalogue, entry))
    )
    old = results.on_record(state, code, term)
    if old and old[0] != "planned" and (result == "planned" or (old[0] == result and not grade)):
        result, grade = old  # An older transcript takes no result away.
    attempt = Attempt(term, code, result, grade)
    if attempt in draft.read:
        return
    if any((each.term, each.course) == (term, code) for each in draft.read):
        raise BadValue(_("It is listed twice in one term, with different results."))
    draft.read.append(attempt)
    if entry.credits and entry.credits != catalogue.credits(code):
        sentence = _("%(code)s counts for the catalogue's %(credits)g credits, not %(given)g.")
        words = {"code": code, "credits": catalogue.credits(code), "given": entry.credits}
        draft.notes.append(sentence % words)
    if old != (result, grade):
        _record(draft, attempt)


def _record(draft: Draft, attempt: Attempt) -> None:
    term, code, result, grade, _retake = attempt
    if term:
        fact = events.ResultRecorded(course=code, term=term, result=result, grade=grade)
        held = draft.state.courses.get(code)
        if held and held.completed and held.term > term and result == "planned":
            return
        if held and 0 < held.term < term and not held.completed and result != "completed":
            draft.add(events.CourseRemoved(course=code, term=held.term))
        draft.add(*results.result_events(draft.catalogue, draft.state, fact, again=True))
        return
    held = draft.state.courses.get(code)
    draft.add(events.CourseCredited(course=code, grade=grade))
    if held and held.completed:
        draft.add(
            events.ResultRecorded(
                course=code, term=held.term, result="completed", grade=held.grade, retake=True
            )
        )


def _no_term(catalogue: Catalogue, entry: Entry) -> str:
    if not entry.term:
        return _("It has no term. Put one, such as “Fall 2027”, beside it or on a line above.")
    if read_term(catalogue, entry.term) is not None:
        return _("%s is outside the plan. Check the plan's start under Setup.") % entry.term[:60]
    words = {"term": entry.term[:60], "names": ", ".join(catalogue.years_ahead)}
    sentence = _("Its term “%(term)s” cannot be read. Give a year and one of: %(names)s.")
    return sentence % words
