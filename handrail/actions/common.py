"""Tools that work the same on any document. A workbench opts into those that it wants."""

from collections.abc import Collection
from functools import partial
from typing import Annotated, Any

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import log
from handrail.actions.call import Call
from handrail.actions.cancel import cancel
from handrail.actions.pagination import WhichPage, paginate
from handrail.actions.reply import UNFINISHED, Answer, Invalid, Next, Refusal, Reply
from handrail.actions.run import outcome
from handrail.actions.schema import Input
from handrail.actions.workbench import Workbench
from handrail.history.models import CallRecord
from handrail.history.timeline import History, Step, shortened

STEPS_A_PAGE = 8


class Timeline(BaseModel):
    steps: list[Step]
    earliest_undo: int


class WhichVersion(Input):
    version: Annotated[
        int | None,
        Field(ge=0, description="The version to return to. By default, the last change is undone."),
    ] = None


class WhichCall(Input):
    call: Annotated[int, Field(ge=1, description="The number of a call that has not ended.")]


def list_actions(call: Call[Any], args: WhichPage) -> Answer[Timeline]:
    """List the changes made to this document, newest first, each with its version."""
    stream, document = call.workbench.stream, call.document
    history = History(stream, document)
    page = paginate(history.tree.entries(call.readable_versions()), args.page, STEPS_A_PAGE)
    found = history.steps(page.items)
    earliest = stream.earliest_undo(document)
    lines = [_line(step) for step in found] or [_("Nothing has been changed yet.")]
    moves = [
        (history.tree.undo_target(earliest), _("Only if the last change should be undone.")),
        (history.tree.redo_target(), _("Only if what was last undone should be redone.")),
    ]
    may_undo = "undo_to" in (tool.name for tool in call.tools())
    suggested = [
        Next(tool="undo_to", arguments={"version": version}, why=why)
        for version, why in moves
        if may_undo and version is not None
    ]
    return Answer(
        "\n".join([*lines, page.note]), Timeline(steps=found, earliest_undo=earliest), suggested
    )


def _line(step: Step) -> str:
    return f"{step.version}. {step.at:%Y-%m-%d}, {step.origin}: {shortened(step.sentences)}"


def undo(call: Call[Any], version: int | None) -> str:
    """Return the document to `version`, or undo its last change, and say so.

    An app's own `undo_to` adds the state.
    """
    current = call.document.version
    earliest = call.workbench.stream.earliest_undo(call.document)
    history = History(call.workbench.stream, call.document)
    version = history.tree.undo_target(earliest) if version is None else version
    if earliest == current or version is None:
        reason = _("There is nothing that can be undone.")
        raise Refusal.of("undo", reason, _("Make a new change instead."))
    remedy = _("The valid range is %(first)d to %(last)d.") % {
        "first": earliest,
        "last": current - 1,
    }
    if version >= current:
        reason = _("The document is at version %(version)d.") % {"version": current}
        raise Invalid.of("undo", reason, remedy)
    if version < earliest:
        reason = _("What was done in version %(version)d cannot be undone.") % {"version": earliest}
        raise Refusal.of("undo", reason, remedy)
    moved = history.move(current, version)
    call.undo_to(version)
    back = _("Back at version %(version)d. Nothing is erased: going to version %(left)d redoes it.")
    return " ".join([back % {"version": version, "left": current}, *moved])


def check_call(call: Call[Any], args: WhichCall) -> Answer[Reply]:
    """Wait a few seconds for an earlier call that was working or awaiting approval, and give its
    outcome."""
    record = _own_call(call, args.call)
    reply = call.reread(outcome(record.pk, settings.CALL_WAIT_SECONDS, until_answered=True))
    return Answer(f"{record.action} ({reply.status}): {reply.text}", reply, reply.next)


def cancel_call(call: Call[Any], args: WhichCall) -> Answer[Reply]:
    """Cancel an earlier call that is still working or awaiting approval."""
    record = _own_call(call, args.call)
    if record.status not in UNFINISHED:
        reason, remedy = _("That call has already ended."), _("check_call gives its outcome.")
        raise Refusal.of("ended", reason, remedy, message=_("That has already ended."))
    cancel(record)
    reply = log.reply_of(record)
    text = _("The job was asked to stop.") if reply.status in UNFINISHED else reply.text
    return Answer(text, reply, reply.next)


def _own_call(call: Call[Any], number: int) -> CallRecord:
    # A reply that was meant for the page alone must not reach an agent this way.
    actions = call.workbench.actions.values()
    tools = [action.name for action in actions if action.withheld is None]
    mine = call.document.calls.filter(user=call.user, action__in=tools)
    if record := mine.filter(pk=number).first():
        return record
    suspended = ", ".join(str(each.pk) for each in mine.filter(status__in=UNFINISHED)[:10])
    remedy = _("Calls that have not ended: %(calls)s.") % {"calls": suspended or _("none")}
    raise Invalid.of("unknown_call", _("You made no such call here."), remedy)


def add_list_actions(workbench: Workbench[Any], roles: Collection[str] = ()) -> None:
    """Those who have this tool also see the timeline in the side panel."""
    title = gettext_lazy("List changes")
    workbench.action(title, writes=False, roles=roles, text_says_all=True)(list_actions)


def add_call_tools(workbench: Workbench[Any], roles: Collection[str] = ()) -> None:
    """For a workbench with jobs or approvals, so that any agent can follow a call to its end."""
    for_everyone = partial(workbench.action, roles=roles or list(workbench.roles))
    for_everyone(gettext_lazy("Check a call"), writes=False)(check_call)
    for_everyone(gettext_lazy("Cancel a call"), writes=True, any_level=True)(cancel_call)
