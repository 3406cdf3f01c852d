"""A catalogue's health report."""

from collections.abc import Callable, Iterator
from dataclasses import asdict

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from pydantic import BaseModel

from planner.engine.catalogue import Catalogue
from planner.engine.health import Finding, Kind, findings, impossible_tracks
from planner.engine.metrics import measure
from planner.engine.resolve import resolve
from planner.engine.search import Search

SECONDS = 600
BOTTLENECKS = 10
HEADINGS: dict[Kind, str] = {
    "cycle": gettext_noop("Cycles"),
    "missing_code": gettext_noop("Missing codes"),
    "never_offered": gettext_noop("Courses never offered"),
    "cannot_be_taken": gettext_noop("Courses that cannot be taken"),
    "impossible_track": gettext_noop("Impossible tracks"),
    "unsettled": gettext_noop("Tracks not settled in time"),
}


class CourseMetrics(BaseModel):
    code: str
    title: str
    terms: list[str]
    complexity: int | float
    blocking: int
    delay: int
    centrality: int


class Report(BaseModel):
    catalogue: str
    findings: list[Finding]
    bottlenecks: list[CourseMetrics]
    """The courses that hold up the most others."""
    courses: list[CourseMetrics]

    @property
    def complexity(self) -> float:
        return round(sum(course.complexity for course in self.courses), 1)

    @property
    def sections(self) -> list[tuple[str, list[Finding]]]:
        found = {kind: [f for f in self.findings if f.kind == kind] for kind in HEADINGS}
        return [(_(HEADINGS[k]), found[k]) for k in HEADINGS if found[k] or k != "unsettled"]

    def lines(self) -> Iterator[str]:
        yield f"{self.catalogue}: {len(self.courses):,} courses, complexity {self.complexity:,}."
        for heading, found in self.sections:
            yield f"{heading}: {len(found)}"
            yield from (f"  {finding.text}" for finding in found)
        yield "Bottlenecks (blocking, delay, centrality, complexity):"
        for c in self.bottlenecks:
            yield f"  {c.code} {c.title}: {c.blocking}, {c.delay}, {c.centrality}, {c.complexity}"


def health_report(
    catalogue: Catalogue, *, quarters: bool, cancelled: Callable[[], bool] | None = None
) -> Report:
    """It searches, so only a worker or a command may call it."""
    found = findings(catalogue)
    search = Search(resolve(catalogue), seconds=SECONDS, cancelled=cancelled)
    metrics = measure(catalogue, quarters=quarters)
    courses = [
        CourseMetrics(code=c.code, title=c.title, terms=list(c.terms), **asdict(metrics[c.code]))
        for c in catalogue.courses.values()
    ]
    courses.sort(key=lambda course: (-course.complexity, course.code))
    blockers = sorted((c for c in courses if c.blocking), key=lambda c: (-c.blocking, len(c.terms)))
    return Report(
        catalogue=catalogue.name,
        findings=[*found, *impossible_tracks(search, found)],
        bottlenecks=blockers[:BOTTLENECKS],
        courses=courses,
    )
