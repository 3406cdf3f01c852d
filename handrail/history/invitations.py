"""Making and accepting invitations."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from handrail.accounts.models import Invitation, User
from handrail.accounts.secrets import digest, new_secret
from handrail.history.access import lock


class Spent(Exception):
    """The invitation was used or revoked, or expired, since it was read."""


def issue(invitation: Invitation) -> str:
    """Save a new invitation and return its link, which cannot be read back later."""
    secret = new_secret()
    invitation.digest = digest(secret)
    invitation.expires_at = timezone.now() + timedelta(days=settings.INVITATION_DAYS)
    invitation.save()
    return f"{settings.SITE_URL}{reverse('invitation', args=[secret])}"


def find(secret: str) -> Invitation | None:
    return Invitation.objects.usable().filter(digest=digest(secret)).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Give `user` what it offers. An unsaved account is created only if the link still works."""
    if invitation.document_id:
        lock(invitation.document_id)
    row = Invitation.objects.filter(pk=invitation.pk)
    # No join in this UPDATE: PostgreSQL would not check a subquery again after losing a race.
    unused = row.filter(accepted_at=None, revoked_at=None)
    if not (row.usable().exists() and unused.update(accepted_at=timezone.now())):
        raise Spent
    if user.pk is None:
        # Anyone can be the demo's admin, so whoever they let in must end with the demo.
        user.is_demo = invitation.created_by.is_demo
        user.save()
    row.update(accepted_by=user)
    if invitation.site_role:
        user.groups.add(Group.objects.get_or_create(name=invitation.site_role)[0])
    if invitation.document:
        members = invitation.document.members
        members.get_or_create(user=user, defaults={"role": invitation.member_role})
