"""A person's conversation about one document: reading it, adding to it, and ending it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from handrail.actions import Status, Viewer, log
from handrail.actions.reply import UNFINISHED
from handrail.assistant import access
from handrail.assistant.models import Turn
from handrail.assistant.names import Ambiguous, Names
from handrail.assistant.transcript import Exchange
from handrail.changes import announce
from handrail.history.models import CallRecord

MAX_PROMPT_CHARACTERS = 4000
MAX_RUNNING_A_PERSON = 3
MAX_RUNNING = 200
MAX_NAMESAKES_LISTED = 6
SILENCE = timedelta(seconds=45)
"""A turn's thread is heard from far more often, so after this its process has gone."""


class NotSent(Exception):
    """Nothing left the site. The message tells the person why."""


def turns_of(viewer: Viewer[Any]) -> QuerySet[Turn]:
    return Turn.objects.filter(user=viewer.user, document=viewer.document).order_by("pk")


def latest(turns: QuerySet[Turn], count: int) -> list[Turn]:
    """Oldest first."""
    found = list(turns.reverse()[:count])[::-1]
    for turn in found:
        if turn.is_running and turn.seen_at < timezone.now() - SILENCE:
            silent = Turn.objects.filter(pk=turn.pk, status=turn.status, seen_at=turn.seen_at)
            if silent.update(status=Turn.Status.INTERRUPTED):
                turn.status = Turn.Status.INTERRUPTED
    return found


def exchanges(turns: Sequence[Turn]) -> list[Exchange]:
    """With what has since come of each call that had not ended, such as a proposal."""
    found = [turn.exchange for turn in turns]
    waiting = {c.key: c for each in found for c in each.calls if c.status in UNFINISHED}
    if not waiting:
        return found
    records = CallRecord.objects.exclude(key="").filter(
        document=turns[0].document_id, user=turns[0].user_id, key__in=waiting
    )
    for record in records:
        waiting.pop(record.key).settle(log.reply_of(record))
    under_way = {call.key for turn in turns if turn.is_running for call in turn.exchange.calls[-1:]}
    for key, call in waiting.items():
        if call.status == Status.WORKING and key not in under_way:
            call.status = None  # Its turn ended before the call was made.
    return found


def add(viewer: Viewer[Any], text: str, key: str) -> Turn | None:
    """Store a message for `answering` to take up. None if this key was already sent."""
    prompt = _prompt(viewer, text.strip())
    with transaction.atomic():
        assistant = access.locked(viewer.user)
        if turns_of(viewer).filter(key=key).exists():
            return None
        _check_room(viewer)
        if not assistant.left_today:
            raise NotSent(_("You have no messages left today. Everything still works by hand."))
        access.spend(assistant)
        access.connect(viewer.user)
        return Turn.objects.create(
            user=viewer.user,
            document=viewer.document,
            key=key,
            language=translation.get_language() or "en",
            transcript=Exchange(prompt=prompt).model_dump_json(),
        )


def stop(viewer: Viewer[Any]) -> None:
    turns_of(viewer).filter(status=Turn.Status.RUNNING).update(stop_requested=True)
    announce.conversed(viewer.document.pk, viewer.user.pk)


def clear(viewer: Viewer[Any]) -> None:
    """A turn that is running stops, once its thread finds it gone."""
    turns_of(viewer).delete()
    announce.conversed(viewer.document.pk, viewer.user.pk)


def _prompt(viewer: Viewer[Any], text: str) -> str:
    if access.is_sealed(viewer.user):
        raise NotSent(_("The assistant is closed until you hand in your sitting or exam."))
    if not text:
        raise NotSent(_("Write a message first."))
    if len(text) > MAX_PROMPT_CHARACTERS:
        raise NotSent(
            _("That has %(length)d characters, and a message can have %(most)d. Shorten it.")
            % {"length": len(text), "most": MAX_PROMPT_CHARACTERS}
        )
    try:
        return Names(viewer.workbench.people(viewer)).in_prompt(text)
    except Ambiguous as name:
        people = [viewer.display(each.handle) for each in name.people[:MAX_NAMESAKES_LISTED]]
        more = ["…"] * (len(name.people) > len(people))
        raise NotSent(
            _("It is not clear who “%(name)s” is, so nothing was sent. Write one of: %(people)s.")
            % {"name": name.written, "people": ", ".join([*people, *more])}
        ) from None


def _check_room(viewer: Viewer[Any]) -> None:
    alive = Turn.objects.filter(status=Turn.Status.RUNNING, seen_at__gte=timezone.now() - SILENCE)
    running = list(alive.values_list("user", "document"))
    own = [document for user, document in running if user == viewer.user.pk]
    if viewer.document.pk in own:
        raise NotSent(_("The assistant is still answering. Wait for it, or press Stop."))
    if len(own) >= MAX_RUNNING_A_PERSON or len(running) >= MAX_RUNNING:
        raise NotSent(_("The assistant is busy with other messages. Try again in a moment."))
