"""Our rules for the OAuth toolkit: where a code may be sent, and when a token is given.

Each consent makes one connection, and all the tokens that descend from its code are one family.
So two devices that share a client id have a connection each.
"""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator
from oauthlib.oauth2 import InvalidGrantError

from handrail.accounts.secrets import digest
from handrail.agents.models import Connection

LOOPBACK = ("localhost", "127.0.0.1", "::1")
REFRESH_GRACE = timedelta(seconds=30)
"""How long a refresh token still works once used, for a client that refreshes in parallel."""


def family_of(code: str) -> UUID:
    return UUID(digest(code)[:32])


class Validator(OAuth2Validator):  # type: ignore[misc]
    def validate_redirect_uri(
        self, client_id: str, redirect_uri: str, *args: Any, **kwargs: Any
    ) -> bool:
        registered = super().validate_redirect_uri(client_id, redirect_uri, *args, **kwargs)
        return bool(registered) and _is_private(redirect_uri)

    def get_default_redirect_uri(self, *args: Any, **kwargs: Any) -> str | None:
        address: str = super().get_default_redirect_uri(*args, **kwargs)
        return address if _is_private(address) else None

    def validate_code(self, client_id: str, code: str, *args: Any, **kwargs: Any) -> bool:
        return _is_live(family_of(code)) and super().validate_code(client_id, code, *args, **kwargs)

    def validate_refresh_token(
        self, refresh_token: str, client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        """The toolkit's own grace period would need tokens to be stored in the clear."""
        known = RefreshToken.objects.filter(token_checksum=digest(refresh_token))
        token = known.filter(application=client).select_related("access_token").first()
        if token is None or not _is_live(token.token_family):
            return False
        if token.revoked and not _was_just_used(token):
            RefreshToken.revoke_family(token.token_family)  # It may have been stolen (RFC 9700).
            return False
        request.user, request.refresh_token_instance = token.user, token
        return True

    def is_within_original_scope(self, scopes: list[str], *args: Any, **kwargs: Any) -> bool:
        """A connection's level and documents bind it. No scope gives more than another."""
        return bool(self.validate_scopes(None, scopes, None, None))

    def _save_bearer_token(
        self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any
    ) -> None:
        used = vars(request).get("refresh_token_instance")
        if used:
            used = RefreshToken.objects.select_for_update().filter(pk=used.pk).first()
            if used is None or (used.revoked and not _was_just_used(used)):
                raise InvalidGrantError(request=request)
        if not (used and used.revoked):
            super()._save_bearer_token(token, request, *args, **kwargs)
            return
        # Only hashes of the first pair were kept, so this request gets a pair of its own.
        self._check_and_set_request_resource(request)
        expires = timezone.now() + timedelta(seconds=token["expires_in"])
        access = self._create_access_token(expires, request, token)
        self._create_refresh_token(request, token["refresh_token"], access, used)

    def _create_refresh_token(self, request: Any, secret: str, access: Any, previous: Any) -> Any:
        token = super()._create_refresh_token(request, secret, access, previous)
        if previous is None:
            token.token_family = family_of(request.code)
            token.save(update_fields=["token_family"])
        return token


def _is_live(family: UUID | None) -> bool:
    return family is not None and Connection.objects.live().filter(token_family=family).exists()


def _was_just_used(token: Any) -> bool:
    """A token that was revoked and not used has no successor, nor has one from further back."""
    recent = token.revoked > timezone.now() - REFRESH_GRACE
    return bool(recent and AccessToken.objects.filter(source_refresh_token=token).exists())


def _is_private(address: str) -> bool:
    """Plain http is for an agent on the person's own machine (RFC 8252), and no other."""
    parts = urlsplit(address)
    return parts.scheme != "http" or parts.hostname in LOOPBACK
