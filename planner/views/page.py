"""What the parts of a plan's page share: the plan, the query string and recent replies."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, TypeVar

from django.http import QueryDict
from django.utils.functional import cached_property
from pydantic import BaseModel, ValidationError

from handrail.actions import Viewer, perform
from handrail.pages.calls import Logged, latest_reply
from planner.services.context import PlanContext
from planner.services.payloads import Survey
from planner.services.summary import PlanSummary, summarise
from planner.state import PlanState
from planner.tasks import survey_tracks

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Ask:
    """A read that the page's script makes once for each state of the plan."""

    tool: str
    arguments: dict[str, Any]
    answered: bool = False
    """An answer is on show, and is asked for again only in case the catalogue has changed."""


@dataclass(frozen=True)
class PlanPage:
    viewer: Viewer[PlanState]
    context: PlanContext
    query: QueryDict
    _latest: dict[str, Logged | None] = field(default_factory=dict)

    @cached_property
    def survey(self) -> Survey | None:
        return self.viewer.known(survey_tracks, self.context.solver_input)

    @cached_property
    def plan(self) -> PlanSummary:
        return summarise(self.context, self.survey or Survey())

    @property
    def stamp(self) -> str:
        """A hash that changes whenever a tool's answer might."""
        facts = f"{self.viewer.document.version} {self.context.solver_input.model_dump_json()}"
        return sha256(facts.encode()).hexdigest()[:12]

    def number(self, name: str, valid: range) -> int | None:
        return {str(each): each for each in valid}.get(self.query.get(name, ""))

    def names(self, tracks: Iterable[str]) -> list[str]:
        return list(map(self.context.label, tracks))

    def latest(self, tool: str) -> Logged | None:
        """The viewer's last call of the tool, from any origin, if the plan is as it was then."""
        if tool not in self._latest:
            self._latest[tool] = self._find_latest(tool)
        return self._latest[tool]

    def _find_latest(self, tool: str) -> Logged | None:
        last = latest_reply(self.viewer, tool)
        if last is None or not last.current:
            return None
        # A proposal changes what its proposer sees, and not the version.
        writes = [each.name for each in self.viewer.workbench.actions.values() if each.writes]
        later = self.viewer.document.calls.filter(
            user=self.viewer.user, pk__gt=last.record.pk, action__in=writes
        )
        return None if self.viewer.batch and later.exists() else last

    def answer(self, tool: str, shape: type[M]) -> M | None:
        last = self.latest(tool)
        try:
            return shape.model_validate(last.reply.data) if last else None
        except ValidationError:
            return None  # Logged by another release, in another shape.


def checked_summary(viewer: Viewer[PlanState], context: PlanContext) -> PlanSummary:
    """For downloads and pages that do not refresh: it waits until a worker checks the tracks."""
    if (survey := viewer.known(survey_tracks, context.solver_input)) is None:
        perform(viewer.user, viewer.document, "plan_status")
        survey = viewer.known(survey_tracks, context.solver_input)
    return summarise(context, survey or Survey())
