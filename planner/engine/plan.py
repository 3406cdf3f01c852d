"""A student's plan, and what a search is asked to add to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Self

from planner.engine.answers import Place
from planner.engine.catalogue import RETAKE, Catalogue, Track, first_take
from planner.engine.programs import admits
from planner.engine.rules import Assumed, InProgram, Prerequisite, Requisite, Rule, given

MAX_TERMS = 40
FIRST_YEAR, LAST_YEAR = 1950, 2199


@dataclass(frozen=True)
class Plan:
    """Planned courses are facts: a search neither moves them nor judges them again."""

    courses: Mapping[str, int]
    """Code to term. Term 0 holds credit from before the plan began."""
    term_count: int
    credit_cap: int
    first_open_term: int = 1
    caps: Mapping[int, int] = field(default_factory=dict)
    """The terms whose cap differs from `credit_cap`."""
    fill_past_terms: bool = False
    """Take spare room in past terms to have held free electives that were not entered."""
    start: int = 0
    """The place of term 1 in the catalogue's calendar."""
    summers: tuple[int, ...] = ()
    """The numbers of its summer terms. They are counted like any other term."""
    declared: tuple[str, ...] = ()
    """The codes of the tracks that the student has declared."""
    permitted: frozenset[tuple[str, str]] = frozenset()
    """Each is a course, and one of its conditions that is recorded as met."""
    strict: bool = False
    """Whether a condition that cannot be checked fails. Otherwise a search may rely on it."""
    waived: frozenset[str] = frozenset()
    """The courses whose own requirement does not apply to this student."""
    exempt: frozenset[str] = frozenset()
    """Those of term 0 that meet rules and tracks, but bring no credit."""
    transfer_credits: float = 0
    """Credit from before the plan that is for no particular course."""
    waiting: int = 0
    """How many of the terms just before the first open one may still take free electives."""
    grades: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The grades with which each course was passed: several, if it was retaken."""
    start_year: int | None = None
    """The calendar year in which term 1 begins, if the student has given it."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((frozenset(self.courses.items()), self.term_count, self.first_open_term))

    @cached_property
    def _by_term(self) -> dict[int, list[str]]:
        terms: dict[int, list[str]] = {}
        for code, term in self.courses.items():
            terms.setdefault(term, []).append(code)
        return terms

    @classmethod
    def on(cls, catalogue: Catalogue, courses: Mapping[str, int] | None = None) -> Self:
        """A plan with the catalogue's own length and cap."""
        return cls(dict(courses or {}), catalogue.term_count, catalogue.credit_cap)

    @property
    def open_terms(self) -> range:
        return range(self.first_open_term, self.term_count + 1)

    @property
    def filler_terms(self) -> range:
        first = 1 if self.fill_past_terms else self.first_open_term - self.waiting
        return range(first, self.term_count + 1)

    @property
    def end(self) -> int:
        """The term after the last, in which a track's own rule is judged."""
        return self.term_count + 1

    def year(self, catalogue: Catalogue, term: int) -> int:
        return (self._regular(term) - 1) // len(catalogue.calendar) + 1

    def season(self, catalogue: Catalogue, term: int) -> str:
        if term in self.summers:
            return catalogue.summer
        return catalogue.season(self._regular(term) + self.start)

    def calendar_year(self, catalogue: Catalogue, term: int) -> int | None:
        if self.start_year is None:
            return None
        ahead = catalogue.years_ahead
        years = (self._regular(term) + self.start - 1) // len(catalogue.calendar)
        first = ahead[catalogue.calendar[self.start]]
        return self.start_year + years + ahead.get(self.season(catalogue, term), 0) - first

    def term_name(self, catalogue: Catalogue, term: int) -> str:
        """As in "Fall 2027", or "Fall" while the year is not known."""
        season, year = self.season(catalogue, term), self.calendar_year(catalogue, term)
        return f"{season} {year}" if year else season

    def dates(self, catalogue: Catalogue, term: int) -> tuple[date, date] | None:
        """Its first and last day, if the catalogue has dates and the plan a start year."""
        year, season = self.calendar_year(catalogue, term), self.season(catalogue, term)
        days = next((each for each in catalogue.term_dates if each.term == season), None)
        if not (year and days):
            return None
        last = f"{year + (days.ends < days.begins)}-{days.ends}"
        return date.fromisoformat(f"{year}-{days.begins}"), date.fromisoformat(last)

    def terms_ended(self, catalogue: Catalogue, today: date) -> int:
        """How many terms the dates show to be over. One with no dates ends when the next begins."""
        ended = 0
        for term in range(1, self.end) if self.start_year and catalogue.term_dates else ():
            if (days := self.dates(catalogue, term)) and days[0] <= today:
                ended = term - (today <= days[1])
        return ended

    def meets_minimum(self, catalogue: Catalogue, code: str, minimum: int | str) -> bool | None:
        """Whether its grade reaches the minimum. None while no grade settles it."""
        verdicts = {catalogue.scale.meets(grade, minimum) for grade in self.grades.get(code, ())}
        return True if True in verdicts else False if verdicts == {False} else None

    def offers(self, catalogue: Catalogue, code: str, term: int) -> bool:
        """While the plan has no start year, a course is taken to run in every year."""
        course, season = catalogue.course(code), self.season(catalogue, term)
        if course is None or season not in course.terms:
            return False
        year = self.calendar_year(catalogue, term) if course.years else None
        return year is None or course.runs_in(season, year)

    def assumes_year(self, catalogue: Catalogue, code: str) -> bool:
        """Whether this course of an open term runs only in some years, and its year is unknown."""
        course, term = catalogue.course(code), self.courses[code]
        if not (course and course.years) or self.start_year or term < self.first_open_term:
            return False
        return any(years.term in ("", self.season(catalogue, term)) for years in course.years)

    def held_size(self, catalogue: Catalogue, code: str) -> str:
        """The code under which it holds a course of variable credits, or else this one."""
        return next((size for size in catalogue.sizes(code) if size in self.courses), code)

    def satisfying(self, catalogue: Catalogue, rule: Requisite) -> tuple[str, ...]:
        """The courses that can meet it. One whose grade is too low gives way to its retake."""
        codes = catalogue.stand_ins(rule.code)
        if not (self.grades and isinstance(rule, Prerequisite) and (least := rule.min_mark)):
            return codes
        return tuple(
            code + RETAKE if self.meets_minimum(catalogue, code, least) is False else code
            for code in codes
        )

    def has_grade_for(self, catalogue: Catalogue, rule: Prerequisite) -> bool:
        """Whether it asks for no grade, or a recorded one is known to reach its minimum."""
        least, codes = rule.min_mark, catalogue.stand_ins(rule.code)
        return not least or any(self.meets_minimum(catalogue, code, least) for code in codes)

    def _regular(self, term: int) -> int:
        return term - sum(summer <= term for summer in self.summers) if self.summers else term

    def rule(self, catalogue: Catalogue, code: str) -> Rule | None:
        """What the course asks of this student."""
        course = catalogue.course(code)
        rule = course.requires if course and code not in self.waived else None
        texts = self._permissions.get(first_take(code)) if self.permitted else None
        return given(rule, texts) if texts else rule

    @cached_property
    def _permissions(self) -> dict[str, set[str]]:
        texts: dict[str, set[str]] = {}
        for code, text in self.permitted:
            texts.setdefault(code, set()).add(text)
        return texts

    def holds(self, catalogue: Catalogue, condition: Assumed) -> bool | None:
        """None if it cannot be checked."""
        if isinstance(condition, InProgram):
            return admits(catalogue, self.declared, condition.programs)
        return None

    def may_rely_on(self, catalogue: Catalogue, condition: Assumed) -> bool:
        known = self.holds(catalogue, condition)
        return not self.strict if known is None else known

    def credits(self, catalogue: Catalogue, among: tuple[str, ...] = ()) -> float:
        """All that it holds, or what it holds of the courses that match a pattern."""
        codes = self.courses.keys() - self.exempt
        if among:
            return sum(map(catalogue.credits, codes & catalogue.matching(among)))
        return sum(map(catalogue.credits, codes)) + self.transfer_credits

    def may_count(self, catalogue: Catalogue, track: Track, place: Place) -> bool:
        """A waived course meets the requirement to take it, and never fills elective credits."""
        if place.code not in self.exempt:
            return True
        required = [
            Place(place.code, g, s)
            for g, group in enumerate(track.groups)
            for s, slot in enumerate(group.slots)
            if any(place.code in catalogue.stand_ins(name) for name in slot)
            and group.requires(catalogue, s)
        ]
        return place in required if required else not track.groups[place.group].credits

    def cap(self, term: int) -> int:
        return self.caps.get(term, self.credit_cap)

    def max_credits(self, catalogue: Catalogue, term: int) -> int:
        """The highest cap that the term may be given."""
        if term in self.summers:
            return catalogue.summer_cap or catalogue.credit_cap
        return catalogue.max_credits

    def in_term(self, term: int) -> list[str]:
        return self._by_term.get(term, [])

    def load(self, catalogue: Catalogue, term: int) -> float:
        return sum(map(catalogue.load, self.in_term(term)))

    def room(self, catalogue: Catalogue, term: int) -> float:
        return max(0, self.cap(term) - self.load(catalogue, term))

    def adding(self, courses: Mapping[str, int]) -> Self:
        return replace(self, courses={**self.courses, **courses})

    def without(self, *codes: str) -> Self:
        return replace(self, courses={c: t for c, t in self.courses.items() if c not in codes})

    def summer_places(self, catalogue: Catalogue) -> list[int]:
        """The terms that end a year, and after which a summer term could still be added."""
        return [
            term
            for term in range(max(1, self.first_open_term - 1), self.end)
            if catalogue.summer
            and not {term, term + 1} & set(self.summers)
            and (self._regular(term) + self.start) % len(catalogue.calendar) == 0
        ]

    def with_summer(self, catalogue: Catalogue, after: int) -> Self:
        """With a summer term put in. The terms that follow it get the next number."""
        caps = {t + (t > after): cap for t, cap in self.caps.items()}
        caps[after + 1] = min(catalogue.summer_cap or self.credit_cap, self.credit_cap)
        return replace(
            self,
            courses={code: t + (t > after) for code, t in self.courses.items()},
            term_count=self.term_count + 1,
            caps=caps,
            summers=tuple(sorted([after + 1, *(t + (t > after) for t in self.summers)])),
        )


@dataclass(frozen=True)
class Goal:
    """Complete all of `tracks` and take all of `courses`, with no (code, term) of `avoid`.

    One course may serve several tracks.
    """

    tracks: tuple[Track, ...] = ()
    courses: tuple[str, ...] = ()
    avoid: frozenset[tuple[str, int]] = frozenset()
