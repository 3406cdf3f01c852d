"""Listing drafts, and settling them."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import (
    Answer,
    Call,
    Fault,
    Input,
    Refusal,
    WhichPage,
    paginate_lines,
    untrusted,
)
from handrail.actions.common import add_call_tools
from mastery import events
from mastery.actions.authoring.common import MAX_DRAFTS, course_action, review_url
from mastery.engine.record import Record
from mastery.models import Draft
from mastery.replies.drafts import regrade_notes, summary, title
from mastery.services import drafts
from mastery.services.documents import course_of
from mastery.services.edition import Edition
from mastery.workbench import AUTHOR, CLASS_ROLES, mastery

NAMED = 10

add_call_tools(mastery, [AUTHOR, *CLASS_ROLES])


class ListedDraft(BaseModel):
    draft: int
    kind: str
    id: str
    new: bool
    unfit: str
    """Why it can no longer be accepted. Blank if it can."""


class Drafts(BaseModel):
    drafts: list[ListedDraft]
    total: int
    review_url: str


class WhichDrafts(Input):
    drafts: Annotated[
        list[Annotated[int, Field(ge=1, le=10**15)]],
        Field(min_length=1, max_length=MAX_DRAFTS, description="Their numbers, from list_drafts."),
    ]


class Settled(BaseModel):
    left: int


@course_action(gettext_lazy("List drafts"), writes=False)
def list_drafts(call: Call[Record], args: WhichPage) -> Answer[Drafts]:
    """List the drafts that wait for the teacher, each with its number."""
    rows = list(course_of(call).drafts.all())
    edition = Edition(course_of(call), rows)
    found = [
        ListedDraft(draft=e.pk, kind=e.kind, id=e.key, new=e.is_new, unfit=edition.unfit.get(e, ""))
        for e in rows
    ]
    lines = [
        f"{row.pk}. {row.key}: {untrusted(title(edition, row))} {each.unfit}".strip()
        for row, each in zip(rows, found, strict=True)
    ]
    page, url = paginate_lines(lines, args.page, 1400), review_url(edition.course)
    head = _("Drafts: %(count)d. Only the teacher accepts them, at %(url)s")
    text = "\n".join([head % {"count": len(rows), "url": url}, *page.items, page.note])
    return Answer(text, Drafts(drafts=found[page.span], total=len(rows), review_url=url))


@course_action(gettext_lazy("Discard drafts"), writes=True)
def discard_drafts(call: Call[Record], args: WhichDrafts) -> Answer[Settled]:
    """Throw drafts away. What learners meet does not change."""
    chosen = _chosen(call, args)
    Draft.objects.filter(pk__in=[each.pk for each in chosen]).delete()
    return _settled(call, events.DraftsChanged(how="discarded", count=len(chosen)))


@course_action(
    gettext_lazy("Accept drafts"),
    writes=True,
    approval=True,
    withheld=gettext_lazy("Learners meet what is accepted, so the teacher reads it and decides."),
)
def accept_drafts(call: Call[Record], args: WhichDrafts) -> Answer[Settled]:
    """Make drafts part of the course."""
    chosen = _chosen(call, args)
    edition = Edition(course_of(call), chosen)
    if edition.unfit:
        remedy = _("Accept it together with what it needs, or discard it.")
        reasons = [f"{title(edition, each)} — {why}" for each, why in edition.unfit.items()]
        raise Refusal(*(Fault(rule="unfit", reason=e, remedy=remedy) for e in reasons[:NAMED]))
    # An agent in the browser can press this button too, so the card asks who is there.
    call.confirm(_("Accept drafts, so that learners meet them"), _card(edition, chosen))
    drafts.accept(edition, call.user)
    return _settled(call, events.DraftsChanged(how="accepted", count=len(chosen)))


def _chosen(call: Call[Record], args: WhichDrafts) -> list[Draft]:
    found = list(course_of(call).drafts.filter(pk__in=args.drafts))
    if len(found) < len(set(args.drafts)):
        reason = _("One of those drafts has since been rewritten, accepted or discarded.")
        raise Refusal.of("unknown_draft", reason, _("Look at the drafts again."))
    return found


def _card(edition: Edition, chosen: list[Draft]) -> list[str]:
    lines = [summary(edition, each) for each in chosen[:NAMED]]
    if more := len(chosen) - len(lines):
        lines.append(_("And %(count)d more.") % {"count": more})
    stored, drafted = edition.stored["question"], edition.parts["question"]
    edited = [e.key for e in chosen if e.kind == "question" and not e.is_new]
    if served := sum(bool(regrade_notes(stored[key], drafted[key])) for key in edited):
        text = _("Changed questions that learners have answered: %(count)d. Regrade afterwards.")
        lines.append(text % {"count": served})
    return lines


def _settled(call: Call[Record], event: events.DraftsChanged) -> Answer[Settled]:
    call.record(event)
    left = course_of(call).drafts.count()
    text = f"{event.describe()} " + _("Still waiting: %(count)d.") % {"count": left}
    return Answer(text, Settled(left=left))
