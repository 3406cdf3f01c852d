"""Answering one turn, on a thread of the web process that took the message.

A turn mostly waits, so it takes no worker, and gives up its database connection for each wait. All
that it does is written to its row, which is what pages read and how Stop reaches it. So any web
process can show or stop any turn.
"""

import logging
import threading
import time
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone, translation

from handrail.actions import Reply, Status, Workbench, log, workbench_named
from handrail.actions.cancel import cancel
from handrail.actions.reply import UNFINISHED
from handrail.actions.run import outcome
from handrail.agents.models import Connection
from handrail.assistant import access, conversation, instructions
from handrail.assistant import model as errors
from handrail.assistant.loop import TICK_SECONDS, Loop, Observer, OutOfSteps
from handrail.assistant.model import Model
from handrail.assistant.models import Turn
from handrail.assistant.transcript import Exchange, ToolCall
from handrail.changes import announce
from handrail.db import pool
from handrail.history.models import CallRecord

logger = logging.getLogger(__name__)

TURNS_REMEMBERED = 20
CHECK_SECONDS = 1.0
"""How often a wait looks for Stop. Every request and every call looks first."""
HEARTBEAT_SECONDS = 5
MAX_WAIT_SECONDS = 1800
"""For one call's job and card. The model is then told that the call is still working."""

_FAILURES = {
    errors.Unreachable: Turn.Status.UNREACHABLE,
    errors.Rejected: Turn.Status.REJECTED,
    errors.OverRate: Turn.Status.OVER_RATE,
    errors.TooSlow: Turn.Status.TOO_SLOW,
    errors.CutOff: Turn.Status.CUT_OFF,
    errors.Nonsense: Turn.Status.NONSENSE,
    errors.TooLong: Turn.Status.TOO_LONG,
}
_REFUNDED = (Turn.Status.UNREACHABLE, Turn.Status.REJECTED, Turn.Status.OVER_RATE)


@dataclass
class Ended(Exception):
    status: Turn.Status


def start(turn_id: int, model: Model) -> None:
    def work() -> None:
        try:
            with pool.borrowed():
                answer(turn_id, model)
        except Exception:  # Pages find the turn silent, and say that it was interrupted.
            logger.exception("Turn %s could not be ended", turn_id)

    threading.Thread(target=work, name=f"turn-{turn_id}", daemon=True).start()


def answer(turn_id: int, model: Model) -> None:
    turn = Turn.objects.select_related("user", "document").filter(pk=turn_id).first()
    if turn is None:
        return
    workbench = workbench_named(turn.document.workbench)
    agent = access.assistant_of(turn.user).connection
    assert agent is not None  # Adding the turn connected it.
    recorder = Recorder(turn, workbench, agent, turn.exchange)
    before = Turn.objects.filter(user=turn.user, document=turn.document, pk__lt=turn.pk)
    earlier = conversation.exchanges(conversation.latest(before.order_by("pk"), TURNS_REMEMBERED))
    loop = Loop(model, workbench, turn.document_id, agent, recorder.exchange, recorder, earlier)
    with translation.override(turn.language):
        recorder.end(_outcome_of(loop, turn))


def _outcome_of(loop: Loop, turn: Turn) -> Turn.Status:
    try:
        loop.run()
    except Ended as ended:
        return ended.status
    except OutOfSteps:
        return Turn.Status.OUT_OF_STEPS
    except Http404:
        return Turn.Status.DISCONNECTED
    except errors.ModelError as error:
        logger.warning("Turn %s got no answer from the model", turn.pk, exc_info=True)
        return _FAILURES[type(error)]
    except Exception:
        logger.exception("Turn %s failed", turn.pk)
        return Turn.Status.INTERRUPTED
    return Turn.Status.ANSWERED


@dataclass
class Recorder(Observer):
    """Keeps the turn's row current, and ends the loop when it must not go on."""

    turn: Turn
    workbench: Workbench[Any]
    agent: Connection
    exchange: Exchange
    _draft: str = ""
    _checked_at: float = 0
    _saved_at: float = 0

    def asking(self) -> None:
        self._draft = ""
        self._check()
        self._save(transcript=self._transcript())

    def writing(self, words: str) -> None:
        if words != self._draft:
            self._draft = words
            self._save()
        self._keep_alive()

    def calling(self, call: ToolCall) -> None:
        self._draft = ""  # Those words are now the step's.
        self._check()
        call.status = Status.WORKING
        self._save(transcript=self._transcript())

    def replied(self, call: ToolCall, reply: Reply) -> None:
        """Wait for the call's job, and for the person to answer its card."""
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while call.status in UNFINISHED and not call.proposed and time.monotonic() < deadline:
            number = (reply.data or {})["call"]
            try:
                self._keep_alive()
            except Ended:
                for record in CallRecord.objects.filter(pk=number):
                    cancel(record)
                    call.settle(log.reply_of(record))
                raise
            pool.sleep(TICK_SECONDS)
            call.settle(outcome(number, 0))

    @transaction.atomic
    def end(self, status: Turn.Status) -> None:
        steps = self.exchange.steps
        is_in_a_step = bool(steps) and steps[-1].text.startswith(self._draft)
        draft = "" if is_in_a_step or status == Turn.Status.NONSENSE else self._draft
        self._row.update(status=status, transcript=self._transcript(), draft=draft)
        announce.conversed(self.turn.document_id, self.turn.user_id)
        if status in _REFUNDED and not steps:
            access.refund(self.turn)

    @property
    def _row(self) -> QuerySet[Turn]:
        return Turn.objects.filter(pk=self.turn.pk)

    def _keep_alive(self) -> None:
        if time.monotonic() - self._checked_at >= CHECK_SECONDS:
            self._check()
        if time.monotonic() - self._saved_at >= HEARTBEAT_SECONDS:
            self._save()

    def _check(self) -> None:
        self._checked_at = time.monotonic()
        if not self._row.filter(status=Turn.Status.RUNNING, stop_requested=False).exists():
            raise Ended(Turn.Status.STOPPED)
        if not Connection.objects.live().filter(pk=self.agent.pk).exists():
            raise Ended(Turn.Status.DISCONNECTED)
        if access.is_sealed(self.turn.user):
            raise Ended(Turn.Status.SEALED)

    def _save(self, **fields: str) -> None:
        self._saved_at = time.monotonic()
        self._row.update(draft=self._draft, seen_at=timezone.now(), **fields)
        announce.conversed(self.turn.document_id, self.turn.user_id)

    def _transcript(self) -> str:
        """What the call log does not keep, a conversation does not either."""
        kept = self.exchange.model_copy(deep=True)
        for call in (call for step in kept.steps for call in step.calls):
            if (action := self.workbench.actions.get(call.name)) and action.private:
                call.arguments, call.message = "{}", ""
                call.result = instructions.NOT_KEPT if call.status else call.result
        return kept.model_dump_json()
