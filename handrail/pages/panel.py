"""What the side panel and the tray show. A person sees only their own calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django_stubs_ext import StrOrPromise

from handrail.accounts.models import User
from handrail.actions import Action, Viewer, batch_review
from handrail.actions.access import barrier
from handrail.agents.models import Level
from handrail.approvals.models import Approval, Batch
from handrail.assistant.model import Model, site_model
from handrail.history.models import Origin
from handrail.history.timeline import History, Step, shortened
from handrail.pages import fragments
from handrail.pages.calls import Logged, count_by_origin, latest_calls
from handrail.pages.shelf import Item, shelf_of
from handrail.pages.status import activity

STEPS_SHOWN = 25
HOW: dict[str, str] = {
    Origin.PAGE: gettext_noop("by hand"),
    Origin.INSPECTOR: gettext_noop("from this panel"),
    Origin.WEBMCP: gettext_noop("by an agent in the browser"),
    Origin.MCP: gettext_noop("by a connected agent"),
    Origin.API: gettext_noop("by a program"),
    Origin.ASSISTANT: gettext_noop("by the assistant"),
}


@dataclass(frozen=True)
class Absent:
    action: Action
    why: str


@dataclass(frozen=True)
class TimelineEntry:
    step: Step
    text: str
    author: User | None
    can_return: bool

    @property
    def how(self) -> str:
        return _(HOW[self.step.origin])

    @property
    def html(self) -> str:
        return fragments.render(
            "handrail/panel/step.html",
            version=self.step.version,
            text=self.text,
            author=self.author.get_username() if self.author else "",
            how=self.how,
            at=self.step.at,
            can_return=self.can_return,
        )


@dataclass(frozen=True)
class Move:
    """Where Undo or Redo leads, and the change that it takes back or makes again."""

    version: int
    change: str


@dataclass
class Panel:
    viewer: Viewer[Any]

    @cached_property
    def item(self) -> Item:
        return shelf_of(self.viewer.workbench).item(self.viewer.member)

    @cached_property
    def model(self) -> Model | None:
        return site_model()

    @property
    def levels(self) -> Sequence[tuple[int, StrOrPromise]]:
        return Level.choices

    @property
    def replaces_names(self) -> bool:
        return any(self.viewer.workbench.people(self.viewer))

    @property
    def mcp_url(self) -> str:
        return f"{settings.SITE_URL}/mcp"

    @cached_property
    def tools(self) -> list[Action]:
        return self.viewer.tools()

    @cached_property
    def absent(self) -> list[Absent]:
        """The tools that an agent does not have now, each with the reason."""
        found = []
        for action in self.viewer.workbench.actions_beside(self.viewer.member.role):
            if refusal := barrier(action, self.viewer, Origin.WEBMCP):
                fault = refusal.faults[0]
                why = {"absent": fault.remedy, "withheld": str(action.withheld)}
                found.append(Absent(action, why.get(fault.rule, fault.reason).replace("`", "")))
        return found

    @cached_property
    def calls(self) -> list[Logged]:
        return latest_calls(self.viewer)

    @cached_property
    def origins(self) -> dict[str, int]:
        return count_by_origin(self.viewer)

    @property
    def call_count(self) -> int:
        return sum(self.origins.values())

    @cached_property
    def approvals(self) -> list[Approval]:
        if not self.viewer.once(activity).awaiting_approval:
            return []
        pending = Approval.objects.filter(
            call__document=self.viewer.document,
            call__user=self.viewer.user,
            status=Approval.Status.PENDING,
            expires_at__gt=self.viewer.now,
        )
        return list(pending.select_related("call").order_by("pk"))

    @cached_property
    def batches(self) -> list[Batch]:
        if not self.viewer.once(activity).awaiting_approval:
            return []
        return batch_review.waiting_for(self.viewer)

    @property
    def has_timeline(self) -> bool:
        return self._may("list_actions")

    @property
    def has_undo(self) -> bool:
        return self._may("undo_to")

    @cached_property
    def earliest_undo(self) -> int | None:
        """The oldest version that this person can return to; None if there is none."""
        if not self.has_undo:
            return None
        earliest = self.viewer.workbench.stream.earliest_undo(self.viewer.document)
        return earliest if earliest < self.viewer.document.version else None

    @cached_property
    def timeline(self) -> list[TimelineEntry]:
        document, earliest = self.viewer.document, self.earliest_undo
        versions = self._history.tree.entries(self.viewer.readable_versions())[:STEPS_SHOWN]
        found, display = self._history.steps(versions), self.viewer.display
        authors = self.viewer.user.and_others({step.author_id for step in found})
        returns = range(0) if earliest is None else range(earliest, document.version)
        return [
            TimelineEntry(
                s, display(shortened(s.sentences)), authors.get(s.author_id), s.version in returns
            )
            for s in found
        ]

    @cached_property
    def undo(self) -> Move | None:
        tree, earliest = self._history.tree, self.earliest_undo
        if earliest is None or (target := tree.undo_target(earliest)) is None:
            return None
        return Move(
            target, self.viewer.display(self._history.summary(tree.change_at(tree.version)))
        )

    @cached_property
    def redo(self) -> Move | None:
        if self.earliest_undo is None or (target := self._history.tree.redo_target()) is None:
            return None
        return Move(target, self.viewer.display(self._history.summary(target)))

    @property
    def last_move(self) -> str:
        """What was just undone or redone, until the next change."""
        version = self.viewer.document.version
        if not self._history.tree.is_undo(version):
            return ""
        return self.viewer.display(" ".join(self._history.move(version - 1, version)))

    @cached_property
    def step_count(self) -> int:
        return len(self._history.tree.entries(range(self.viewer.document.version, 0, -1)))

    @property
    def has_older_steps(self) -> bool:
        return self.step_count > STEPS_SHOWN

    @cached_property
    def _history(self) -> History:
        return History(self.viewer.workbench.stream, self.viewer.document)

    def _may(self, name: str) -> bool:
        action = self.viewer.workbench.actions.get(name)
        return action is not None and barrier(action, self.viewer, Origin.PAGE) is None
