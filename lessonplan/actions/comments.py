"""Colleagues' comments on a plan."""

from datetime import datetime
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, untrusted
from handrail.actions.pagination import WhichPage, paginate_lines
from lessonplan.actions.arguments import edit_action
from lessonplan.engine.sections import Section
from lessonplan.models import Comment, labels
from lessonplan.replies import plan_text
from lessonplan.services import editing
from lessonplan.state import PlanState
from lessonplan.workbench import COMMENTERS, EVERYONE, lessonplan


class NewComment(Input):
    text: Annotated[str, Field(min_length=1, max_length=1000, description="The comment.")]
    section: Annotated[Section | None, Field(description="The section that it is about.")] = None


class WhichComment(Input):
    comment: Annotated[int, Field(ge=1, le=2**62, description="The comment's number.")]


class ShownComment(BaseModel):
    id: int
    section: str
    text: str
    mine: bool
    at: datetime


class Comments(BaseModel):
    open: list[ShownComment]


@lessonplan.action(
    gettext_lazy("Read the comments"),
    writes=False,
    roles=EVERYONE,
    untrusted=True,
    text_says_all=True,
)
def read_comments(call: Call[PlanState], args: WhichPage) -> Answer[Comments]:
    """Read the open comments on this plan, newest first."""
    return _open_comments(call, args.page)


@edit_action(gettext_lazy("Comment"), roles=COMMENTERS, adds_only=True)
def add_comment(call: Call[PlanState], args: NewComment) -> Answer[Comments]:
    """Leave a comment for the plan's members. It is never exported."""
    if not (text := editing.tidy(args.text)):
        raise Invalid.of("input", _("The comment is blank."), _("Write it."))
    section = args.section or ""
    Comment.objects.create(document=call.document, author=call.user, section=section, text=text)
    return _open_comments(call)


@lessonplan.action(
    gettext_lazy("Mark as resolved"),
    writes=True,
    roles=COMMENTERS,
    withheld=gettext_lazy("Whether a colleague's comment is answered is for people to say."),
)
def resolve_comment(call: Call[PlanState], args: WhichComment) -> Answer[Comments]:
    """Close a comment: any, for the plan's author, and otherwise one's own."""
    comments = Comment.objects.filter(document=call.document, pk=args.comment)
    if call.member.role != lessonplan.owner_role:
        comments = comments.filter(author=call.user)
    if not comments.update(resolved=True):
        reason, remedy = _("You have no such comment to resolve."), _("Reload the page.")
        raise Invalid.of("comment", reason, remedy)
    return _open_comments(call)


def _open_comments(call: Call[PlanState], number: int = 1) -> Answer[Comments]:
    comments = [
        ShownComment(
            id=row.pk,
            section=row.section,
            text=row.text,
            mine=row.author_id == call.user.pk,
            at=row.created_at,
        )
        for row in Comment.objects.filter(document=call.document, resolved=False).reverse()
    ]
    lines = [
        f"- {labels.SECTIONS.get(each.section, _('The whole plan'))}: "
        + (each.text if each.mine else untrusted(each.text))
        for each in comments
    ]
    page = paginate_lines(lines, number, plan_text.PAGE_CHARACTERS)
    head = _("Open comments: %(count)d.") % {"count": len(comments)}
    return Answer("\n".join([head, *page.items, page.note]), Comments(open=comments))
