"""Who reviews a plan, what was submitted to them, and what they decided."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.approvals.models import Given
from handrail.changes import announce
from handrail.history.access import lock
from handrail.history.models import Member
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import SECTIONS, sections_of
from lessonplan.models import Reviewer, Submission
from lessonplan.services import school_forms
from lessonplan.state import PlanState
from lessonplan.workbench import COMMENTERS, lessonplan

COLLEAGUE = "검토"
"""The 결재란's heading for a member of the plan who is not one of the school's reviewers."""
_REVIEWING_ROLES = [role for role in COMMENTERS if role != lessonplan.owner_role]


@dataclass(frozen=True)
class Candidate:
    user: User
    position: str


def name_of(user: User) -> str:
    return user.get_full_name() or user.get_username()


def candidates(viewer: Viewer[PlanState]) -> dict[int, Candidate]:
    """By user id: the school's reviewers, and the members who may comment, but never an author."""
    members = list(viewer.document.members.select_related("user").order_by("pk"))
    school = Reviewer.objects.select_related("user")
    found = {each.user_id: Candidate(each.user, each.position) for each in school}
    for member in members:
        if member.role == lessonplan.owner_role:
            found.pop(member.user_id, None)
        elif member.role in _REVIEWING_ROLES:
            found.setdefault(member.user_id, Candidate(member.user, COLLEAGUE))
    return {id: each for id, each in found.items() if each.user.is_active}


def _listed() -> QuerySet[Submission]:
    rows = Submission.objects.defer(*Submission.FILES, "form_mapping")
    return rows.select_related("author", "reviewer")


def of_plan(viewer: Viewer[PlanState]) -> list[Submission]:
    """Newest first."""
    return list(_listed().filter(document=viewer.document))


def _member(user: User, roles: Iterable[str]) -> Exists:
    return Exists(Member.objects.filter(document=OuterRef("document"), user=user, role__in=roles))


def by_author(user: User) -> QuerySet[Submission]:
    return _listed().filter(_member(user, [lessonplan.owner_role]))


def for_reviewer(user: User) -> QuerySet[Submission]:
    """What was submitted to them, while they still hold the position that it was submitted to."""
    in_office = Exists(Reviewer.objects.filter(user=user, position=OuterRef("position")))
    colleague = Q(position=COLLEAGUE) & _member(user, _REVIEWING_ROLES)
    theirs = _listed().filter(Q(in_office) | colleague, reviewer=user)
    return theirs.filter(~_member(user, [lessonplan.owner_role])).exclude(
        status=Submission.Status.WITHDRAWN
    )


def digest_of(viewer: Viewer[PlanState], plan: LessonPlan) -> str:
    """Defaults are left out, so that a field added in a later release voids no decision."""
    form = school_forms.for_export(viewer, plan.kind)
    on = f"{form.pk} {form.updated_at.isoformat()}" if form else ""
    hidden = {str(section) for section in SECTIONS if section not in sections_of(plan.kind)}
    content = plan.model_dump_json(exclude=hidden, exclude_defaults=True)
    return sha256(f"{on} {content}".encode()).hexdigest()


def decisions(submissions: Iterable[Submission], digest: str) -> list[Submission]:
    """Each reviewer's last decision on that very plan, in the order in which they first decided."""
    decided = (s for s in submissions if s.digest == digest and s.status in Submission.DECIDED)
    in_order = sorted(decided, key=lambda each: (each.decided_at, each.pk))
    return list({(each.reviewer_id, each.position): each for each in in_order}.values())


@transaction.atomic
def decide(
    submission: Submission, reviewer: User, *, approve: bool, comments: str, given_by: Given
) -> bool:
    """False if it no longer waits for this reviewer. The caller has checked that it is they."""
    lock(submission.document_id)
    announce.changed(submission.document_id)
    waiting = for_reviewer(reviewer).filter(pk=submission.pk, status=Submission.Status.WAITING)
    return bool(
        waiting.update(
            status=Submission.Status.APPROVED if approve else Submission.Status.RETURNED,
            comments=comments,
            decided_at=timezone.now(),
            signed_as=name_of(reviewer),
            given_by=given_by,
        )
    )
