"""What an open page asks when it is told of a change, to learn which parts are out of date."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection
from django.utils.translation import get_language
from pydantic import BaseModel

from handrail.actions import Status, Viewer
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


class Activity(NamedTuple):
    """What has been called on a document, as far as it bears on one member's page."""

    last_write: int | None
    """Anyone's call, since a write may change an app's own rows and record no event."""
    last_job: int | None
    working: int
    awaiting_approval: int
    """These two count the calls that have not ended, whoever made them."""
    own_last_change: object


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
    unfinished = _unfinished_jobs(document) if calls.working else []
    jobs = [
        _working(job, job.call)
        for job in unfinished
        if job.call and job.call.user_id == viewer.user.pk
    ]
    sealed = workbench.sealed_before(viewer), bool(settings.MODEL_URL) and is_sealed(viewer.user)
    mark = digest(
        (document.version, document.title, document.archived, viewer.member.role, tools, sealed),
        (calls.last_write, calls.working, calls.awaiting_approval),
        # A page shows what jobs have found, and which are under way.
        calls.last_job,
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
    if write and CallRecord.objects.filter(pk=write, updated_at__gt=viewer.now - JUST_NOW).exists():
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
    """In plain SQL: every page and check asks this, and building a query costs most of its time."""
    document, actions = viewer.document.pk, viewer.workbench.actions.values()
    writes = [action.name for action in actions if action.writes] or [""]
    calls = f"FROM {CallRecord._meta.db_table} WHERE document_id = %s"
    wrote = f"action IN ({', '.join(['%s'] * len(writes))})"
    parts: list[tuple[str, Sequence[int | str]]] = [
        (f"id {calls} AND status = %s AND {wrote} ORDER BY id DESC LIMIT 1", [Status.OK, *writes]),
        (f"MAX(id) FROM {Job._meta.db_table} WHERE document_id = %s", []),
        (f"COUNT(*) {calls} AND status = %s", [Status.WORKING]),
        (f"COUNT(*) {calls} AND status = %s", [Status.AWAITING_APPROVAL]),
        (f"MAX(updated_at) {calls} AND user_id = %s", [viewer.user.pk]),
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT " + ", ".join(f"(SELECT {sql})" for sql, _values in parts),
            [value for _sql, values in parts for value in (document, *values)],
        )
        return Activity(*cursor.fetchone())
