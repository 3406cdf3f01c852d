"""A plan, as the fold of its events."""

from dataclasses import replace
from datetime import datetime
from typing import Literal, TypeAlias

from django.utils import timezone
from pydantic import BaseModel

from planner.engine.catalogue import Catalogue
from planner.engine.credits import Amount
from planner.engine.plan import Plan

Outcome: TypeAlias = Literal["completed", "failed", "withdrawn", "planned"]


class Placement(BaseModel):
    term: int
    """Counted from 1. Term 0 holds transfer credit and exemptions."""
    completed: bool = False
    exempt: bool = False
    """It meets rules and tracks, but brings no credit."""
    grade: str = ""
    set_aside: dict[str, int] = {}
    """The later courses that its grade was too low for, with the terms that they had."""


class Retake(BaseModel):
    """A further pass of a course. It brings a grade, and no more credit."""

    course: str
    term: int
    grade: str = ""


class Failure(BaseModel):
    """An attempt that earned nothing."""

    course: str
    term: int
    grade: str = ""
    withdrawn: bool = False
    set_aside: dict[str, int] = {}
    """The later courses that it took out of the plan, with the terms that they had."""


class Protection(BaseModel):
    """A student's instruction to keep a track reachable."""

    name: str
    since: datetime


class PlanState(BaseModel):
    catalogue: int | None = None
    """The id of one edition of a catalogue. The plan keeps it, whatever is published later."""
    degree: str = ""
    start: str = ""
    """The calendar's name for term 1, or "" for the first of the year."""
    start_year: int | None = None
    """The calendar year in which term 1 begins."""
    length: int | None = None
    """The number of terms, summers aside, or None for the catalogue's."""
    credit_cap: int | None = None
    """The student's own, lower cap."""
    caps: dict[int, int] = {}
    """The terms that are off, part-time or overloaded."""
    summers: list[int] = []
    current_term: int = 1
    courses: dict[str, Placement] = {}
    failed: list[Failure] = []
    retaken: list[Retake] = []
    waived: list[str] = []
    transfer_credits: Amount = 0
    declared: dict[str, str] = {}
    """The majors and minors that the student has declared, with their names."""
    permissions: dict[str, list[str]] = {}
    """For each course, the conditions that the site cannot check and that are recorded as met."""
    protected: dict[str, Protection] = {}
    together: bool = False
    """Whether one schedule must be able to finish all the protected tracks."""

    @property
    def terms(self) -> dict[str, int]:
        """Each course's term, in an order that does not depend on the order of entry."""
        return {code: self.courses[code].term for code in sorted(self.courses)}

    @property
    def first_open_term(self) -> int:
        """A term that has a result is over, and so are all before it.

        A student withdraws during a term, so that leaves the term itself open.
        """
        over = [each.term for each in self.courses.values() if each.completed]
        over += [failure.term - failure.withdrawn for failure in self.failed]
        over += [retake.term for retake in self.retaken]
        return max([self.current_term, *(term + 1 for term in over)])

    def failure(self, course: str, term: int) -> Failure | None:
        return next((f for f in self.failed if (f.course, f.term) == (course, term)), None)

    @property
    def grades(self) -> dict[str, tuple[str, ...]]:
        """The grades with which each course was passed. A retake's is "" if none was given."""
        grades: dict[str, tuple[str, ...]]
        grades = {code: (each.grade,) for code, each in self.courses.items() if each.grade}
        for retake in self.retaken:
            grades[retake.course] = (*grades.get(retake.course, ()), retake.grade)
        return grades

    def release(self, course: str) -> None:
        """Take the course out. If it was passed again, that pass becomes the one that counts."""
        self.courses.pop(course, None)
        if again := [each for each in self.retaken if each.course == course]:
            self.retaken.remove(first := min(again, key=lambda each: each.term))
            self.courses[course] = Placement(term=first.term, completed=True, grade=first.grade)

    def plan(self, catalogue: Catalogue) -> Plan:
        """The engine's plan, given `resolve(catalogue, self.degree)`, as it stands today."""
        cap = min(self.credit_cap or catalogue.credit_cap, catalogue.credit_cap)
        summer_caps = dict.fromkeys(self.summers, min(catalogue.summer_cap or cap, cap))
        plan = Plan(
            self.terms,
            term_count=(self.length or catalogue.term_count) + len(self.summers),
            credit_cap=cap,
            first_open_term=self.first_open_term,
            caps=summer_caps | self.caps,
            start=catalogue.calendar.index(self.start) if self.start in catalogue.calendar else 0,
            summers=tuple(self.summers),
            declared=tuple(sorted(code for code in self.declared if code in catalogue.tracks)),
            permitted=frozenset((c, t) for c, texts in self.permissions.items() for t in texts),
            waived=frozenset(self.waived),
            exempt=frozenset(code for code, each in self.courses.items() if each.exempt),
            transfer_credits=self.transfer_credits,
            grades=self.grades,
            start_year=self.start_year,
        )
        ended = plan.terms_ended(catalogue, timezone.localdate())
        return replace(plan, first_open_term=ended + 1) if ended >= plan.first_open_term else plan

    def renumber(self, after: int, by: int) -> None:
        """Shift every term that follows that one, as a summer term comes or goes."""

        def shifted(term: int) -> int:
            return term + by if term > after else term

        entries: list[Placement | Failure] = [*self.courses.values(), *self.failed]
        for entry in entries:
            entry.term = shifted(entry.term)
            entry.set_aside = {code: shifted(term) for code, term in entry.set_aside.items()}
        for retake in self.retaken:
            retake.term = shifted(retake.term)
        self.caps = {shifted(term): cap for term, cap in self.caps.items()}
        self.summers = [shifted(term) for term in self.summers]
