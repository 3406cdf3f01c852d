"""What this site and an OAuth client publish about themselves."""

from typing import Any

from oauth2_provider.cimd import SafeMetadataFetcher
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.views import OAuthProtectedResourceMetadataView

from handrail.transports import rates


class ResourceMetadata(OAuthProtectedResourceMetadataView):  # type: ignore[misc]
    def get_scopes_supported(self) -> list[str]:
        """MCP has `offline_access` listed by the authorization server alone."""
        return list(oauth2_settings.DEFAULT_SCOPES)


class ClientMetadataFetcher(SafeMetadataFetcher):  # type: ignore[misc]
    """The toolkit's fetcher connects only to public addresses, and follows no redirect."""

    def fetch(self, client_id: str) -> tuple[dict[str, Any], int]:
        metadata, max_age = super().fetch(client_id)
        # One document serves every site, so it may list grants that this one does not offer.
        if isinstance(grants := metadata.get("grant_types"), list):
            offered = oauth2_settings.OAUTH2_GRANT_TYPES_SUPPORTED
            metadata["grant_types"] = [grant for grant in grants if grant in offered]
        return metadata, max_age


class WithinAllowance:
    """Anyone can make the site fetch and store a document, so that counts as a registration."""

    def has_permission(self, request: Any, client_id: str) -> bool:
        try:
            rates.registrations.spend(request.headers.get("REMOTE_ADDR"))
        except rates.TooOften:
            return False
        return True
