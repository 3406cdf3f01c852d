"""What can happen to a plan. Courses and tracks are named by their codes."""

from typing import Self

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from planner.engine.catalogue import RETAKE
from planner.engine.credits import Amount
from planner.state import Failure, Outcome, Placement, PlanState, Protection, Retake
from planner.workbench import planner


@planner.event
class CatalogueChosen(Event[PlanState]):
    kind = "catalogue_chosen"

    catalogue: int
    name: str

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.catalogue = self.catalogue
        state.degree = ""

    def describe(self) -> str:
        return _("Chose the catalogue %(name)s.") % {"name": self.name}


@planner.event
class CourseAdded(Event[PlanState]):
    kind = "course_added"

    course: str
    term: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        for placement in state.courses.values():
            placement.set_aside.pop(self.course, None)
        state.courses[self.course] = Placement(term=self.term)

    def describe(self) -> str:
        return _("Added %(course)s to term %(term)d.") % self.model_dump()


@planner.event
class CourseRemoved(Event[PlanState]):
    kind = "course_removed"

    course: str
    term: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.release(self.course)

    def describe(self) -> str:
        if not self.term:
            return _("Removed the credit or exemption for %(course)s.") % self.model_dump()
        return _("Removed %(course)s from term %(term)d.") % self.model_dump()


@planner.event
class CourseMoved(Event[PlanState]):
    kind = "course_moved"

    course: str
    old_term: int
    term: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.courses[self.course] = Placement(term=self.term)

    def describe(self) -> str:
        return _("Moved %(course)s from term %(old_term)d to term %(term)d.") % self.model_dump()


@planner.event
class ResultRecorded(Event[PlanState]):
    kind = "result_recorded"

    course: str
    term: int
    result: Outcome
    grade: str = ""
    retake: bool = False
    """Whether the course had been passed before. That pass stays as it is."""

    @classmethod
    def of(cls, attempt: Failure | Retake) -> Self:
        facts = attempt.model_dump(include={"course", "term", "grade"})
        if isinstance(attempt, Retake):
            return cls(**facts, result="completed", retake=True)
        return cls(**facts, result="withdrawn" if attempt.withdrawn else "failed")

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        course, term, completed = self.course, self.term, self.result == "completed"
        failure = state.failure(course, term) or Failure(course=course, term=term)
        state.failed = [each for each in state.failed if each != failure]
        state.retaken = [r for r in state.retaken if (r.course, r.term) != (course, term)]
        if (planned := state.courses.get(course + RETAKE)) and planned.term == term:
            del state.courses[course + RETAKE]
        held = state.courses.get(course)
        if self.result in ("failed", "withdrawn"):
            failure.grade, failure.withdrawn = self.grade, self.result == "withdrawn"
            state.failed.append(failure)
            if held and held.term == term:
                state.release(course)
        elif not self.retake:
            aside = held.set_aside if held and completed else {}
            state.courses[course] = Placement(
                term=term, completed=completed, grade=self.grade, set_aside=aside
            )
        elif completed:
            state.retaken.append(Retake(course=course, term=term, grade=self.grade))
        else:
            state.courses[course + RETAKE] = Placement(term=term)

    def describe(self) -> str:
        passed = _("Completed %(course)s in term %(term)d.")
        sentence = {
            "completed": _("Passed %(course)s again in term %(term)d.") if self.retake else passed,
            "failed": _("Failed %(course)s in term %(term)d."),
            "withdrawn": _("Withdrew from %(course)s in term %(term)d."),
            "planned": _("%(course)s in term %(term)d has no result yet."),
        }[self.result] % self.model_dump()
        return _with_grade(sentence, self.grade)


def _with_grade(sentence: str, grade: str) -> str:
    return f"{sentence} {_('Grade: %s.') % grade}" if grade else sentence


@planner.event
class CourseSetAside(Event[PlanState]):
    """Taken out because a course that it needs was not passed, or not well enough.

    That result remembers it.
    """

    kind = "course_set_aside"

    course: str
    term: int
    failed: str
    failed_term: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.courses.pop(self.course, None)
        if failure := state.failure(self.failed, self.failed_term):
            failure.set_aside[self.course] = self.term
        elif passed := state.courses.get(self.failed):
            passed.set_aside[self.course] = self.term

    def describe(self) -> str:
        return _("Took %(course)s out of term %(term)d, as it needs %(failed)s.") % dict(self)


@planner.event
class CourseCredited(Event[PlanState]):
    kind = "course_credited"

    course: str
    exempt: bool = False
    grade: str = ""

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.courses[self.course] = Placement(term=0, exempt=self.exempt, grade=self.grade)

    def describe(self) -> str:
        if self.exempt:
            return _("Waived %(course)s: it counts as done, with no credit.") % self.model_dump()
        sentence = _("Recorded transfer credit for %(course)s.") % self.model_dump()
        return _with_grade(sentence, self.grade)


