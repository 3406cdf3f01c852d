"""A conversation as its person reads it: with names for handles, and titles for tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.actions import Status, Viewer
from handrail.assistant import conversation
from handrail.assistant.markup import to_html
from handrail.assistant.models import Turn
from handrail.assistant.names import with_names
from handrail.assistant.transcript import Exchange, ToolCall

SLOW = timedelta(seconds=10)

_OUTCOMES = {
    Status.OK: gettext_lazy("done"),
    Status.REFUSED: gettext_lazy("refused"),
    Status.INVALID: gettext_lazy("refused"),
    Status.WORKING: gettext_lazy("under way"),
    Status.AWAITING_APPROVAL: gettext_lazy("awaiting approval"),
    Status.DECLINED: gettext_lazy("declined"),
}
_ENDINGS = {
    Turn.Status.STOPPED: gettext_lazy("Stopped."),
    Turn.Status.SEALED: gettext_lazy("The assistant stopped, because a sitting or an exam began."),
    Turn.Status.DISCONNECTED: gettext_lazy("The assistant stopped, because it lost its access."),
    Turn.Status.INTERRUPTED: gettext_lazy("A fault or a restart of this site cut the answer off."),
    Turn.Status.OUT_OF_STEPS: gettext_lazy(
        "The model kept using tools and gave no answer. Ask for one thing at a time."
    ),
    Turn.Status.UNREACHABLE: gettext_lazy(
        "The model's server is down or cannot be reached. Try again later."
    ),
    Turn.Status.REJECTED: gettext_lazy(
        "The model's server did not accept the request. Ask the admin to check its settings."
    ),
    Turn.Status.OVER_RATE: gettext_lazy(
        "The model's server is over its rate limit. Try again in a minute."
    ),
    Turn.Status.TOO_SLOW: gettext_lazy("The model took too long to answer. Try again later."),
    Turn.Status.CUT_OFF: gettext_lazy("The model's answer was cut off. Try again."),
    Turn.Status.NONSENSE: gettext_lazy(
        "The model's answer could not be understood. Try again, in other words."
    ),
    Turn.Status.TOO_LONG: gettext_lazy("This is too long for the model. Ask for less at a time."),
}


@dataclass(frozen=True)
class ShownCall:
    key: str
    title: str
    status: Status
    message: str

    @property
    def outcome(self) -> str:
        return str(_OUTCOMES[self.status])


@dataclass(frozen=True)
class ShownTurn:
    viewer: Viewer[Any]
    turn: Turn
    exchange: Exchange

    @property
    def prompt(self) -> str:
        return self._named(self.exchange.prompt)

    @property
    def steps(self) -> list[tuple[SafeString, list[ShownCall]]]:
        return [
            (self._html(step.text), [self._call(c, c.status) for c in step.calls if c.status])
            for step in self.exchange.steps
        ]

    @property
    def draft(self) -> SafeString:
        return self._html(self.turn.draft)

    @property
    def progress(self) -> str:
        last = next(reversed(self.exchange.calls), None)
        if self.turn.stop_requested:
            return _("Stopping…")
        if last and last.status == Status.AWAITING_APPROVAL and not last.proposed:
            return _("Waiting for you to answer the card…")
        is_silent = not (self.turn.draft or self.exchange.steps)
        if is_silent and self.viewer.now - self.turn.created_at > SLOW:
            return _("The model is slow to answer. You can wait, or press Stop.")
        return _("Working…")

    @property
    def ending(self) -> str:
        """Why there is no answer."""
        return str(_ENDINGS.get(Turn.Status(self.turn.status), ""))

    @property
    def effect(self) -> str:
        """What the site knows was done, since a model may claim anything."""
        calls, actions = self.exchange.calls, self.viewer.workbench.actions
        if self.turn.status == Turn.Status.ANSWERED and not calls:
            return _("This answer used no tool, so the site has checked none of it.")
        writes = {c.status for c in calls if c.name in actions and actions[c.name].writes}
        if Status.OK in writes:
            return _("The steps marked as done stand.") if self.ending else ""
        if writes & {Status.AWAITING_APPROVAL, Status.WORKING}:
            return _("Nothing has changed yet.")
        return _("Nothing was changed.")

    def _call(self, call: ToolCall, status: Status) -> ShownCall:
        action = self.viewer.workbench.actions.get(call.name)
        if action is None:
            return ShownCall(call.key, _("Something that this site does not offer"), status, "")
        return ShownCall(call.key, str(action.title), status, self._named(call.message))

    def _named(self, text: str) -> str:
        return with_names(text, self.viewer.display)

    def _html(self, text: str) -> SafeString:
        return to_html(self._named(text))


def shown(viewer: Viewer[Any], turns: Sequence[Turn]) -> list[ShownTurn]:
    pairs = zip(turns, conversation.exchanges(turns), strict=True)
    return [ShownTurn(viewer, turn, exchange) for turn, exchange in pairs]
