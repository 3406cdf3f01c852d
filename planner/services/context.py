"""A plan together with its catalogue. Every action and page starts from one."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Self

from django.utils.translation import gettext as _

from handrail.actions import Fault, Invalid, Refusal, Viewer
from planner import models
from planner.engine import answers
from planner.engine.catalogue import RETAKE, Catalogue, first_take, take
from planner.engine.check import faults_of_adding
from planner.engine.plan import Plan
from planner.engine.resolve import resolve
from planner.engine.rules import Assumed, leaves
from planner.services import catalogues
from planner.services.payloads import Candidates, Pick, TrackQuery
from planner.services.solver_input import SolverInput
from planner.state import PlanState


@dataclass(frozen=True)
class PlanContext:
    """A snapshot: events recorded afterwards do not change it."""

    edition: models.Catalogue
    catalogue: Catalogue
    plan: Plan
    state: PlanState

    @classmethod
    def find(cls, viewer: Viewer[PlanState]) -> Self | None:
        if (edition := catalogues.edition_of(viewer)) is None:
            return None
        return cls.on(edition, viewer.state.model_copy(deep=True))

    @classmethod
    def on(cls, edition: models.Catalogue, state: PlanState) -> Self:
        catalogue = resolve(catalogues.load(edition), state.degree)
        return cls(edition, catalogue, state.plan(catalogue), state)

    @classmethod
    def of(cls, viewer: Viewer[PlanState]) -> Self:
        if (context := cls.find(viewer)) is None:
            reason = _("This plan has no catalogue.")
            remedy = _("Call plan_status.")
            raise Refusal.of("no_catalogue", reason, remedy, message=reason)
        return context

    @property
    def solver_input(self) -> SolverInput:
        return SolverInput.of(self.edition, self.state.degree, self.plan)

    @property
    def keep(self) -> list[list[str]]:
        """The sets of protected tracks that must each stay possible."""
        codes = sorted(code for code in self.state.protected if code in self.catalogue.tracks)
        together = [codes] if self.state.together and codes[1:] else []
        return [[code] for code in codes] + together

    @property
    def kept_together(self) -> list[str]:
        """The protected tracks, if one schedule must finish them all, or else none."""
        return next((codes for codes in self.keep if codes[1:]), [])

    @property
    def declared(self) -> list[str]:
        """The declared tracks that the catalogue and the degree offer, majors first."""
        return sorted(self.plan.declared, key=lambda code: self.catalogue.tracks[code].is_minor)

    def unrecorded(self, code: str) -> list[str]:
        """The course's conditions that are neither recorded nor known to be met."""
        found = (c for c in leaves(self.plan.rule(self.catalogue, code)) if isinstance(c, Assumed))
        return list(dict.fromkeys(c.text for c in found if not self.plan.holds(self.catalogue, c)))

    def pick(self, course: str, term: int, tracks: list[str] | None = None) -> Pick:
        return Pick(
            solver_input=self.solver_input,
            course=course,
            term=term,
            tracks=tracks,
            together=self.kept_together,
        )

    def candidates(self, picks: Iterable[tuple[str, int]]) -> Candidates:
        return Candidates(solver_input=self.solver_input, picks=list(picks))

    def about(self, track: str) -> TrackQuery:
        return TrackQuery(solver_input=self.solver_input, track=track)

    def held_size(self, code: str) -> str:
        return self.plan.held_size(self.catalogue, code)

    def next_take(self, code: str) -> str:
        """The code itself or, of a course that the plan holds, that of its next take.

        A repeatable course has one, and so has a course whose grade is too low for some rule.
        """
        catalogue, plan = self.catalogue, self.plan
        if (held := self.held_size(code)) not in plan.courses:
            return code
        takes = (take(first_take(code), number) for number in count(1))
        free = next(each for each in takes if self.held_size(each) not in plan.courses)
        if free in catalogue.courses:
            return free
        minimums = catalogue.minimums.get(held, ())
        low = any(plan.meets_minimum(catalogue, held, least) is False for least in minimums)
        return held + RETAKE if low else held

    def fitting_terms(self, code: str) -> list[int]:
        """Where the catalogue's rules allow the course now. It may still close a track."""
        terms = self.plan.open_terms
        return [t for t in terms if not faults_of_adding(self.catalogue, self.plan, code, t)]

    def likeliest_term(self, code: str) -> int:
        """The first term where the course fits or, failing that, the one with the fewest faults."""
        return min(
            self.plan.open_terms,
            key=lambda term: len(faults_of_adding(self.catalogue, self.plan, code, term)),
            default=self.plan.term_count,
        )

    def label(self, code: str) -> str:
        """A track's name, with its code where two tracks share the name."""
        tracks = self.catalogue.tracks
        if code not in tracks:
            return code
        name = tracks[code].name
        return f"{name} ({code})" if sum(t.name == name for t in tracks.values()) > 1 else name

    def check_term(self, term: int) -> None:
        if term > self.plan.term_count:
            reason = _("This plan has no such term.")
            remedy = _("The valid range is 1 to %(last)d.") % {"last": self.plan.term_count}
            raise Invalid.of("term_range", reason, remedy, field="term")


def as_faults(found: Iterable[answers.Fault]) -> list[Fault]:
    return [Fault(rule=f.rule, reason=f.reason, remedy=f.remedy) for f in found]
