"""A person's own calls, as pages show them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.template.loader import render_to_string
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from handrail.actions import Reply, Status, Viewer, log
from handrail.files import parse_json
from handrail.history.models import CallRecord, Origin

CALLS_SHOWN = 25
APPROVAL_RECORD = "handrail/approval_record.html"


class ShownCall(NamedTuple):
    """All that panel/call.html reads."""

    id: int
    action: str
    origin: str
    at: datetime
    status: str
    outcome: str
    private: bool
    arguments: str
    text: str
    approval: str


@dataclass(frozen=True)
class Logged:
    record: CallRecord

    @cached_property
    def private(self) -> bool:
        return log.is_private(self.record)

    @cached_property
    def reply(self) -> Reply:
        return log.reply_of(self.record)

    @property
    def is_pruned(self) -> bool:
        return self.reply.data is None and log.is_pruned(self.record)

    @cached_property
    def arguments(self) -> Any:
        """Parsed; or as they came, where they are not JSON."""
        try:
            return parse_json(self.record.arguments)
        except (ValueError, RecursionError):
            return self.record.arguments

    @property
    def status(self) -> str:
        return {
            Status.OK: _("ok"),
            Status.REFUSED: _("refused"),
            Status.INVALID: _("invalid"),
            Status.WORKING: _("working"),
            Status.AWAITING_APPROVAL: _("awaiting approval"),
            Status.DECLINED: _("declined"),
        }[Status(self.record.status)]

    @property
    def shown(self) -> ShownCall:
        record, approval = self.record, getattr(self.record, "approval", None)
        arguments = json.dumps(self.arguments, ensure_ascii=False, default=str)
        return ShownCall(
            id=record.pk,
            action=record.action,
            origin=record.origin,
            at=record.created_at,
            status=record.status,
            outcome=self.status,
            private=self.private,
            arguments="" if self.private else clipped(arguments, 2000),
            text="" if self.private else clipped(self.reply.text, 3000),
            approval=render_to_string(APPROVAL_RECORD, {"approval": approval}) if approval else "",
        )

    @property
    def current(self) -> bool:
        """Whether the document is still as it was when this was answered."""
        return self.reply.version == self.record.document.version


def clipped(text: str, most: int) -> str:
    """For long texts, where `truncatechars` is slow: it looks at each character in Python."""
    return text if len(text) <= most else text[: most - 1] + "…"


def latest_reply(viewer: Viewer[Any], tool: str) -> Logged | None:
    """The viewer's last call of `tool` that succeeded, from any origin. None for a private tool."""
    if viewer.workbench.actions[tool].private:
        return None
    found = list(_last_done(viewer, tool))
    viewer.replies_shown.setdefault(tool, str(found[0].pk) if found else "")
    last = next(_readable(viewer, found), None)
    # Pruning spares the last reply, but a later call may have been deleted since.
    return None if last is None or last.is_pruned else last


def reply_stamp(viewer: Viewer[Any], tool: str) -> str:
    """Differs whenever `latest_reply` would give another call."""
    return "".join(map(str, _last_done(viewer, tool).values_list("pk", flat=True)))


def _last_done(viewer: Viewer[Any], tool: str) -> QuerySet[CallRecord]:
    done = viewer.document.calls.filter(user=viewer.user, action=tool, status=Status.OK)
    return done.order_by("-updated_at", "-pk")[:1]


def latest_calls(viewer: Viewer[Any]) -> list[Logged]:
    latest = _listed(viewer).select_related("approval").order_by("-pk")[:CALLS_SHOWN]
    return list(_readable(viewer, latest))


def count_by_origin(viewer: Viewer[Any]) -> dict[str, int]:
    return dict(_listed(viewer).values_list("origin").annotate(Count("pk")).order_by("origin"))


def _readable(viewer: Viewer[Any], records: Iterable[CallRecord]) -> Iterator[Logged]:
    for record in records:
        if viewer.may_reread((call := Logged(record)).reply):
            yield call


def _listed(viewer: Viewer[Any]) -> QuerySet[CallRecord]:
    """The viewer's calls, without the reads that the page makes in order to draw itself."""
    reads = [action.name for action in viewer.workbench.actions.values() if not action.writes]
    own = viewer.document.calls.filter(user=viewer.user)
    return own.exclude(origin=Origin.PAGE, action__in=reads)
