"""Starting a document for a caller of the API or of MCP."""

from http import HTTPStatus
from typing import Annotated, Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import Field, StringConstraints

from handrail.accounts.models import User
from handrail.accounts.roles import ROLES
from handrail.actions import faults, log
from handrail.actions.reply import Refusal, Reply, Status
from handrail.actions.run import fingerprint
from handrail.actions.schema import Input
from handrail.actions.validation import validate
from handrail.actions.wording import untrusted
from handrail.actions.workbench import Workbench
from handrail.agents.models import Connection, Level, ceiling
from handrail.history.models import CallRecord, Origin

CREATE_DOCUMENT = "create_document"


class NewDocument(Input):
    title: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
        Field(description="What the person calls it."),
    ]


def barrier(
    workbench: Workbench[Any], user: User, origin: Origin, agent: Connection | None
) -> Refusal | None:
    """Why this caller cannot start a document here; None if they can."""
    on_the_page = _("The person can do it on the page.")
    if user.roles.isdisjoint(workbench.creators):
        roles = {"roles": ", ".join(str(ROLES[role]) for role in sorted(workbench.creators))}
        reason = _("Starting one needs one of these roles: %(roles)s.") % roles
        return _forbidden("role", reason, _("An admin can give that role."))
    if agent and not agent.reaches_new_documents(workbench.name):
        reason = _("This agent is limited to other documents, so it could not open a new one.")
        return _forbidden("scope", reason, on_the_page)
    levels = [agent.level] if agent else []
    if origin not in (Origin.PAGE, Origin.INSPECTOR):
        levels.append(ceiling(user, workbench.name))
    # A proposal waits in a document, so there is nowhere to keep this one.
    if min(levels, default=Level.ACT) < Level.ACT:
        reason = _("This agent may only read or propose, so it cannot start a document.")
        return _forbidden("level", reason, on_the_page)
    return None


def _forbidden(rule: str, reason: str, remedy: str) -> Refusal:
    return Refusal.of(rule, reason, remedy, http_status=HTTPStatus.FORBIDDEN)


def start(
    workbench: Workbench[Any],
    arguments: str,
    *,
    user: User,
    origin: Origin,
    agent: Connection | None = None,
    key: str = "",
) -> Reply:
    """Raises `Refusal`. The call is the first in the new document's log."""
    if refusal := barrier(workbench, user, origin, agent):
        raise refusal
    title = validate(NewDocument, arguments).title
    record = CallRecord(
        user=user,
        origin=origin,
        agent=agent,
        language=translation.get_language() or "en",
        action=CREATE_DOCUMENT,
        arguments=arguments,
        key=key,
        fingerprint=fingerprint(f"{CREATE_DOCUMENT} {workbench.name}", arguments),
    )
    with transaction.atomic():
        if key and (repeated := _repeated(record)):
            return repeated
        record.document = document = workbench.start(user, title)
        words = {"title": untrusted(document.title), "id": document.pk}
        reply = Reply(
            status=Status.OK,
            text=_("Started %(title)s, as document %(id)d.") % words,
            data={"id": document.pk, "title": document.title},
            version=document.version,
        )
        log.save(record, reply)
    return reply


def _repeated(record: CallRecord) -> Reply | None:
    # There is no document to lock yet, so two calls with one key take turns at their person's row.
    User.objects.select_for_update().get(pk=record.user_id)
    theirs = CallRecord.objects.filter(document__members__user=record.user, user=record.user)
    earlier = theirs.filter(action=CREATE_DOCUMENT, status=Status.OK, key=record.key).first()
    if earlier and earlier.fingerprint != record.fingerprint:
        raise faults.key_reused()
    return log.reply_of(earlier) if earlier else None
