"""Disconnecting agents."""

from django.db import transaction
from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken

from handrail.actions.cancel import cancel
from handrail.actions.reply import UNFINISHED
from handrail.agents.models import ConnectionQuerySet


@transaction.atomic
def revoke(connections: ConnectionQuerySet) -> None:
    """From the next call on these agents are refused, and their waiting calls are cancelled."""
    for connection in connections.filter(revoked_at=None):
        connection.revoked_at = timezone.now()
        connection.save(update_fields=["revoked_at"])
        for call in connection.calls.filter(status__in=UNFINISHED).order_by("document"):
            cancel(call)
        if family := connection.token_family:
            AccessToken.objects.filter(refresh_token__token_family=family).delete()
            RefreshToken.objects.filter(token_family=family).delete()
