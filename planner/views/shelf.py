"""Plans, and an adviser's caseload, on the home page."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.accounts.roles import ADVISER
from handrail.history.models import Member
from handrail.pages.shelf import DocumentItem, Item, Shelf, Waiting
from planner.models import PlanSubmission
from planner.services.caseloads import students_of
from planner.workbench import CASELOAD, planner


class CaseloadItem(DocumentItem):
    @property
    def title(self) -> str:
        return _("Caseload")

    @property
    def detail(self) -> str:
        return _("Students: %(count)d") % {"count": students_of(self.member.user).count()}

    @property
    def must_stay(self) -> str:
        return _("The registrar assigns your caseload. You can archive it.")


class PlanShelf(Shelf):
    def item(self, member: Member) -> Item:
        return CaseloadItem(self, member) if member.role == CASELOAD else super().item(member)


def _to_review(user: User) -> Iterator[Waiting]:
    if ADVISER not in user.roles:
        return
    count = PlanSubmission.objects.filter(
        student__in=students_of(user),
        status=PlanSubmission.Status.WAITING,
        document__archived=False,
    ).count()
    if count and (member := user.memberships.filter(role=CASELOAD).first()):
        text = _("Plans to review: %(count)d") % {"count": count}
        yield Waiting(member.document, text, f"{member.document.get_absolute_url()}?waiting=1")


SHELF = PlanShelf(
    planner,
    losses=[gettext_lazy("Its share links stop working. Copies that others have made are kept.")],
    waiting=_to_review,
)