@planner.event
class TransferCreditsSet(Event[PlanState]):
    kind = "transfer_credits_set"

    credits: Amount

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.transfer_credits = self.credits

    def describe(self) -> str:
        sentence = _("Transfer credit for no particular course: %(credits)g in all.")
        return sentence % self.model_dump()


@planner.event
class WaiverSet(Event[PlanState]):
    kind = "waiver_set"

    course: str
    waived: bool

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        others = set(state.waived) - {self.course}
        state.waived = sorted(others | {self.course} if self.waived else others)

    def describe(self) -> str:
        if self.waived:
            return _("Waived the prerequisites of %(course)s.") % self.model_dump()
        return _("The prerequisites of %(course)s apply again.") % self.model_dump()


@planner.event
class PermissionSet(Event[PlanState]):
    kind = "permission_set"

    course: str
    condition: str
    """In the catalogue's words."""
    given: bool

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        others = set(state.permissions.pop(self.course, [])) - {self.condition}
        if held := sorted(others | {self.condition} if self.given else others):
            state.permissions[self.course] = held

    def describe(self) -> str:
        if self.given:
            return _("Recorded for %(course)s: “%(condition)s”.") % self.model_dump()
        return _("No longer recorded for %(course)s: “%(condition)s”.") % self.model_dump()


@planner.event
class TrackDeclared(Event[PlanState]):
    kind = "track_declared"

    track: str
    name: str
    declared: bool = True

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.declared.pop(self.track, None)
        if self.declared:
            state.declared[self.track] = self.name

    def describe(self) -> str:
        if self.declared:
            return _("Declared %(name)s.") % {"name": self.name}
        return _("%(name)s is no longer declared.") % {"name": self.name}


@planner.event
class TermCapSet(Event[PlanState]):
    kind = "term_cap_set"

    term: int
    cap: int | None

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.caps.pop(self.term, None)
        if self.cap is not None:
            state.caps[self.term] = self.cap

    def describe(self) -> str:
        if self.cap is None:
            return _("Term %(term)d has the usual cap.") % self.model_dump()
        if self.cap == 0:
            return _("Term %(term)d is a term off.") % self.model_dump()
        return _("Term %(term)d may hold %(cap)d credits.") % self.model_dump()


@planner.event
class SummerAdded(Event[PlanState]):
    kind = "summer_added"

    term: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.renumber(self.term - 1, 1)
        state.summers = sorted([*state.summers, self.term])
        state.current_term += state.current_term > self.term

    def describe(self) -> str:
        sentence = _("Added a summer term as term %(term)d; later terms are renumbered.")
        return sentence % {"term": self.term}


@planner.event
class SummerRemoved(Event[PlanState]):
    kind = "summer_removed"

    term: int

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.summers = [term for term in state.summers if term != self.term]
        state.caps.pop(self.term, None)
        state.renumber(self.term, -1)
        state.current_term -= state.current_term > self.term

    def describe(self) -> str:
        return _("Removed summer term %(term)d; later terms are renumbered.") % {"term": self.term}


@planner.event
class PlanSet(Event[PlanState]):
    """Each field that is not None replaces the plan's."""

    kind = "plan_set"

    degree: str | None = None
    start: str | None = None
    start_year: int | None = None
    length: int | None = None
    credit_cap: int | None = None
    current_term: int | None = None

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        for name, value in self.model_dump(exclude_none=True).items():
            setattr(state, name, value)

    def describe(self) -> str:
        sentences = {
            "degree": _("The degree is %(degree)s.") if self.degree else _("There is no degree."),
            "start": _("The plan starts in %(start)s."),
            "start_year": _("Term 1 is in %(start_year)d."),
            "length": _("The plan has %(length)d terms, summers aside."),
            "credit_cap": _("The credit cap is %(credit_cap)d."),
            "current_term": _("The terms before term %(current_term)d are over."),
        }
        given = self.model_dump(exclude_none=True)
        return " ".join(sentences[name] % given for name in given)


@planner.event
class TogetherSet(Event[PlanState]):
    kind = "together_set"

    together: bool

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.together = self.together

    def describe(self) -> str:
        if self.together:
            return _("The protected tracks must stay possible together.")
        return _("Each protected track must stay possible on its own.")


@planner.event
class TrackProtected(Event[PlanState]):
    kind = "track_protected"

    track: str
    name: str

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.protected[self.track] = Protection(name=self.name, since=stamp.at)

    def describe(self) -> str:
        return _("Protected %(name)s.") % {"name": self.name}


@planner.event
class TrackReleased(Event[PlanState]):
    kind = "track_released"

    track: str
    name: str

    def apply(self, state: PlanState, stamp: Stamp) -> None:
        state.protected.pop(self.track, None)

    def describe(self) -> str:
        return _("Stopped protecting %(name)s.") % {"name": self.name}
