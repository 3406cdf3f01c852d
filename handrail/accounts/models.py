"""People who can sign in."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from handrail.accounts.roles import ADMIN, ROLES


class User(AbstractUser):
    """An account. Its site roles are the groups that it is in."""

    # `serve` makes these accounts active with --demo, and inactive without it.
    is_demo = models.BooleanField(default=False, editable=False)
    # Blank until they use the switch in the header.
    language = models.CharField(max_length=10, blank=True, editable=False)
    # When one of their sessions last got the mark of agent_mark.py.
    agent_seen_at = models.DateTimeField(null=True, blank=True, editable=False)

    @classmethod
    def admins(cls) -> models.QuerySet["User"]:
        has_role = models.Q(is_superuser=True) | models.Q(groups__name=ADMIN)
        return User.objects.filter(has_role, is_active=True).distinct()

    def has_role(self, *roles: str) -> bool:
        return self.groups.filter(name__in=roles).exists()

    @cached_property
    def roles(self) -> frozenset[str]:
        return frozenset(self.groups.values_list("name", flat=True))

    def and_others(self, ids: set[int]) -> dict[int, "User"]:
        """By id. Most documents have one author, who needs no query."""
        return {self.pk: self, **User.objects.in_bulk(ids - {self.pk})}

    @property
    def uses_admin_site(self) -> bool:
        return self.is_active and (self.is_staff or self.is_superuser or ADMIN in self.roles)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(
            accepted_at=None,
            revoked_at=None,
            expires_at__gt=timezone.now(),
            created_by__is_active=True,
        )

    def revoke(self) -> int:
        return self.filter(accepted_at=None, revoked_at=None).update(revoked_at=timezone.now())


class Invitation(models.Model):
    """A link that works once: to a site role, to a document, or to both. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(_("Who it is for"), max_length=100, blank=True)
    site_role = models.CharField(_("Role"), max_length=40, blank=True, choices=ROLES)
    document = models.ForeignKey(
        "history.Document", models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    member_role = models.CharField(max_length=40, blank=True)
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    accepted_at = models.DateTimeField(null=True, blank=True)
    accepted_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.note or self.member_role or self.site_role
