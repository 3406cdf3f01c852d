"""The agents that people have connected, and how far an institution lets any agent go."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from handrail.accounts.models import User
from handrail.accounts.roles import ROLES


class Level(models.IntegerChoices):
    READ = 1, _("Read: it changes nothing")
    PROPOSE = 2, _("Propose: its changes wait for a review")
    ACT = 3, _("Act: its changes take effect")


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def live(self) -> "ConnectionQuerySet":
        unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
        return self.filter(unexpired, revoked_at=None, user__is_active=True)


class Connection(models.Model):
    """One agent's access to one person's documents, by a personal token or by OAuth."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="connections")
    name = models.CharField(max_length=100)
    # A personal token's SHA-256. The token itself is never stored.
    digest = models.CharField(max_length=64, blank=True, db_index=True, editable=False)
    client = models.ForeignKey(
        "oauth2_provider.Application", models.CASCADE, null=True, blank=True, related_name="+"
    )
    # By OAuth, what its refresh tokens have in common. See oauth.py.
    token_family = models.UUIDField(null=True, db_index=True, editable=False)
    level = models.PositiveSmallIntegerField(choices=Level, default=Level.ACT)
    # For both, null means all, present and future.
    workbenches = models.JSONField(null=True, blank=True)
    document_ids = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = ConnectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def is_live(self) -> bool:
        expired = self.expires_at is not None and self.expires_at <= timezone.now()
        return self.revoked_at is None and not expired

    def reaches(self, workbench: str, document_id: int) -> bool:
        return (self.workbenches is None or workbench in self.workbenches) and (
            self.document_ids is None or document_id in self.document_ids
        )

    def reaches_new_documents(self, workbench: str) -> bool:
        in_scope = self.workbenches is None or workbench in self.workbenches
        return in_scope and self.document_ids is None


class Ceiling(models.Model):
    """The highest level that agents may have. Where several apply, the lowest holds."""

    role = models.CharField(
        max_length=40, blank=True, choices=ROLES, help_text=_("Blank means all.")
    )
    workbench = models.CharField(max_length=40, blank=True)
    level = models.PositiveSmallIntegerField(_("Highest level"), choices=Level)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["role", "workbench"], name="one_ceiling")]

    def __str__(self) -> str:
        return f"{self.role or '*'}, {self.workbench or '*'}"


def ceiling(user: User, workbench: str) -> Level:
    """How far the institution lets a person's agents go."""
    here = Ceiling.objects.filter(workbench__in=("", workbench)).values_list("role", "level")
    levels = [level for role, level in here if not role or role in user.roles]
    return Level(min(levels, default=Level.ACT))


def _secure_origin(value: str) -> None:
    parts = urlsplit(value)
    secure = parts.scheme == "https" or parts.hostname in ("localhost", "127.0.0.1")
    if not secure or "@" in value or value != f"{parts.scheme}://{parts.netloc}":
        raise ValidationError(_("Give an HTTPS origin with no path, such as https://example.org."))


class ExposedOrigin(models.Model):
    """A site that may show a document's page in a frame, and call its tools as the person."""

    origin = models.URLField(unique=True, validators=[_secure_origin])

    def __str__(self) -> str:
        return self.origin
