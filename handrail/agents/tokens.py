"""Bearer tokens, and the connection that each stands for."""

from oauth2_provider.models import AccessToken

from handrail.accounts.secrets import digest, new_secret
from handrail.agents.models import Connection, ConnectionQuerySet


def issue(connection: Connection) -> str:
    """Save a connection with a new personal token, which cannot be read back later."""
    secret = "hr_" + new_secret()
    connection.digest = digest(secret)
    connection.save()
    return secret


def by_personal_token(secret: str) -> Connection | None:
    return _live().filter(digest=digest(secret)).first()


def by_oauth_token(secret: str, audience: str) -> Connection | None:
    known = AccessToken.objects.filter(token_checksum=digest(secret))
    token = (
        known.filter(refresh_token__token_family__isnull=False)
        .select_related("refresh_token")
        .first()
    )
    if token is None or not token.is_valid() or not token.allows_audience(audience):
        return None
    return _live().filter(token_family=token.refresh_token.token_family).first()


def _live() -> ConnectionQuerySet:
    return Connection.objects.live().select_related("user")
