"""Bearer tokens, and the connection that each stands for."""

from django.db import transaction
from django.utils import timezone
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from handrail.accounts.secrets import digest, new_secret
from handrail.actions.reply import UNFINISHED
from handrail.agents.models import Connection, ConnectionQuerySet
from handrail.jobs.cancel import cancel


def issue(connection: Connection) -> str:
    """Save a connection with a new personal token, which cannot be read back later."""
    secret = "hr_" + new_secret()
    connection.digest = digest(secret)
    connection.save()
    return secret


def by_personal_token(secret: str) -> Connection | None:
    return _live().filter(digest=digest(secret)).first()


def by_oauth_token(secret: str, audience: str) -> Connection | None:
    token = AccessToken.objects.filter(token_checksum=digest(secret)).first()
    if token is None or not token.is_valid() or not token.allows_audience(audience):
        return None
    return _live().filter(user=token.user_id, client=token.application_id).first()


@transaction.atomic
def revoke(connections: ConnectionQuerySet) -> None:
    """From the next call on these agents are strangers, and their waiting calls are cancelled."""
    for connection in connections.filter(revoked_at=None):
        connection.revoked_at = timezone.now()
        connection.save(update_fields=["revoked_at"])
        for call in connection.calls.filter(status__in=UNFINISHED).order_by("document"):
            cancel(call)
        if connection.client_id:
            for model in (RefreshToken, AccessToken, Grant):
                model.objects.filter(
                    user=connection.user_id, application=connection.client_id
                ).delete()


def _live() -> ConnectionQuerySet:
    return Connection.objects.live().select_related("user")
