"""Keeping a call's reply in the call log, and reading it back."""

import json
from collections.abc import Callable
from http import HTTPStatus

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from handrail.actions import faults
from handrail.actions.action import Action
from handrail.actions.reply import UNFINISHED, Message, Refusal, Reply, Status
from handrail.actions.workbench import workbench_named, workbenches
from handrail.changes import announce
from handrail.history.models import CallRecord

# Arguments that were refused can be any size. This much is enough to see what went wrong.
MAX_LOGGED_ARGUMENTS_LENGTH = 20_000


def action_of(record: CallRecord) -> Action | None:
    """None for an unknown tool, or a workbench that is switched off."""
    offered = {workbench.name: workbench.actions for workbench in workbenches()}
    return offered.get(record.document.workbench, {}).get(record.action)


def is_private(record: CallRecord) -> bool:
    """Whether the call's arguments and reply must stay out of the log that people read."""
    action = action_of(record)
    return action is not None and action.private


def open_handle(record: CallRecord) -> None:
    """Give a call that is about to be suspended its id."""
    if record.pk is None:
        record.http_status = HTTPStatus.ACCEPTED
        record.save()


def save(record: CallRecord, reply: Reply) -> None:
    if reply.status not in UNFINISHED:
        record.arguments = record.arguments[:MAX_LOGGED_ARGUMENTS_LENGTH]
        if is_private(record):
            record.arguments = ""
            # A suspended call's reply is kept, since its caller has yet to collect it.
            if record.pk is None:
                reply = _without_details(reply)
    record.status = reply.status
    record.http_status = reply.http_status
    record.reply = reply.stored()
    was_suspended = record.pk is not None
    with transaction.atomic(savepoint=False):
        record.save()
        _announce(record, was_suspended=was_suspended)


def _announce(record: CallRecord, *, was_suspended: bool) -> None:
    """Other members' pages show writes, proposals, and that a long job is under way."""
    action, whose = action_of(record), (record.document_id, record.user_id)
    if action and action.writes and (was_suspended or record.status == Status.OK):
        announce.changed(*whose, role=action.shows_to, key=record.key)
    elif not was_suspended:
        announce.read(*whose, tool=record.action, key=record.key)
    elif action and _has_long_job(record):
        announce.changed(*whose, key=record.key)
    else:
        announce.called(*whose, key=record.key)


def _has_long_job(record: CallRecord) -> bool:
    tasks = workbench_named(record.document.workbench).tasks.values()
    long_tasks = [each.name for each in tasks if each.queue == "long"]
    return record.jobs.filter(task__in=long_tasks).exists()


def end(record: CallRecord, refusal: Callable[[], Refusal]) -> None:
    """End a suspended call with nothing done, in the language in which it was made."""
    with translation.override(record.language):
        save(record, refusal().reply(record.document.version))


def reply_of(record: CallRecord) -> Reply:
    stored = json.loads(record.reply)
    if "text" not in stored:
        return _pruned_reply(record, stored["version"])
    return Reply(**stored, http_status=record.http_status)


def outline(record: CallRecord) -> str:
    """What stays of a reply once it is pruned. Its status and HTTP status have columns too."""
    return json.dumps({"version": json.loads(record.reply).get("version")})


def is_pruned(record: CallRecord) -> bool:
    return "text" not in json.loads(record.reply)


def _pruned_reply(record: CallRecord, version: int | None) -> Reply:
    if record.status != Status.OK:
        refused = faults.reasons_pruned().reply(version)
        ending = {"status": Status(record.status), "http_status": record.http_status}
        return refused.model_copy(update=ending)
    message = _("This succeeded at the time. Its details are no longer kept.")
    text = message + " " + _("Read the document with a new call to see how it stands now.")
    return Reply(status=Status.OK, text=text, version=version, messages=[Message(text=message)])


def _without_details(reply: Reply) -> Reply:
    outcome = _("This was done.") if reply.status == Status.OK else _("Nothing was changed.")
    text = outcome + " " + _("The details are private, and were not kept.")
    return reply.model_copy(update={"text": text, "data": None, "next": [], "messages": []})
