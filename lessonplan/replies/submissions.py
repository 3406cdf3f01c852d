"""Submissions in words. Agents and the call log see a reviewer's handle, and people their name."""

import re
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.actions import Viewer, untrusted
from lessonplan.models import Submission
from lessonplan.replies.plan_text import PIECE_CHARACTERS
from lessonplan.services import submissions
from lessonplan.state import PlanState
from lessonplan.workbench import lessonplan

_HANDLE = re.compile(r"reviewer#(\d{1,18})")


def handle(position: str, user_id: int | None) -> str:
    return f"{position} reviewer#{user_id}" if user_id else position


def display(viewer: Viewer[PlanState], text: str) -> str:
    if not _HANDLE.search(text):
        return text
    people = [each.user for each in viewer.cached(submissions.candidates).values()]
    people += [each.reviewer for each in viewer.cached(submissions.of_plan) if each.reviewer]
    names = {user.pk: submissions.name_of(user) for user in people}
    return _HANDLE.sub(lambda found: names.get(int(found[1]), found[0]), text)


lessonplan.display = display


def lines(submission: Submission, digest: str) -> list[str]:
    """What became of it, and then the reviewer's comments in pieces that fit a page."""
    day = timezone.localdate(submission.decided_at or submission.submitted_at)
    who = handle(submission.position, submission.reviewer_id)
    head = f"- {submission.pk}: {submission.get_status_display()}, {who}, {day.isoformat()}."
    if submission.digest != digest:
        head += " " + _("The plan has changed since it was submitted.")
    starts = range(0, len(submission.comments), PIECE_CHARACTERS)
    pieces = (submission.comments[start : start + PIECE_CHARACTERS] for start in starts)
    return [head, *(f"  {untrusted(piece)}" for piece in pieces)]


def latest(viewer: Viewer[PlanState]) -> str:
    """One line for the plan's author, who may have a reviewer's comments to read."""
    if viewer.member.role != lessonplan.owner_role or not (rows := submissions.of_plan(viewer)):
        return ""
    status = {"status": rows[0].get_status_display()}
    return _("The last submission, which list_submissions shows: %(status)s.") % status


def approval_box(viewer: Viewer[PlanState], decided: Sequence[Submission]) -> str:
    """What an exported file's 결재란 records, or why it no longer does."""
    if decided:
        each = (f"{one.position} ({one.get_status_display()})" for one in decided)
        return _("The approval box records: %(decisions)s.") % {"decisions": ", ".join(each)}
    if any(one.status == one.Status.APPROVED for one in viewer.cached(submissions.of_plan)):
        return _("This is not the version that was approved, so it records no approval.")
    return ""
