"""A plan in the form in which it is sent to a worker."""

from functools import lru_cache
from threading import get_ident
from typing import Self
from uuid import UUID

from django.utils.translation import get_language
from pydantic import BaseModel

from handrail.actions import Running
from planner import models
from planner.engine.cache import SearchCache
from planner.engine.credits import Amount
from planner.engine.plan import Plan
from planner.engine.resolve import resolve
from planner.engine.search import Search
from planner.services import catalogues

SEARCH_SECONDS = 60.0


class SolverInput(BaseModel):
    """All that a search depends on, in an order that does not depend on the order of entry."""

    catalogue: int
    revision: UUID
    degree: str
    courses: dict[str, int]
    term_count: int
    credit_cap: int
    first_open_term: int
    caps: dict[int, int]
    start: int
    summers: list[int]
    declared: list[str] = []
    permitted: list[tuple[str, str]] = []
    waived: list[str]
    exempt: list[str]
    transfer_credits: Amount
    grades: dict[str, tuple[str, ...]] = {}
    start_year: int | None = None
    language: str = "en"
    """Answers hold sentences, so one is reused only in its own language."""

    @classmethod
    def of(cls, edition: models.Catalogue, degree: str, plan: Plan) -> Self:
        return cls(
            catalogue=edition.pk,
            revision=edition.revision,
            degree=degree,
            courses=dict(sorted(plan.courses.items())),
            term_count=plan.term_count,
            credit_cap=plan.credit_cap,
            first_open_term=plan.first_open_term,
            caps=dict(sorted(plan.caps.items())),
            start=plan.start,
            summers=sorted(plan.summers),
            declared=sorted(plan.declared),
            permitted=sorted(plan.permitted),
            waived=sorted(plan.waived),
            exempt=sorted(plan.exempt),
            transfer_credits=plan.transfer_credits,
            grades=dict(sorted(plan.grades.items())),
            start_year=plan.start_year,
            language=get_language() or "en",
        )

    @property
    def plan(self) -> Plan:
        return Plan(
            self.courses,
            self.term_count,
            self.credit_cap,
            self.first_open_term,
            self.caps,
            start=self.start,
            summers=tuple(self.summers),
            declared=tuple(self.declared),
            permitted=frozenset(self.permitted),
            waived=frozenset(self.waived),
            exempt=frozenset(self.exempt),
            transfer_credits=self.transfer_credits,
            grades=self.grades,
            start_year=self.start_year,
        )

    def search(self, job: Running, seconds: float | None = None) -> Search | None:
        """None if the catalogue has been edited since. The action then queues a new job."""
        edition = models.Catalogue.objects.filter(pk=self.catalogue, revision=self.revision).first()
        if edition is None:
            return None
        return Search(
            resolve(catalogues.load(edition), self.degree),
            seconds=min(seconds or SEARCH_SECONDS, SEARCH_SECONDS),
            cancelled=job.cancelled,
            cache=_cache(self.revision, self.degree, self.language, get_ident()),
        )


@lru_cache(maxsize=4)
def _cache(revision: UUID, degree: str, language: str, thread: int) -> SearchCache:
    """The results of earlier searches. Each thread has its own, as it is not thread-safe."""
    return SearchCache()
