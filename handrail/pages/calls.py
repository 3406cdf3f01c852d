"""A person's own calls, as pages show them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from handrail.actions import Reply, Status, Viewer, Workbench, log
from handrail.files import parse_json
from handrail.history.models import CallRecord, Origin
from handrail.queries import Slot, prepared

CALLS_SHOWN = 25


@dataclass(frozen=True)
class Logged:
    record: CallRecord

    @cached_property
    def private(self) -> bool:
        return log.is_private(self.record)

    @cached_property
    def reply(self) -> Reply:
        return log.reply_of(self.record)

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
    def current(self) -> bool:
        """Whether the document is still as it was when this was answered."""
        return self.reply.version == self.record.document.version


def latest_reply(viewer: Viewer[Any], tool: str) -> Logged | None:
    """The viewer's last call of `tool` that succeeded, from any origin. None for a private tool."""
    if viewer.workbench.actions[tool].private:
        return None
    return next(_readable(viewer, _last_done(viewer.document.pk, viewer.user.pk, tool)), None)


def latest_calls(viewer: Viewer[Any]) -> list[Logged]:
    return list(_readable(viewer, _latest(viewer.workbench)(viewer.document.pk, viewer.user.pk)))


def count_by_origin(viewer: Viewer[Any]) -> dict[str, int]:
    return dict(_counts(viewer.workbench)(viewer.document.pk, viewer.user.pk))


def _readable(viewer: Viewer[Any], records: list[CallRecord]) -> Iterator[Logged]:
    for record in records:
        record.document = viewer.document
        if viewer.may_reread((call := Logged(record)).reply):
            yield call


def _own(document: Slot, user: Slot) -> QuerySet[CallRecord]:
    return CallRecord.objects.filter(document=document, user=user)


@prepared
def _last_done(document: Slot, user: Slot, tool: Slot) -> QuerySet[CallRecord]:
    done = _own(document, user).filter(action=tool, status=Status.OK)
    return done.order_by("-updated_at", "-pk")[:1]


def _listed(workbench: Workbench[Any], document: Slot, user: Slot) -> QuerySet[CallRecord]:
    """Without the reads that the page makes in order to draw itself."""
    reads = [action.name for action in workbench.actions.values() if not action.writes]
    return _own(document, user).exclude(origin=Origin.PAGE, action__in=reads)


@cache
def _latest(workbench: Workbench[Any]) -> Callable[..., list[CallRecord]]:
    @prepared
    def latest(document: Slot, user: Slot) -> QuerySet[CallRecord]:
        listed = _listed(workbench, document, user)
        return listed.select_related("approval").order_by("-pk")[:CALLS_SHOWN]

    return latest


@cache
def _counts(workbench: Workbench[Any]) -> Callable[..., list[tuple[str, int]]]:
    @prepared
    def counts(document: Slot, user: Slot) -> QuerySet[CallRecord, tuple[str, int]]:
        origins = _listed(workbench, document, user).values_list("origin")
        return origins.annotate(Count("pk")).order_by("origin")

    return counts
