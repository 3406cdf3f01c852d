"""What an open page keeps asking for, to learn whether it is out of date.

Pages poll, and never hold a request open: a browser gives all its tabs six connections to a site.
"""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from django.conf import settings
from pydantic import BaseModel

from handrail.actions import Status, Viewer
from handrail.actions.reply import UNFINISHED
from handrail.assistant.access import is_sealed
from handrail.assistant.conversation import turns_of
from handrail.history.models import CallRecord, Document
from handrail.jobs.models import Job
from handrail.jobs.task import Progress
from handrail.pages.poll_interval import MIN_SECONDS


class Working(Progress):
    """How far one of the viewer's own calls has come."""

    call: int
    tool: str
    stopping: bool


@dataclass(frozen=True)
class Activity:
    """What has been called on a document, as far as it bears on one member's page."""

    last_write: int | None
    """Anyone's, since a write may change an app's own rows and record no event."""
    own_last_change: datetime | None
    unfinished: list[str]
    """The status of each call that has not ended, whoever made it."""


class PollResult(BaseModel):
    mark: str
    """Differs whenever the page would."""
    version: int
    tools: list[str]
    jobs: list[Working]
    pause: float = MIN_SECONDS
    """Seconds until the page should ask again."""


def poll(viewer: Viewer[Any]) -> PollResult:
    document = viewer.document
    tools = [tool.name for tool in viewer.tools()]
    calls = viewer.once(activity)
    unfinished = _unfinished_jobs(document) if Status.WORKING in calls.unfinished else []
    parts = (
        document.version,
        document.title,
        document.archived,
        viewer.member.role,
        tools,
        calls,
        viewer.workbench.outside_changes(viewer),
        _conversation(viewer) if settings.MODEL_URL else None,
        [(job.pk, job.cancel_requested) for job in unfinished],
    )
    return PollResult(
        mark=sha256(repr(parts).encode()).hexdigest()[:16],
        version=document.version,
        tools=tools,
        jobs=[
            _working(job, job.call)
            for job in unfinished
            if job.call and job.call.user_id == viewer.user.pk
        ],
    )


def _conversation(viewer: Viewer[Any]) -> object:
    """It may go on in another tab, or be closed by an exam in another document."""
    return is_sealed(viewer.user), turns_of(viewer).values_list("pk", flat=True).last()


def _working(job: Job, call: CallRecord) -> Working:
    progress = job.latest.model_dump()
    return Working(**progress, call=call.pk, tool=call.action, stopping=job.cancel_requested)


def _unfinished_jobs(document: Document) -> list[Job]:
    jobs = document.jobs.filter(status__in=Job.UNFINISHED)
    return list(jobs.select_related("call").defer("question", "result").order_by("pk"))


def activity(viewer: Viewer[Any]) -> Activity:
    calls = CallRecord.objects.filter(document=viewer.document)
    writes = [action.name for action in viewer.workbench.actions.values() if action.writes]
    own = calls.filter(user=viewer.user).order_by("updated_at")
    return Activity(
        calls.filter(action__in=writes).values_list("pk", flat=True).last(),
        own.values_list("updated_at", flat=True).last(),
        sorted(calls.filter(status__in=UNFINISHED).values_list("status", flat=True)),
    )
