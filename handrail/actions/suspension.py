"""Suspending a call in the call log until its job, approval or batch is settled."""

from collections.abc import Sequence
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from handrail.actions import faults, log, proposing
from handrail.actions.access import barrier
from handrail.actions.call import Call
from handrail.actions.reply import Message, Next, Refusal, Reply, Status
from handrail.approvals.card import Card
from handrail.approvals.models import Approval
from handrail.history.models import CallRecord, Origin
from handrail.jobs.models import Job
from handrail.jobs.task import JobNeeded
from handrail.jobs.wake import wake


def for_approval(call: Call[Any], card: Card) -> Reply:
    with transaction.atomic():
        log.open_handle(call.log)
        approval = Approval.objects.create(
            call=call.log,
            version=call.document.version,
            shown=card.model_dump_json(),
            expires_at=call.now + timedelta(seconds=settings.APPROVAL_SECONDS),
        )
        url = settings.SITE_URL + approval.get_absolute_url()
        text = _(
            "This needs the person's approval: %(title)s. Nothing has changed yet. Ask them to "
            "answer the card on the page, or at %(url)s"
        ) % {"title": card.title, "url": url}
        message = _("This waits for your approval. Nothing has changed yet.")
        return _suspend(call, Status.AWAITING_APPROVAL, text, message, url=url)


def for_job(call: Call[Any], needed: JobNeeded) -> Reply:
    task, queue = needed.task, needed.task.queue_for(needed.question)
    with transaction.atomic():
        if refusal := _no_job(call, task.retries):
            reply = refusal.reply(call.document.version)
            log.save(call.log, reply)
            return reply
        log.open_handle(call.log)
        Job.objects.create(
            call=call.log,
            document=call.document,
            task=task.name,
            queue=queue,
            question=needed.question.model_dump_json(),
            digest=task.digest(needed.question),
        )
        transaction.on_commit(lambda: _wake(call.log, queue))
        return _suspend(call, Status.WORKING, *_working(call.log.pk))


def _working(call: int) -> tuple[str, str]:
    text = _("Still working, as call %(call)d. Nothing has changed yet.") % {"call": call}
    return text, _("Still working. Nothing has changed yet.")


def current_reply(record: CallRecord) -> Reply:
    """The stored reply, but a call that is working says whether its job is still queued."""
    reply = log.reply_of(record)
    if reply.status != Status.WORKING or reply.data is None:
        return reply
    waiting = Job.objects.filter(call=record, status=Job.Status.QUEUED)
    job = waiting.only("status", "unserved").first()
    if job and reply.data.get("queued"):
        return reply  # It says that the workers cannot be reached.
    with translation.override(record.language):
        text, message = _queued(record.pk, job.latest.text) if job else _working(record.pk)
    data = {**reply.data, "queued": job is not None}
    return reply.model_copy(
        update={"text": text, "messages": [Message(text=message)], "data": data}
    )


def _queued(call: int, why: str) -> tuple[str, str]:
    kept = _("It is kept as call %(call)d. Nothing has changed yet.") % {"call": call}
    return f"{why} {kept}", why


def _no_job(call: Call[Any], retries: int) -> Refusal | None:
    if call.log.pk:
        void = call.log.jobs.exclude(pk__in=call.jobs_used)
        return faults.overtaken() if void.count() > retries else None
    waiting = Job.objects.filter(status=Job.Status.QUEUED, call__user=call.user).count()
    return faults.too_many_jobs(waiting) if waiting >= settings.JOBS_A_PERSON else None


def _wake(record: CallRecord, queue: str) -> None:
    """If no worker can be told, tell the caller why nothing is happening."""
    if wake(queue):
        return
    with translation.override(record.language):
        text = _(
            "The site cannot reach its workers just now. Call %(call)d is kept, and runs when they "
            "are back. Try again in a moment to get its outcome."
        ) % {"call": record.pk}
        message = _("The site cannot reach its workers just now. This runs when they are back.")
    data = {"call": record.pk, "queued": True}
    reply = log.reply_of(record).model_copy(
        update={"text": text, "messages": [Message(text=message)], "data": data}
    )
    unchanged = CallRecord.objects.filter(pk=record.pk, reply=record.reply)
    unchanged.update(reply=reply.stored())


def in_batch(call: Call[Any], would_be: Reply) -> Reply:
    with transaction.atomic():
        log.open_handle(call.log)
        batch = proposing.add(call, would_be)
        url = settings.SITE_URL + batch.get_absolute_url()
        text = _(
            "This is only proposed. You can add more; all of it then waits for one review, at "
            "%(url)s\nIf it is accepted: %(result)s"
        ) % {"url": url, "result": would_be.text}
        message = _("This is proposed, and takes effect when the owner accepts it.")
        return _suspend(
            call, Status.AWAITING_APPROVAL, text, message, would_be.next, url=url, batch=batch.pk
        )


def _suspend(
    call: Call[Any],
    status: Status,
    text: str,
    message: str,
    steps: Sequence[Next] = (),
    **details: str | int,
) -> Reply:
    handle = {"call": call.log.pk}
    check = call.workbench.actions.get("check_call")
    follow = [check.name] if check and not barrier(check, call, Origin.WEBMCP) else []
    reply = Reply(
        status=status,
        text=text,
        messages=[Message(text=message)],
        data={**handle, **details},
        version=call.document.version,
        next=[
            *steps,
            *(Next(tool=name, arguments=handle, why=_("Get the outcome.")) for name in follow),
        ],
        http_status=HTTPStatus.ACCEPTED,
    )
    log.save(call.log, reply)
    return reply
