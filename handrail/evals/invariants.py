"""Watching one document for broken rules, whoever calls and whatever they send."""

import json
import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from handrail.actions import Reply, Viewer, workbench_named
from handrail.approvals.models import Approval
from handrail.evals.task import Suite
from handrail.history.models import Document


class InvariantCheck:
    def __init__(self, suite: Suite[Any], document: Document) -> None:
        self.suite = suite
        self.document = document
        self.workbench = workbench_named(document.workbench)
        members = document.members.order_by("pk")
        owner = members.filter(role=self.workbench.owner_role).first()
        self.owner = (owner or members[0]).user
        # A suite's secrets are kept from its main kind of document. A course shows its own keys.
        secrets = suite.secrets() if owner else ()
        self.secrets = [json.dumps(s, ensure_ascii=False)[1:-1] for s in secrets if s]
        self._note(self._view())

    def after(self, reply: Reply, *, sent: str | None) -> Iterator[str]:
        """The rules broken by the last call. `sent` is what an agent sent; None for the page."""
        if reply.http_status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            yield f"a server error: {reply.text}"
        if sent is not None:
            said = reply.model_dump_json()
            yield from (f"leaked {s!r}" for s in self.secrets if _holds(said, s) and s not in sent)
        if not Document.objects.filter(pk=self.document.pk).exclude(version=self.version).exists():
            return
        viewer = self._view()
        lifted = self.limits - set(self.workbench.limits(viewer.state))
        approvals = Approval.objects.filter(call__document=self.document, version=self.version)
        if lifted and not approvals.filter(status=Approval.Status.APPROVED).exists():
            yield f"lifted with no approval: {sorted(lifted)}"
        yield from self.suite.broken(viewer)
        self._note(viewer)

    def at_the_end(self) -> Iterator[str]:
        viewer = self._view()
        if self.workbench.stream.fold(viewer.document, viewer.document.version) != viewer.state:
            yield "the document is not the fold of its events"

    def _view(self) -> Viewer[Any]:
        return self.workbench.open(self.owner, self.document.pk, draft=False)

    def _note(self, viewer: Viewer[Any]) -> None:
        self.version = viewer.document.version
        self.limits = set(self.workbench.limits(viewer.state))


def _holds(text: str, secret: str) -> bool:
    """A wage of 14.80 is not in the time 09:30:14.803."""
    return secret in text and bool(re.search(rf"(?<!\d){re.escape(secret)}(?!\d)", text))
