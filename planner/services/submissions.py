"""A plan as its student and their adviser review it: what was submitted, approved and granted."""

from dataclasses import dataclass
from typing import Self

from django.utils.functional import cached_property

from handrail.actions import Viewer
from handrail.history.models import Document
from planner.models import Catalogue, Grant, PlanSubmission
from planner.services import grants
from planner.services.grants import Waiver
from planner.state import PlanState
from planner.workbench import planner


@dataclass
class PlanReview:
    document: Document
    state: PlanState

    @classmethod
    def of(cls, document_id: int) -> Self:
        """The caller has checked that the plan is in the viewer's caseload."""
        document = Document.objects.get(pk=document_id)
        return cls(document, planner.stream.state_of(document))

    @classmethod
    def own(cls, viewer: Viewer[PlanState]) -> Self:
        """The plan as it is stored, without what an agent has only proposed."""
        return cls(viewer.document, planner.stream.state_of(viewer.document))

    @cached_property
    def edition(self) -> Catalogue | None:
        return Catalogue.objects.filter(pk=self.state.catalogue or 0).first()

    @cached_property
    def latest(self) -> PlanSubmission | None:
        return self.document.submissions.last()

    @property
    def waiting(self) -> PlanSubmission | None:
        is_waiting = self.latest and self.latest.status == PlanSubmission.Status.WAITING
        return self.latest if is_waiting else None

    @cached_property
    def approved(self) -> PlanSubmission | None:
        return self.document.submissions.filter(status=PlanSubmission.Status.APPROVED).last()

    def state_at(self, submission: PlanSubmission) -> PlanState:
        return planner.stream.fold(self.document, submission.version)

    @cached_property
    def granted(self) -> list[Waiver]:
        student = grants.owners().filter(document=self.document).values("user")[:1]
        return grants.in_force(Grant.objects.filter(student=student, catalogue=self.edition))

    def what_ifs(self, state: PlanState | None = None) -> list[Waiver]:
        return [each for each in grants.waivers_in(state or self.state) if each not in self.granted]

    @property
    def unused_grants(self) -> list[Waiver]:
        return [each for each in self.granted if each not in grants.waivers_in(self.state)]
