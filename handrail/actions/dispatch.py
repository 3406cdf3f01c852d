"""Dispatching a call: the steps that every call goes through.

May they, now → is the input valid → decide → approval, if needed → append events → reply.

A call that needs a job or an approval is rolled back and suspended in the call log. It is
dispatched again when that is settled, so nothing is ever decided on an outdated state.
"""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import Http404
from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import card_arguments, faults, log, proposing, suspension
from handrail.actions.access import barrier
from handrail.actions.call import Call
from handrail.actions.reply import Answer, Invalid, Message, Next, Refusal, Reply, Status
from handrail.actions.schema import Input
from handrail.actions.validation import validate
from handrail.actions.workbench import Viewer, Workbench, workbench_named
from handrail.agents.models import Level
from handrail.approvals.card import Card
from handrail.approvals.models import Approval
from handrail.db.outages import is_outage
from handrail.db.writes import WriteWatch
from handrail.history.access import lock, lock_with_their_others
from handrail.history.models import CallRecord, Origin
from handrail.jobs.task import JobNeeded

logger = logging.getLogger(__name__)


@dataclass
class ApprovalNeeded(Exception):
    card: Card


@dataclass
class Proposed(Exception):
    reply: Reply


def viewer_for(workbench: Workbench[Any], document_id: int, record: CallRecord) -> Viewer[Any]:
    return workbench.open(
        record.user, document_id, origin=Origin(record.origin), agent=record.agent
    )


def lock_for(workbench: Workbench[Any], document_id: int, record: CallRecord) -> None:
    """Take every lock that a write needs at once, so that two writes cannot wait for each other."""
    if record.action in workbench.across_documents:
        lock_with_their_others(document_id, record.user_id, workbench.name)
    else:
        lock(document_id)


def advance(viewer: Viewer[Any], record: CallRecord) -> Reply:
    """Take a call as far as it can go now, and log its reply. For a write, hold the lock."""
    version = viewer.document.version
    try:
        call = _admit(viewer, record)
        reply = _decide(call)
    except Refusal as refusal:
        reply = refusal.reply(version)
    except JobNeeded as needed:
        return suspension.for_job(call, needed)
    except Proposed as proposed:
        return suspension.in_batch(call, proposed.reply)
    except ApprovalNeeded as needed:
        return suspension.for_approval(call, needed.card)
    log.save(record, reply)
    return reply


def resume(record: CallRecord) -> None:
    """Carry on with a suspended call. Hold the document's lock, in a transaction."""
    with translation.override(record.language):
        try:
            with transaction.atomic():
                workbench = workbench_named(record.document.workbench)
                advance(viewer_for(workbench, record.document_id, record), record)
        except Http404:
            log.end(record, faults.no_access)
        except Exception as error:
            if is_outage(error):
                raise  # The job or approval that resumed it rolls back too, and is retried.
            logger.exception("Call %s (%s) failed", record.pk, record.action)
            log.end(record, faults.our_fault)


def _admit(viewer: Viewer[Any], record: CallRecord) -> Call[Any]:
    action = viewer.workbench.actions.get(record.action)
    if action is None:
        raise faults.unknown_tool(record.action, [tool.name for tool in viewer.tools()])
    if refusal := barrier(action, viewer, Origin(record.origin)):
        raise refusal
    if action.writes and record.expected_version not in (None, viewer.document.version):
        raise faults.stale(viewer.document.version)
    return Call.by(viewer, action, record)


def _decide(call: Call[Any]) -> Reply:
    action, workbench = call.action, call.workbench
    arguments = _arguments(call)
    if not action.writes:
        try:
            answer = action.decide(call, arguments)
        except JobNeeded:
            _require_approval(call)  # First, or a declined export would leave its file.
            raise
        _require_approval(call)
        return _ok(call, answer, [])

    tools_before = {tool.name for tool in call.tools()}
    limits_before = dict(workbench.limits(call.state))

    def reply() -> Reply:
        return _ok(call, answer, _tool_changes(tools_before, {tool.name for tool in call.tools()}))

    with transaction.atomic():
        watch = WriteWatch() if call.level == Level.PROPOSE and not action.any_level else None
        answer = action.decide(call, arguments)
        call.reconsider()
        limits = workbench.limits(call.state)
        lifted = [text for key, text in limits_before.items() if key not in limits]
        if watch and ((wrote_rows := watch.wrote_rows()) or call.events or call.card):
            if not lifted and proposing.fits_a_batch(call, wrote_rows=wrote_rows):
                raise Proposed(reply())
            _propose_alone(call, lifted)
        _require_approval(call, lifted)
        if call.events:  # Pages are told as the reply is logged.
            workbench.stream.store(call.document, call.events, call.state)
    return reply()


def _arguments(call: Call[Any]) -> Input:
    try:
        arguments: Input = validate(call.action.input, call.log.arguments)
    except Invalid as invalid:
        if not call.action.input.model_fields:  # There is then only one right call.
            invalid.next = [Next(tool=call.action.name)]
        raise
    return arguments


def _propose_alone(call: Call[Any], lifted: list[str]) -> None:
    """What cannot wait in a batch gets a card of its own, if the caller's person may do it."""
    if call.member.role in call.workbench.proposers:
        raise faults.cannot_be_proposed()
    if call.batch:
        raise faults.batch_first(settings.SITE_URL + call.batch.get_absolute_url())
    if not (call.card or lifted):
        call.card = Card(title=str(call.action.title), changes=_changes(call))


def _changes(call: Call[Any]) -> list[str]:
    if call.action.private:
        return []
    if call.events and call.events[0].kind == "undone":
        return call.sentences()
    # The call and not its events, which could give away what an answer would earn.
    return card_arguments.lines(json.loads(call.log.arguments), call.action.input_schema)


def _ok(call: Call[Any], answer: Answer[BaseModel], notes: list[str]) -> Reply:
    text = "\n".join([answer.text.strip(), *notes])
    if (caveat := call.workbench.caveat(call)) not in text:  # It may quote an earlier answer.
        text = f"{caveat}\n{text}"
    message = (answer.message or answer.text).strip()
    return Reply(
        status=Status.OK,
        text=text,
        messages=[] if message == text else [Message(text=message)],
        data=answer.data.model_dump(mode="json", by_alias=True),
        version=call.document.version,
        next=list(answer.next),
    )


def _tool_changes(before: set[str], after: set[str]) -> list[str]:
    """Some hosts never tell a model that its tools changed, so the reply does."""
    changes = [
        (_("Tools that now exist: %(names)s."), after - before),
        (_("Tools that went: %(names)s."), before - after),
    ]
    return [text % {"names": ", ".join(sorted(names))} for text, names in changes if names]


def _require_approval(call: Call[Any], lifted: Sequence[str] = ()) -> None:
    """Go on only if the call needs no card, or this very card was approved."""
    card = call.card
    if lifted:
        changes = card.changes if card else call.sentences()
        title = card.title if card else _("Lift a limit that was set on this document")
        card = Card(title=title, changes=changes, lifted=list(lifted))
    if card is None:
        return
    approval = Approval.objects.filter(call=call.log).first() if call.log.pk else None
    if approval is None:
        raise ApprovalNeeded(card)
    if approval.version != call.document.version or approval.card != card:
        raise faults.approval_outdated()
