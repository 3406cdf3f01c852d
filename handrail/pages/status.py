"""What an open page asks when it is told of a change, to learn which parts are out of date."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.utils.translation import get_language
from pydantic import BaseModel

from handrail.actions import Status, Viewer
from handrail.actions.reply import UNFINISHED
from handrail.assistant.access import is_sealed
from handrail.history.models import CallRecord, Document
from handrail.jobs.models import Job
from handrail.jobs.task import Progress

RECHECK_SECONDS = 600
"""For what only the clock or an admin changes."""
JOB_RECHECK_SECONDS = 3
"""Other people's jobs move a queue on, and announce nothing here."""
JUST_NOW = timedelta(seconds=10)


class Working(Progress):
    """How far one of the viewer's own calls has come."""

    call: int
    tool: str
    stopping: bool


@dataclass(frozen=True)
class Activity:
    """What has been called on a document, as far as it bears on one member's page."""

    last_write: tuple[int, datetime] | None
    """Anyone's, since a write may change an app's own rows and record no event."""
    own_last_change: datetime | None
    unfinished: list[str]
    """The status of each call that has not ended, whoever made it."""


class PageStatus(BaseModel):
    mark: str
    """Differs whenever the page would, but for the person's own calls."""
    activity: str
    """Differs whenever the tray, or the list of the person's own calls, would."""
    version: int
    tools: list[str]
    jobs: list[Working]
    recheck: float
    """Seconds until a page in view should look again, if it is told of nothing."""


def status_of(viewer: Viewer[Any]) -> PageStatus:
    document, workbench = viewer.document, viewer.workbench
    tools = [tool.name for tool in viewer.tools()]
    calls = viewer.once(activity)
    unfinished = _unfinished_jobs(document) if Status.WORKING in calls.unfinished else []
    jobs = [
        _working(job, job.call)
        for job in unfinished
        if job.call and job.call.user_id == viewer.user.pk
    ]
    sealed = workbench.sealed_before(viewer), bool(settings.MODEL_URL) and is_sealed(viewer.user)
    mark = digest(
        (document.version, document.title, document.archived, viewer.member.role, tools, sealed),
        (calls.last_write, calls.unfinished),
        # A page shows what jobs have found, and which are under way.
        document.jobs.order_by("pk").values_list("pk", flat=True).last(),
        [(job.pk, job.queue != "quick" and job.status) for job in unfinished],
        workbench.outside_changes(viewer),
    )
    recheck = JOB_RECHECK_SECONDS if jobs else workbench.recheck_seconds(viewer)
    return PageStatus(
        mark=mark,
        activity=digest(calls.own_last_change, sealed, [(j.call, j.stopping) for j in jobs]),
        version=document.version,
        tools=tools,
        jobs=jobs,
        recheck=recheck or RECHECK_SECONDS,
    )


def late_status_of(viewer: Viewer[Any]) -> PageStatus:
    """For a view that has already read its rows. They may be from before a write just made."""
    status, write = status_of(viewer), viewer.once(activity).last_write
    if write and viewer.now - write[1] < JUST_NOW:
        status.mark = ""
    return status


def digest(*parts: object) -> str:
    """Of what is about to be rendered, and so of the language too."""
    return sha256(repr((get_language(), parts)).encode()).hexdigest()[:16]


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
        calls.filter(action__in=writes, status=Status.OK).values_list("pk", "updated_at").last(),
        own.values_list("updated_at", flat=True).last(),
        sorted(calls.filter(status__in=UNFINISHED).values_list("status", flat=True)),
    )
