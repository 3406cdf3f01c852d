"""What waits for a person's answer, in all their documents."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import workbenches
from handrail.approvals.models import Approval, Batch
from handrail.history.models import Document, Member
from handrail.pages.shelf import Waiting, shelf_of


def waiting_for(user: User) -> list[Waiting]:
    own = [each for workbench in workbenches() for each in shelf_of(workbench).waiting(user)]
    return [*_approvals(user), *_batches(user), *own]


def _approvals(user: User) -> Iterator[Waiting]:
    names = [workbench.name for workbench in workbenches()]
    documents = Document.objects.filter(members__user=user, workbench__in=names)
    pending = Approval.objects.filter(
        call__user=user,
        call__document__in=documents,
        status=Approval.Status.PENDING,
        expires_at__gt=timezone.now(),
    )
    for approval in pending.select_related("call__document").order_by("pk"):
        yield Waiting(approval.call.document, _("Needs your approval"), approval.get_absolute_url())


def _batches(user: User) -> Iterator[Waiting]:
    """People review their own agents' batches, and an owner those of members who only propose."""
    members = Member.objects.filter(document=OuterRef("document"))
    reader, proposer = members.filter(user=user), members.filter(user=OuterRef("user"))
    theirs = Q(pk__in=[])
    for workbench in workbenches():
        own = Q(user=user) & Exists(reader.exclude(role__in=workbench.proposers))
        owns = Exists(reader.filter(role=workbench.owner_role))
        advised = owns & Exists(proposer.filter(role__in=workbench.proposers))
        theirs |= Q(document__workbench=workbench.name) & (own | advised)
    pending = Batch.objects.filter(theirs, status=Batch.Status.PENDING)
    for batch in pending.select_related("document", "user", "agent").order_by("pk"):
        text = _("Changes proposed by %(who)s") % {"who": batch.proposer}
        yield Waiting(batch.document, text, batch.get_absolute_url())
