"""Making a call, and waiting for it. Every transport comes in here."""

import json
import time
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import translation
from django.utils.crypto import salted_hmac

from handrail.accounts.models import User
from handrail.actions import dispatch, faults, log, suspension
from handrail.actions.reply import Reply, Status
from handrail.actions.workbench import Workbench, workbench_named
from handrail.agents.models import Connection
from handrail.db import pool
from handrail.history.models import CallRecord, Document, Origin


def run(
    workbench: Workbench[Any],
    document_id: int,
    name: str,
    arguments: str,
    *,
    user: User,
    origin: Origin,
    agent: Connection | None = None,
    key: str = "",
    expected_version: int | None = None,
    wait: float | None = None,
) -> Reply:
    """Run an action on JSON `arguments`, giving its job up to `wait` seconds.

    Raises Http404 unless `user` is a member. Call it outside any transaction, or no worker will
    see its job.
    """
    record = CallRecord(
        user=user,
        origin=origin,
        agent=agent,
        language=user.language or workbench.language or translation.get_language() or "en",
        action=name.replace("\0", "")[:128],
        arguments=arguments,
        key=key,
        fingerprint=fingerprint(name, arguments),
        expected_version=expected_version,
    )
    try:
        with translation.override(record.language):
            reply = _start(workbench, document_id, record)
    except IntegrityError:
        # Reads take no lock, so the same one sent twice at once may meet only in the call log.
        if (repeated := _repeated(document_id, record)) is None:
            raise
        reply = repeated
    if reply.status == Status.WORKING and reply.data:
        return outcome(reply.data["call"], settings.CALL_WAIT_SECONDS if wait is None else wait)
    return reply


def outcome(call_id: int, wait: float, *, until_answered: bool = False) -> Reply:
    """A call's reply, once its job has ended or `wait` seconds have passed.

    With `until_answered`, wait for an approval as well.
    """
    waiting = {Status.WORKING, *([Status.AWAITING_APPROVAL] if until_answered else [])}
    row = CallRecord.objects.filter(pk=call_id).only("status", "http_status", "reply", "language")
    started = time.monotonic()
    while True:
        if (record := row.first()) is None:
            return faults.no_access().reply()  # Its document was deleted meanwhile.
        if record.status not in waiting or (waited := time.monotonic() - started) >= wait:
            return suspension.current_reply(record)
        pool.sleep(min(0.25, max(0.012, waited / 8)))


def perform(user: User, document: Document, name: str, /, **arguments: Any) -> Reply:
    """Run an action for a person from the site's own code: a view, an import, demo data."""
    workbench = workbench_named(document.workbench)
    body = json.dumps(arguments)
    return run(workbench, document.pk, name, body, user=user, origin=Origin.PAGE, wait=60)


class NotDone(RuntimeError):
    pass


def perform_or_raise(user: User, document: Document, name: str, /, **arguments: Any) -> None:
    """For a step of demo data or of an eval's setup, whose workers may still be starting."""
    reply = perform(user, document, name, **arguments)
    if reply.status == Status.WORKING and reply.data:
        reply = outcome(reply.data["call"], wait=600)
    if reply.status != Status.OK:
        raise NotDone(f"{name} failed on “{document}”: {reply.text}")


def _start(workbench: Workbench[Any], document_id: int, record: CallRecord) -> Reply:
    action = workbench.actions.get(record.action)
    writes = action is not None and action.writes
    with transaction.atomic() if writes else nullcontext():
        if writes:
            dispatch.lock_for(workbench, document_id, record)
        viewer = dispatch.viewer_for(workbench, document_id, record)
        record.document = viewer.document
        repeated = _repeated(document_id, record)
        return viewer.reread(repeated) if repeated else dispatch.advance(viewer, record)


def _repeated(document_id: int, record: CallRecord) -> Reply | None:
    """The reply to the earlier call that had this one's idempotency key, if there was one."""
    if not record.key:
        return None
    # Excluding the blank key lets the database use the partial index on keys.
    keyed = CallRecord.objects.exclude(key="")
    try:
        earlier = keyed.get(document=document_id, user=record.user_id, key=record.key)
    except CallRecord.DoesNotExist:
        return None
    if earlier.fingerprint != record.fingerprint:
        return faults.key_reused().reply(record.document.version)
    return log.reply_of(earlier)


def fingerprint(name: str, arguments: str) -> str:
    try:
        canonical = json.dumps(json.loads(arguments), sort_keys=True)
    except (ValueError, RecursionError):
        canonical = arguments
    # Keyed, so that private arguments cannot be guessed from it.
    return salted_hmac("call", f"{name} {canonical}", algorithm="sha256").hexdigest()
