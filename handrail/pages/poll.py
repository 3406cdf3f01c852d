"""What an open page keeps asking for, to learn whether it is out of date.

Pages poll, and never hold a request open: a browser gives all its tabs six connections to a site.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import Any

from django.db.models import Count, QuerySet, Subquery
from pydantic import BaseModel

from handrail.actions import Viewer, Workbench
from handrail.approvals.models import Batch
from handrail.history.models import CallRecord, Document
from handrail.jobs.models import Job
from handrail.jobs.task import Progress
from handrail.pages.poll_interval import MIN_SECONDS
from handrail.queries import Slot, prepared


class Working(Progress):
    """How far one of the viewer's own calls has come."""

    call: int
    tool: str
    stopping: bool


class Pulse(BaseModel):
    mark: str
    """Differs whenever the page would."""
    version: int
    tools: list[str]
    jobs: list[Working]
    pause: float = MIN_SECONDS
    """Seconds until the page should ask again."""


def pulse(viewer: Viewer[Any]) -> Pulse:
    document = viewer.document
    tools = [tool.name for tool in viewer.tools()]
    unfinished = _unfinished(document.pk)
    parts = (
        document.version,
        document.title,
        document.archived,
        viewer.member.role,
        tools,
        _stirrings(viewer.workbench)(document.pk, viewer.user.pk),
        [(job.pk, job.cancel_requested) for job in unfinished],
    )
    return Pulse(
        mark=sha256(repr(parts).encode()).hexdigest()[:16],
        version=document.version,
        tools=tools,
        jobs=[_working(job) for job in unfinished if job.call.user_id == viewer.user.pk],
    )


def _working(job: Job) -> Working:
    progress = job.latest.model_dump()
    return Working(
        **progress, call=job.call_id, tool=job.call.action, stopping=job.cancel_requested
    )


@prepared
def _unfinished(document: Slot) -> QuerySet[Job]:
    jobs = Job.objects.filter(document=document, status__in=Job.UNFINISHED)
    return jobs.select_related("call").defer("question", "result").order_by("pk")


@cache
def _stirrings(workbench: Workbench[Any]) -> Callable[..., list[tuple[Any, ...]]]:
    """Anyone's last write, when the viewer's own calls last changed, and how many batches wait."""
    # A write may change an app's own rows and record no event, so other members' writes count.
    writes = [action.name for action in workbench.actions.values() if action.writes]

    @prepared
    def stirrings(document: Slot, user: Slot) -> QuerySet[Document, tuple[Any, ...]]:
        calls = CallRecord.objects.filter(document=document)
        waiting = Batch.objects.filter(document=document, status=Batch.Status.PENDING)
        return Document.objects.filter(pk=document).values_list(
            Subquery(calls.filter(action__in=writes).order_by("-pk").values("pk")[:1]),
            Subquery(calls.filter(user=user).order_by("-updated_at").values("updated_at")[:1]),
            Subquery(waiting.values("document").annotate(count=Count("pk")).values("count")),
        )

    return stirrings
