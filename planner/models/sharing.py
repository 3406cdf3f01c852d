"""Links that share a plan."""

from secrets import token_urlsafe

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from planner.formats.link import STORED
from planner.models.catalogues import Catalogue


def new_token() -> str:
    return token_urlsafe(24)


class ShareLink(models.Model):
    """Lets whoever holds its address copy one version of a plan, until it is deleted."""

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="share_links")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    title = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    # An empty plan has chosen no catalogue, and follows the site's only one.
    catalogue = models.ForeignKey(Catalogue, models.CASCADE, related_name="+")
    results = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.title} ({self.version})"

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{reverse('planner_shared')}?plan={STORED}.{self.token}"
