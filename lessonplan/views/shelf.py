"""Lesson plans on the home page."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _

from handrail.accounts.models import User
from handrail.pages.shelf import Shelf, Waiting
from lessonplan.models import Submission
from lessonplan.services import submissions
from lessonplan.workbench import lessonplan


def _waiting(user: User) -> Iterator[Waiting]:
    """Plans to decide on, and their own that came back and have not been submitted again."""
    to_decide = submissions.for_reviewer(user).filter(status=Submission.Status.WAITING)
    for row in to_decide.select_related("document").defer("document__cached_state").order_by("pk"):
        row.document.title = row.title  # The reviewer is told of nothing that changed since.
        yield Waiting(row.document, str(_("A plan to approve or return")), row.get_absolute_url())
    again = Submission.objects.filter(
        document=OuterRef("document"), submitted_at__gt=OuterRef("decided_at")
    )
    returned = submissions.by_author(user).filter(
        ~Exists(again), status=Submission.Status.RETURNED, document__archived=False
    )
    for row in returned.select_related("document").defer("document__cached_state"):
        yield Waiting(
            row.document, str(_("Returned with comments")), row.document.get_absolute_url()
        )


SHELF = Shelf(
    lessonplan,
    losses=[
        _("Its comments, and its exported files on this site. Copies of it stay."),
        _("What was submitted from it, and the reviewers' decisions."),
    ],
    waiting=_waiting,
)
